! RUN: %run-fortran %s -DCOPYPRIVATE --prints='^ok$'
! RUN: %run-fortran %s -DARGUMENT --prints='^ok$'
! RUN: %run-fortran %s -DREDUCTION --prints='^ok$'
! Uses of procedures that Flang deletes from its own device code.
module helpers
  implicit none
contains
  integer function plus(a, b)
    integer, intent(in) :: a, b
    plus = a + b
  end function

  integer function apply(f, i)
    procedure(plus) :: f
    integer, intent(in) :: i
    apply = f(i, i)
  end function
end module

program filtered_code
  use helpers
  implicit none
  integer :: a(8), x, i
#if defined(COPYPRIVATE)
  !$omp target parallel private(x) map(from: a) num_threads(4)
  !$omp single
  x = 77
  !$omp end single copyprivate(x)
  !$omp do
  do i = 1, 8
    a(i) = x
  end do
  !$omp end target parallel
  if (any(a /= 77)) error stop 1
#elif defined(ARGUMENT)
  !$omp target map(from: x)
  x = apply(plus, 3)
  !$omp end target
  if (x /= 6) error stop 2
#else
  !$omp declare reduction(own:integer:omp_out = plus(omp_out, omp_in)) initializer(omp_priv=0)
  x = 0
  !$omp target parallel do reduction(own:x)
  do i = 1, 100
    x = x + i
  end do
  if (x /= 5050) error stop 3
#endif
  print '(a)', 'ok'
end program
