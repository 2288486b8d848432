! RUN: %run-fortran %s --prints='^ok$'

! A loop whose step is known only at run time writes its own elements and no others.
program descending_variable_step
  implicit none
  integer, parameter :: guard = 2048
  integer :: a(-guard:guard), want(-guard:guard), i, n, s
  do n = 0, 70
    do s = 1, 3
      a = 0
      !$omp target simd map(tofrom: a)
      do i = n - 1, 0, -s
        a(i) = a(i) + 1
      end do
      want = 0
      want(n - 1:0:-s) = 1
      if (any(a /= want)) error stop 1
    end do
  end do
  print '(a)', 'ok'
end program
