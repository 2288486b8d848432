! RUN: %run-fortran %s --prints='^ok$'

! Collapsed loops with steps other than one, shared out over teams, threads and lanes.
program collapse_and_steps
  implicit none
  integer :: a(23, 50), want(23, 50), i, j, least
  a = 0; want = 0; least = 1000
  !$omp target teams distribute parallel do simd collapse(2) reduction(min:least) map(tofrom: a, least)
  do j = 50, 3, -3
    do i = 1, 23, 2
      a(i, j) = a(i, j) + 1
      least = min(least, i + j)
    end do
  end do
  want(1:23:2, 50:3:-3) = 1
  if (any(a /= want)) error stop 1
  if (least /= 6) error stop 2
  print '(a)', 'ok'
end program
