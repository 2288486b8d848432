! A component is read before its loop, for the test of overlap. Its first use, in a loop of no
! iterations, must not decide whether that happens.

! RUN: %run-fortran %s --lanes=8,32 --prints='^ok$'

module early_loads_fields
  implicit none
  type fields
    integer, pointer :: from(:, :), to(:, :)
  end type
contains
  subroutine shift(s, n, none, some)
    type(fields) :: s
    integer, value :: n, none, some
    integer :: i, k, x
    !$omp target simd private(x, k)
    do i = 2, n
      x = 0
      do k = 1, none
        x = x + s%from(i, 1)*k
      end do
      do k = 1, some
        x = x + s%from(i, 1)
      end do
      s%to(i - 1, 1) = x
    end do
  end subroutine
end module

program early_loads
  use early_loads_fields
  implicit none
  integer, parameter :: n = 100
  integer, target :: cells(n, 2)
  type(fields) :: s
  integer :: i, some

  s%from => cells
  s%to => cells
  do some = 0, 2
    cells(:, 1) = [(i, i=1, n)]
    !$omp target data map(cells, s, s%from, s%to)
    call shift(s, n, command_argument_count(), some)
    !$omp end target data
    if (any(cells(:n - 1, 1) /= [(some*i, i=2, n)])) error stop 1
  end do
  print '(a)', 'ok'
end program
