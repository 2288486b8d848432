! The simd clauses as Flang writes them. Each region is one thread with one loop of about 512
! iterations, so its instruction count falls only if the lanes share the work.
! RUN: %run-fortran %s --lanes=1,4,32 --prints='^ok$' \
! RUN:   --counts='lanes < 32 or all(k.warp_instructions < most for k, most in zip(launches, (500, 2000, 500, 2000, 500, 2000, 3000, 5000, 1000), strict=True))' \
! RUN:   --counts='at[32].warp_instructions < at[1].warp_instructions / 12'
module shapes
  implicit none
  type point
    integer :: id
    real(8) :: weight
    integer(1) :: tags(3)
  end type
contains
  integer function sum_to(n)
    !$omp declare target
    integer, intent(in) :: n
    integer :: k, total
    total = 0
    !$omp simd reduction(+:total)
    do k = 1, n
      total = total + k
    end do
    sum_to = total
  end function

  ! The size of the private array is known only at run time.
  subroutine variable_private(a, n, m)
    integer, intent(in) :: n, m
    integer, intent(out) :: a(n)
    integer :: work(m), i, k
    !$omp target map(from: a) map(alloc: work)
    !$omp simd private(work)
    do i = 1, n
      do k = 1, m
        work(k) = i*k
      end do
      a(i) = work(mod(i, m) + 1)
    end do
    !$omp end target
  end subroutine

  subroutine variable_reduction(bins, x, n, m)
    integer, intent(in) :: n, m, x(n)
    integer, intent(inout) :: bins(m)
    integer :: i
    !$omp target map(tofrom: bins) map(to: x)
    !$omp simd reduction(+:bins)
    do i = 1, n
      bins(mod(x(i), m) + 1) = bins(mod(x(i), m) + 1) + 1
    end do
    !$omp end target
  end subroutine
end module

program simd_clauses
  use shapes
  implicit none
  integer, parameter :: n = 515
  integer :: x(n), a(n + 40), grid(5, 103), bins(5), i, j, k, t, low, bits
  integer(1) :: tiny
  integer(2) :: short
  integer(8) :: long, place
  real(4) :: high
  real(8) :: total
  complex(4) :: z
  complex(8) :: turn
  logical :: flag, every, some, even
  character(3) :: text
  type(point) :: p
  x = [(mod(i*37, 101), i=1, n)]

  !$omp target map(from: a)
  !$omp simd private(t) order(concurrent)
  do i = 1, n
    t = x(i) + i
    a(i) = t*t
  end do
  !$omp end target
  if (any(a(:n) /= (x + [(i, i=1, n)])**2)) error stop 'private'

  !$omp target map(from: a) map(tofrom: i, p, z, flag, text, tiny, bins)
  !$omp simd lastprivate(i, p, z, flag, text, tiny, bins)
  do i = n, 2, -1
    p%id = i
    p%weight = x(i)
    p%tags(1) = 1
    p%tags(2) = int(mod(i, 100), 1)
    p%tags(3) = 3
    z = cmplx(i, -i)
    flag = i == 2
    text(1:1) = 'a'
    text(2:2) = achar(48 + mod(i, 10))
    text(3:3) = 'z'
    tiny = int(x(i), 1)
    do k = 1, 5
      bins(k) = i + k
    end do
    a(i) = p%id
  end do
  !$omp end target
  if (i /= 1 .or. p%id /= 2 .or. p%weight /= 74 .or. any(p%tags /= [1, 2, 3])) error stop 'last struct'
  if (z /= (2, -2) .or. .not. flag .or. text /= 'a2z' .or. tiny /= 74) error stop 'last scalars'
  if (any(bins /= [3, 4, 5, 6, 7])) error stop 'last array'

  j = 0; place = 2_8**40; t = -7
  !$omp target map(from: a) map(tofrom: j, place)
  !$omp simd linear(j) linear(place:t)
  do i = 1, n
    j = j + 1
    a(j) = int(place - 2_8**40)
    place = place + t
  end do
  !$omp end target
  if (j /= n .or. place /= 2_8**40 - 7*n .or. any(a(:n) /= [(-7*i, i=0, n - 1)])) error stop 'linear'

  !$omp target map(from: grid) map(tofrom: i, j)
  !$omp simd collapse(2) lastprivate(i, j)
  do j = 1, 103
    do i = 10, 2, -2
      grid(i/2, j) = 100*j + i
    end do
  end do
  !$omp end target
  if (any(grid /= reshape([((100*j + 2*i, i=1, 5), j=1, 103)], [5, 103]))) error stop 'collapse'
  if (i /= 0 .or. j /= 104) error stop 'collapse variables'

  a = 0
  !$omp target map(tofrom: a)
  !$omp simd safelen(40)
  do i = 1, n
    a(i + 40) = a(i) + 1
  end do
  !$omp end target
  if (any(a /= [((i - 1)/40, i=1, n + 40)])) error stop 'safelen'

  flag = x(1) > 0
  !$omp target map(from: a)
  !$omp simd if(flag) simdlen(32) nontemporal(a)
  do i = 1, n
    a(i) = sum_to(mod(x(i), 2) + 3)
  end do
  !$omp end target
  if (any(a(:n) /= 6 + 4*mod(x, 2))) error stop 'if, and simd through a call'

  tiny = 0; short = 1; long = 5; low = 1000; high = -1; total = 0.5; bits = 0; turn = 1; z = 0
  every = .true.; some = .false.; even = .true.
  !$omp target map(tofrom: tiny, short, long, low, high, total, bits, turn, z, every, some, even)
  !$omp simd reduction(ior:tiny) reduction(+:short, long, total, z) reduction(min:low) &
  !$omp   reduction(max:high) reduction(ieor:bits) reduction(*:turn) reduction(.and.:every) &
  !$omp   reduction(.or.:some) reduction(.eqv.:even)
  do i = 1, n
    tiny = ior(tiny, int(iand(x(i), 85), 1))
    short = short + int(x(i), 2)
    long = long + x(i)*2_8**33
    total = total + x(i)
    z = z + cmplx(x(i), 1)
    low = min(low, x(i) + 3)
    high = max(high, real(x(i)))
    bits = ieor(bits, x(i)*i)
    turn = turn*(0, 1)
    every = every .and. x(i) < 100
    some = some .or. i == 500
    even = even .eqv. x(i) > 50
  end do
  !$omp end target
  if (tiny /= 85 .or. short /= 1 + sum(x) .or. long /= 5 + sum(x)*2_8**33) error stop 'integers'
  if (low /= 3 .or. bits /= iparity(x*[(i, i=1, n)])) error stop 'min and ieor'
  if (total /= sum(x) + 0.5 .or. high /= 100) error stop 'reals'
  if (z /= cmplx(sum(x), n) .or. turn /= (0, -1)) error stop 'complex'
  if (every .or. .not. some .or. (even .neqv. mod(count(x <= 50), 2) == 0)) error stop 'logicals'

  call variable_private(a, n, 6)
  if (any(a(:n) /= [(i*(mod(i, 6) + 1), i=1, n)])) error stop 'private of variable size'

  bins = 1
  call variable_reduction(bins, x, n, 5)
  if (any(bins /= [(1 + count(mod(x, 5) == k), k=0, 4)])) error stop 'reduction of variable size'
  print '(a)', 'ok'
end program
