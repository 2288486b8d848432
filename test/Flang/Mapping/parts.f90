! Clauses that name parts of an object, or of a block that is on the device.
! RUN: %run-fortran %s --prints='^ok$'
module grids
  implicit none
  type cell
    integer :: first = 1, n = 4, last = 1
    integer :: u(4) = 0
  end type
  type grid
    integer :: k = 10
    type(cell) :: cells(2)
    type(cell), allocatable :: own
    integer, allocatable :: sizes(:), v(:), late(:)
    integer, pointer :: old(:) => null(), new(:) => null()
  end type
  type(grid) :: resident
  !$omp declare target(resident)
contains
  pure integer function length(g)
    type(grid), intent(in) :: g
    !$omp declare target
    length = g%own%n
  end function
end module

program parts
  use grids
  implicit none
  call only_in_bounds
  call siblings
  call halves
  call deallocated
  call swapped
  call swapped_in_module
  call aligned
  print '(a)', 'ok'
contains
  ! The block starts at an address that is not aligned for all of it.
  subroutine aligned
    type mixed
      integer :: a, b
      real(8) :: c
    end type
    type(mixed) :: x
    x = mixed(1, 2, 3)
    !$omp target map(x%b, x%c)
    x%c = x%c + x%b
    !$omp end target
    if (x%c /= 5) error stop 'aligned'
  end subroutine

  subroutine only_in_bounds
    type(cell) :: c
    type(grid) :: g
    integer :: r(4), i
    g = grid(cells=cell(), own=cell(), sizes=[2, 4], v=[0, 0, 0, 0])
    r = 0
    !$omp target teams distribute parallel do
    do i = 1, maxval(g%sizes + 0)
      r(i) = i
    end do
    !$omp target teams distribute num_teams(g%sizes(1))
    do i = 1, length(g)
      r(i) = r(i) + 1
    end do
    if (any(r /= [2, 3, 4, 5])) error stop 1
    !$omp target teams loop map(g%v)
    do i = 1, g%k - 6
      g%v(i) = i
    end do
    !$omp target teams distribute parallel do map(c%u) map(to: c%first)
    do i = 1, c%n
      c%u(i) = i*c%first
    end do
    if (any(g%v /= r - 1) .or. any(c%u /= r - 1)) error stop 2
  end subroutine

  subroutine siblings
    type(cell) :: c(2)
    type(grid) :: g
    !$omp target map(c(2)%u, g%cells(2)%u)
    c(2)%u = c(2)%n
    g%cells(2)%u = g%cells(2)%n + g%cells(1)%last + g%k
    !$omp end target
    if (any(c(2)%u /= 4) .or. any(g%cells(2)%u /= 15)) error stop 3
  end subroutine

  subroutine halves
    integer :: work(8)
    work = 1
    !$omp target enter data map(to: work)
    call finish(work(:4), work(5:))
    if (any(work(:4) /= 2) .or. any(work(5:) /= 3)) error stop 4
  end subroutine

  subroutine finish(a, b)
    integer :: a(4), b(4)
    !$omp target enter data map(to: a, b)
    !$omp target
    a = 2
    b = 3
    !$omp end target
    !$omp target exit data map(from: a)
    if (a(1) /= 1) error stop 5
    !$omp target exit data map(from: a, b)
  end subroutine

  ! A construct that does not use a pointer leaves its new target alone.
  subroutine swapped
    type(grid) :: g
    integer, target :: x(2), y(2)
    x = 1
    y = 2
    g%old => x
    g%new => y
    !$omp target enter data map(to: g, x, y)
    !$omp target
    g%new = g%old + 10
    !$omp end target
    g%old => y
    g%new => x
    !$omp target
    g%new = g%k
    !$omp end target
    if (.not. associated(g%old, y)) error stop 8
    !$omp target update from(g%k)
    if (.not. associated(g%old, y)) error stop 9
    g%new => null()
    !$omp target exit data map(from: g, x, y)
    if (.not. associated(g%old, y) .or. associated(g%new)) error stop 10
    if (any(x /= 10) .or. any(y /= 11)) error stop 11
  end subroutine

  subroutine swapped_in_module
    integer, target :: x(2), y(2)
    x = 1
    resident%old => x
    !$omp target enter data map(to: resident%old)
    resident%old => y
    !$omp target update from(resident%k)
    if (.not. associated(resident%old, y)) error stop 12
    !$omp target exit data map(delete: x)
  end subroutine

  subroutine deallocated
    type(grid) :: g
    integer :: round, got
    !$omp target enter data map(to: g)
    ! Each round is likely to get the same addresses.
    do round = 1, 4
      g%late = [round]
      !$omp target enter data map(to: g%late)
      !$omp target map(from: got)
      got = g%late(1)
      !$omp end target
      if (got /= round) error stop 6
      !$omp target exit data map(delete: g%late)
      deallocate (g%late)
      if (round < 3) then
        !$omp target map(always, to: g%late) map(from: got)
        got = merge(1, 0, allocated(g%late))
        !$omp end target
      else
        !$omp target map(always, to: g) map(from: got)
        got = merge(1, 0, allocated(g%late))
        !$omp end target
      end if
      if (got /= 0) error stop 7
    end do
    !$omp target exit data map(delete: g)
  end subroutine
end program
