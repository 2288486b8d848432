; RUN: opt -load-pass-plugin=%build/lib/OmpSimtPlugin.so -passes=omp-simt-hide-stored-types,omp-simt-reuse-loads -S %s | FileCheck %s

; CHECK: entry:
; CHECK-NEXT: %data = load ptr
; CHECK: loop:
; CHECK: %seen = load double
; CHECK-NOT: %again
; CHECK: sometimes:
; CHECK-NEXT: %guarded = load ptr
; CHECK-NEXT: store double %seen, ptr %guarded, align 8, !tbaa ![[TAG:[0-9]+]]
; CHECK: ![[TAG]] = !{![[TYPE:[0-9]+]],
; CHECK-NEXT: ![[TYPE]] = !{!"hidden"
define void @members(ptr %this, ptr %maybe, ptr %real, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %data = load ptr, ptr %this, !tbaa !3
  %seen = load double, ptr %real, !tbaa !4
  store double 1.0, ptr %data, !tbaa !4
  %again = load ptr, ptr %this, !tbaa !3
  %element = getelementptr double, ptr %again, i64 %i
  store double %seen, ptr %element, !tbaa !4
  %isNull = icmp eq ptr %maybe, null
  br i1 %isNull, label %latch, label %sometimes
sometimes:
  %guarded = load ptr, ptr %maybe, !tbaa !3
  store double %seen, ptr %guarded, !tbaa !4
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"omp_simt.effective_types"}
!1 = !{!"pointer", !0, i64 0}
!2 = !{!"double", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
