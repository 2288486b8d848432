! RUN: %run-fortran %s --prints='^ok$'

! Iterations that are safelen or more apart may depend on each other through memory.
program safelen_dependence
  implicit none
  integer :: a(300), i
  a = 1
  !$omp target simd safelen(8) map(tofrom: a)
  do i = 9, 300
    a(i) = a(i - 8) + 1
  end do
  if (any(a /= [((i + 7)/8, i=1, 300)])) error stop 1
  print '(a)', 'ok'
end program
