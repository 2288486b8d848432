! RUN: %run-fortran %s --prints='^ok$'

! Every element of a reduced array is combined over the lanes.
program array_reduction
  implicit none
  integer :: bins(0:6), want(0:6), i
  bins = 1; want = 1
  !$omp target map(tofrom: bins)
  !$omp simd reduction(+:bins)
  do i = 1, 1000
    bins(mod(i*i, 7)) = bins(mod(i*i, 7)) + i
  end do
  !$omp end target
  do i = 1, 1000
    want(mod(i*i, 7)) = want(mod(i*i, 7)) + i
  end do
  if (any(bins /= want)) error stop 1
  print '(a)', 'ok'
end program
