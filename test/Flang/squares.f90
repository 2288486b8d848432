! A square fuses with an addition as any product does, unless contraction is off.
! RUN: simt-flang -O2 -c --print-ptx %s -o %t.o | FileCheck %s
! RUN: simt-flang -O2 -ffp-contract=off -c --print-ptx %s -o %t.o | FileCheck %s --check-prefix=OFF
! CHECK: fma.rn.f32
! OFF: mul.rn.f32
! OFF: add.rn.f32
subroutine add_square(x, y)
  real :: x, y
  !$omp target map(tofrom: y)
  y = y + x**2
  !$omp end target
end subroutine
