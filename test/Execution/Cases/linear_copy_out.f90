! RUN: %run-fortran %s --prints='^ok$'

! A linear variable starts from its own offset in each lane and ends at its sequential value.
program linear_copy_out
  implicit none
  integer :: a(200), i, j
  a = 0; j = 1
  !$omp target map(tofrom: a, j)
  !$omp simd linear(j:3)
  do i = 1, 45
    a(j) = i
    j = j + 3
  end do
  !$omp end target
  if (j /= 136) error stop 1
  if (any(a(1:133:3) /= [(i, i=1, 45)]) .or. count(a /= 0) /= 45) error stop 2
  print '(a)', 'ok'
end program
