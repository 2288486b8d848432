! Fortran's logicals, classification and complex division.

! RUN: simt-flang -O2 -c --print-ptx %s -o %t.o | FileCheck %s
! RUN: %run-fortran %s --prints='^ok$'

module operations
  use ieee_arithmetic
  implicit none
contains
  ! CHECK-LABEL: .entry {{.*}}both
  ! CHECK-NOT:   {{cvt.[su](8|16)|not.|set\.}}
  ! CHECK-DAG:   setp.eq.b32 %[[P:p[0-9]+]], %r{{[0-9]+}}, 21
  ! CHECK-DAG:   setp.eq.b32 %[[Q:p[0-9]+]], %r{{[0-9]+}}, 69
  ! CHECK:       and.pred %[[R:p[0-9]+]], %[[P]], %[[Q]]
  ! CHECK-NOT:   {{cvt.[su](8|16)|not.|set\.}}
  ! CHECK:       selp.b32 %r{{[0-9]+}}, 1, 0, %[[R]]
  ! CHECK-NOT:   {{cvt.[su](8|16)|not.|set\.}}
  ! CHECK:       st.global.b32
  subroutine both(n, x, y, found)
    integer, value :: n
    integer :: x(n), y(n), i
    logical :: found(n), first, second
    !$omp target teams distribute parallel do simd private(first, second)
    do i = 1, n
      first = x(i) == 21
      second = y(i) == 69
      found(i) = first .and. second
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}classify
  ! CHECK-DAG:   testp.finite.f32
  ! CHECK-DAG:   testp.notanumber.f32
  ! CHECK-DAG:   testp.normal.f32
  ! CHECK-DAG:   testp.finite.f64
  ! CHECK-DAG:   testp.notanumber.f64
  ! CHECK-DAG:   testp.normal.f64
  subroutine classify(n, x, y, is)
    integer, value :: n
    real(4) :: x(n)
    real(8) :: y(n)
    logical :: is(n, 6)
    integer :: i
    !$omp target teams distribute parallel do simd
    do i = 1, n
      is(i, 1) = ieee_is_finite(x(i))
      is(i, 2) = ieee_is_nan(x(i))
      is(i, 3) = ieee_is_normal(x(i))
      is(i, 4) = ieee_is_finite(y(i))
      is(i, 5) = ieee_is_nan(y(i))
      is(i, 6) = ieee_is_normal(y(i))
    end do
  end subroutine

  ! CHECK-LABEL: .entry {{.*}}divide
  ! CHECK-NOT:   __div
  subroutine divide(n, a, b, double, single)
    integer, value :: n
    complex(8) :: a(n), b(n), double(n)
    complex(4) :: single(n)
    integer :: i
    !$omp target teams distribute parallel do simd
    do i = 1, n
      double(i) = sqrt(a(i)) / b(i)
      single(i) = exp(cmplx(a(i), kind=4)) / abs(cmplx(b(i), kind=4)) / cmplx(b(i), kind=4)
    end do
  end subroutine
end module

program main
  use operations
  integer, parameter :: n = 8
  integer :: x(n) = [21, 21, 0, 69, -21, 21, huge(1), 21], y(n) = [69, 21, 69, 21, 69, 69, 69, 0]
  logical :: found(n), is(n, 6)
  real(4) :: s(n)
  real(8) :: d(n)
  complex(8) :: a(n), b(n), double(n)
  complex(4) :: single(n)
  integer :: i

  call both(n, x, y, found)
  if (any(found .neqv. (x == 21 .and. y == 69))) error stop 1

  s = [0.0, -1.0, huge(s), tiny(s), nearest(0.0, 1.0), ieee_value(0.0, ieee_positive_inf), &
       ieee_value(0.0, ieee_negative_inf), ieee_value(0.0, ieee_quiet_nan)]
  d = [-0d0, 1d0, -huge(d), tiny(d), nearest(0d0, -1d0), real(s(6:), 8)]
  call classify(n, s, d, is)
  do i = 1, n
    if (any(is(i, [1, 4]) .neqv. i <= 5)) error stop 2
    if (any(is(i, [2, 5]) .neqv. i == 8)) error stop 3
    if (any(is(i, [3, 6]) .neqv. i <= 4)) error stop 4
  end do

  a = [(cmplx(i - 4.5d0, 1d0 / i, 8), i = 1, n)]
  b = [(cmplx(i * 0.3d0, 2 - i, 8), i = 1, n)]
  call divide(n, a, b, double, single)
  if (.not. all(abs(double - sqrt(a) / b) <= 1d-14 * abs(double))) error stop 5
  if (.not. all(abs(single - exp(a) / abs(b) / b) <= 1e-5 * abs(single))) error stop 6
  print '(a)', 'ok'
end program
