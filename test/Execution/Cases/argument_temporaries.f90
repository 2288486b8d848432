! RUN: %run-fortran %s --prints='^ok$'

! An expression passed by reference needs a temporary per lane, wherever the front end allocates it.
module cubes
  implicit none
contains
  recursive integer function power(x, n) result(p)
    !$omp declare target
    integer, intent(in) :: x, n
    p = 1
    if (n > 0) p = x*power(x, n - 1)
  end function
end module
program argument_temporaries
  use cubes
  implicit none
  integer :: a(90), i
  !$omp target simd map(from: a)
  do i = 1, 90
    a(i) = power(i + 1, mod(i, 4))
  end do
  if (any(a /= [((i + 1)**mod(i, 4), i=1, 90)])) error stop 1
  print '(a)', 'ok'
end program
