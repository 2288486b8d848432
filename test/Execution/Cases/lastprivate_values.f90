! RUN: %run-fortran %s --prints='^ok$'

! lastprivate copies out of the lane that ran the last iteration, whichever lane that is.
program lastprivate_values
  implicit none
  integer :: n, i, last
  do n = 1, 67, 11
    last = -1
    !$omp target map(tofrom: last, i)
    !$omp simd lastprivate(last, i)
    do i = 1, n
      last = 3*i
    end do
    !$omp end target
    if (last /= 3*n) error stop 1
    if (i /= n + 1) error stop 2
  end do
  print '(a)', 'ok'
end program
