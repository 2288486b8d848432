; RUN: opt -load-pass-plugin=%build/lib/OmpSimtPlugin.so -passes='omp-simt-hide-stored-types,early-cse<memssa>' -S %s | FileCheck %s

; The second store gives the memory its first type again.
; CHECK-LABEL: @effective
; CHECK: store i64
; CHECK-NEXT: store double
define void @effective(ptr %real, ptr %whole) {
  %x = load double, ptr %real, !tbaa !3
  store i64 7, ptr %whole, !tbaa !4
  store double %x, ptr %real, !tbaa !3
  ret void
}

; CHECK-LABEL: @lasting
; CHECK: store i64
; CHECK-NEXT: ret
define void @lasting(ptr %real, ptr %whole) {
  %x = load double, ptr %real, !tbaa !8
  store i64 7, ptr %whole, !tbaa !9
  store double %x, ptr %real, !tbaa !8
  ret void
}

!0 = !{!"omp_simt.effective_types"}
!1 = !{!"double", !0, i64 0}
!2 = !{!"long", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!"Fortran"}
!6 = !{!"data", !5, i64 0}
!7 = !{!"descriptor", !5, i64 0}
!8 = !{!6, !6, i64 0}
!9 = !{!7, !7, i64 0}
