! RUN: %run-fortran %s -w --prints='^ok$'
! The ways in which data reaches a kernel.
module state
  implicit none
  type grid
    integer :: n
    real(8), allocatable :: cells(:)
  end type
  integer :: factor = 2, table(8), linked(8)
  real, allocatable :: resident(:)
  !$omp declare target(factor, table, resident)
  !$omp declare target link(linked)
contains
  integer function look_up(i)
    !$omp declare target
    integer, intent(in) :: i
    look_up = factor*table(i) + linked(i)
  end function
end module

program data
  use state
  implicit none
  integer :: i, of_the_host
  call mapped_scalar_of_the_host()
  call descriptors()
  call sections()
  call subscripted_sections()
  call members()
  call module_variables()
  call device_addresses()
  call scalars()
  call private_copies(6)
  call dependences()
  print '(a)', 'ok'
contains
  subroutine add_rows(a, b)
    integer :: a(:, :), b(0:)
    integer :: j, k
    !$omp target teams distribute map(tofrom: a) map(to: b)
    do k = 1, size(a, 2)
      !$omp simd
      do j = 1, size(a, 1)
        a(j, k) = a(j, k) + b(k - 1)
      end do
    end do
  end subroutine

  subroutine descriptors()
    integer, allocatable, target :: a(:, :)
    integer, pointer :: p(:)
    allocate (a(-1:38, 3), source=1)
    call add_rows(a, [10, 20, 30])
    p => a(:, 2)
    !$omp target simd map(tofrom: p)
    do i = 1, size(p)
      p(i) = p(i) + i
    end do
    if (any(a(:, 1) /= 11) .or. any(a(:, 2) /= [(21 + i, i=1, 40)])) error stop 1
  end subroutine

  subroutine sections()
    integer :: a(100)
    a = 0
    !$omp target data map(tofrom: a(11:60))
    !$omp target simd map(a(11:60))
    do i = 11, 60
      a(i) = i
    end do
    if (any(a /= 0)) error stop 2
    !$omp target update from(a(11:20))
    if (sum(a) /= 155) error stop 3
    !$omp end target data
    if (sum(a) /= 1775) error stop 4

    !$omp target map(alloc: a) map(to: a) map(from: a) private(i)
    i = 11
    a(1) = a(i)
    !$omp end target
    if (sum(a) /= 1786) error stop 15
  end subroutine

  subroutine subscripted_sections()
    integer, allocatable :: a(:, :, :)
    allocate (a(5, 4, 3), source=0)
    !$omp target map(tofrom: a(2:4, 2, 3))
    a(2:4, 2, 3) = 1
    !$omp end target
    if (any(a(2:4, 2, 3) /= 1) .or. sum(a) /= 3) error stop 13
  end subroutine

  subroutine mapped_scalar_of_the_host()
    do i = 1, 2
      of_the_host = 0
      !$omp target data map(to: i)
      !$omp target if(i == 1) map(tofrom: of_the_host)
      of_the_host = 5
      if (of_the_host > 0) of_the_host = 6
      !$omp end target
      !$omp end target data
      if (of_the_host /= 6) error stop 14
    end do
  end subroutine

  subroutine members()
    type(grid) :: g
    g%n = 45
    allocate (g%cells(g%n), source=1d0)
    !$omp target enter data map(to: g, g%cells)
    !$omp target teams distribute parallel do simd
    do i = 1, g%n
      g%cells(i) = g%cells(i) + i
    end do
    !$omp target exit data map(from: g%cells)
    !$omp target exit data map(delete: g)
    if (any(g%cells /= [(1 + i, i=1, 45)])) error stop 5
  end subroutine

  subroutine module_variables()
    integer :: found(8)
    table = [(i, i=1, 8)]
    linked = 100
    allocate (resident(8), source=0.5)
    !$omp target update to(table)
    !$omp target enter data map(always, to: resident)
    !$omp target simd map(to: linked) map(from: found)
    do i = 1, 8
      found(i) = look_up(i) + int(2*resident(i))
    end do
    if (any(found /= [(2*i + 101, i=1, 8)])) error stop 6
  end subroutine

  subroutine device_addresses()
    use iso_c_binding
    use omp_lib
    integer(c_int), target :: a(20)
    integer(c_int), pointer :: view(:)
    type(c_ptr) :: memory
    a = 1
    !$omp target data map(tofrom: a)
    !$omp target data use_device_addr(a)
    !$omp target has_device_addr(a)
    a(3) = 7
    !$omp end target
    !$omp end target data
    !$omp end target data
    if (sum(a) /= 26) error stop 7

    memory = omp_target_alloc(80_c_size_t, omp_get_default_device())
    !$omp target is_device_ptr(memory) private(view) device(omp_get_default_device())
    call c_f_pointer(memory, view, [20])
    view(:) = 4
    !$omp end target
    if (omp_target_memcpy(c_loc(a), memory, 80_c_size_t, 0_c_size_t, 0_c_size_t, &
                          omp_get_initial_device(), omp_get_default_device()) /= 0) error stop 8
    if (any(a /= 4)) error stop 9
  end subroutine

  subroutine scalars()
    integer(1) :: tiny_one
    integer(8) :: wide
    logical :: flag
    complex :: single
    complex(8) :: double
    character(3) :: word
    real(8) :: total
    tiny_one = -3; wide = 2_8**40; flag = .true.; single = (1, 2); double = (3, 4); word = 'xyA'
    !$omp target map(from: total)
    total = dble(tiny_one) + wide + merge(10, 0, flag) + aimag(single) + aimag(double) + ichar(word(3:3))
    tiny_one = 0
    !$omp end target
    if (total /= 2d0**40 + 78 .or. tiny_one /= -3) error stop 10
  end subroutine

  subroutine private_copies(n)
    integer, intent(in) :: n
    integer :: start(4), work(n), sums(9), k
    start = [1, 2, 3, 4]
    !$omp target teams distribute parallel do firstprivate(start) private(work) map(from: sums)
    do i = 1, 9
      do k = 1, n
        work(k) = i*k
      end do
      sums(i) = sum(work) + sum(start)
    end do
    if (any(sums /= [(21*i + 10, i=1, 9)])) error stop 11
  end subroutine

  subroutine dependences()
    integer :: a(33)
    a = 1
    !$omp target data map(tofrom: a)
    !$omp target nowait depend(out: a)
    a = a + 1
    !$omp end target
    !$omp target nowait depend(inout: a)
    a = 10*a
    !$omp end target
    !$omp taskwait
    !$omp end target data
    if (any(a /= 20)) error stop 12
  end subroutine
end program
