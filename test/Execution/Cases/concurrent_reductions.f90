! RUN: %run-fortran %s --prints='^ok$'

! Launches of one kernel from several host threads share no reduction scratch.
program concurrent_reductions
  implicit none
  integer :: sums(4), total, t, i
  !$omp parallel do num_threads(4) private(total)
  do t = 1, 4
    total = 0
    !$omp target teams distribute parallel do reduction(+:total) map(tofrom: total)
    do i = 1, 3000
      total = total + t
    end do
    sums(t) = total
  end do
  if (any(sums /= [3000, 6000, 9000, 12000])) error stop 1
  print '(a)', 'ok'
end program
