; RUN: opt -load-pass-plugin=%build/lib/OmpSimtPlugin.so -passes=omp-simt-reuse-loads -S %s | FileCheck %s

; CHECK: entry:
; CHECK-NEXT: %data = load ptr
; CHECK: loop:
; CHECK: %seen = load double
; CHECK-NOT: %again
; CHECK: sometimes:
; CHECK-NEXT: %guarded = load ptr
define void @members(ptr %this, ptr %maybe, ptr %real, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %data = load ptr, ptr %this, !tbaa !2
  %seen = load double, ptr %real
  store double 1.0, ptr %data
  %again = load ptr, ptr %this, !tbaa !2
  %element = getelementptr double, ptr %again, i64 %i
  store double %seen, ptr %element
  %isNull = icmp eq ptr %maybe, null
  br i1 %isNull, label %latch, label %sometimes
sometimes:
  %guarded = load ptr, ptr %maybe, !tbaa !2
  store double %seen, ptr %guarded
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"omp_simt"}
!1 = !{!"omp_simt.initial", !0, i64 0}
!2 = !{!1, !1, i64 0}
