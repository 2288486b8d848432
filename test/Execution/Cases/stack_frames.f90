! RUN: %run-fortran %s --prints='^ok$'

! A thread's array is one object for all its lanes; a lane's callee has a large frame of its own.
module frames
  implicit none
contains
  subroutine triangle(n, total)
    !$omp declare target
    integer, intent(in) :: n
    integer, intent(out) :: total
    integer :: scratch(1024), k
    do k = 1, n
      scratch(k) = k
    end do
    total = 0
    do k = n, 1, -1
      total = total + scratch(k)
    end do
  end subroutine
end module
program stack_frames
  use frames
  implicit none
  integer :: out(40, 6), row(40), mine, i, t
  !$omp target teams distribute parallel do private(row) map(from: out)
  do t = 1, 6
    !$omp simd private(mine)
    do i = 1, 40
      call triangle(i + t, mine)
      row(i) = mine
    end do
    !$omp simd
    do i = 1, 40
      out(i, t) = row(41 - i)
    end do
  end do
  do t = 1, 6
    if (any(out(:, t) /= [((41 - i + t)*(42 - i + t)/2, i=1, 40)])) error stop 1
  end do
  print '(a)', 'ok'
end program
