! Constructs in callees, and the data-sharing clauses over Fortran's kinds of variable.
! RUN: %run-fortran %s --lanes=4,32 --prints='^ok$'
module callees
  implicit none
  integer :: counter = 0
  !$omp declare target(counter)
contains
  subroutine append(list, length, v)
    !$omp declare target
    integer :: list(*), length, v
    !$omp ordered
    length = length + 1
    list(length) = v
    !$omp end ordered
  end subroutine
  subroutine orphan(a, n, s)
    !$omp declare target
    integer :: a(*), n, i, s
    !$omp do reduction(+:s)
    do i = 1, n
      a(i) = a(i) + 1
      s = s + i
    end do
    !$omp single
    a(1) = a(1) + s
    !$omp end single
  end subroutine
  recursive subroutine rec(n, r)
    !$omp declare target
    integer, intent(in) :: n
    integer, intent(out) :: r
    integer :: auto(n + 1), k, b
    !$omp simd
    do k = 1, n + 1
      auto(k) = k
    end do
    b = 0
    if (n > 0) call rec(n - 1, b)
    r = b + sum(auto)
  end subroutine
  recursive subroutine fill(t, n, v)
    !$omp declare target
    integer :: t(*), n, v
    t(n) = v + n
    if (n > 1) call fill(t, n - 1, v)
  end subroutine
end module
program data_sharing
  use callees
  implicit none
  integer, parameter :: n = 45
  integer :: a(n), i, j, k, s, len, x, g(4,3), t(5)
  integer, allocatable :: al(:), al2(:)
  integer, pointer :: p(:)
  integer, target :: tg(n)
  len = 0; t = 0
  !$omp target parallel do ordered map(tofrom: a, len) num_threads(3)
  do i = 1, n
    call append(a, len, i)
  end do
  if (.not. (all(a == [(i, i=1, n)]))) error stop 'ordered in a callee'

  a = 0; s = 0
  !$omp target parallel map(tofrom: a, s) num_threads(5)
  call orphan(a, n, s)
  !$omp end target parallel
  if (.not. (a(1) == 1036 .and. all(a(2:) == 1))) error stop 'orphaned worksharing'

  !$omp target teams distribute parallel do simd map(from: a) num_teams(2)
  do i = 1, n
    call rec(mod(i, 4), a(i))
  end do
  if (.not. (all(a(1:4) == [4, 10, 20, 1]))) error stop 'recursion with automatic arrays'

  !$omp target map(from: a)
  !$omp simd
  do i = 1, n
    block
      integer :: w(5)
      call fill(w, 5, i)
      a(i) = w(mod(i, 5) + 1)
    end block
  end do
  !$omp end target
  if (.not. (all(a == [(i + mod(i, 5) + 1, i=1, n)]))) error stop 'block array'

  !$omp target parallel private(x) map(from: a) num_threads(4)
  !$omp single
  x = 77
  !$omp end single copyprivate(x)
  !$omp do
  do i = 1, n
    a(i) = x
  end do
  !$omp end target parallel
  if (any(a /= 77)) error stop 'copyprivate'

  g = 1
  !$omp target teams distribute parallel do simd reduction(+:g) map(tofrom: g) num_teams(3)
  do i = 1, n
    g(mod(i, 4) + 1, mod(i, 3) + 1) = g(mod(i, 4) + 1, mod(i, 3) + 1) + 1
  end do
  if (.not. (sum(g) == 12 + n .and. g(2,2) == 5)) error stop 'matrix reduction'

  allocate(al(7)); al = 2
  !$omp target teams distribute parallel do reduction(max:al) map(tofrom: al) num_teams(3)
  do i = 1, n
    al(mod(i, 7) + 1) = max(al(mod(i, 7) + 1), i)
  end do
  if (.not. (all(al == [42, 43, 44, 45, 39, 40, 41]))) error stop 'allocatable reduction'

  allocate(al2(4)); al2 = 3
  !$omp target teams distribute parallel do firstprivate(al2) map(from: a) num_teams(2)
  do i = 1, n
    a(i) = al2(mod(i, 4) + 1)
  end do
  if (.not. (all(a == 3))) error stop 'allocatable firstprivate'

  !$omp target parallel do lastprivate(t) firstprivate(t) map(tofrom: t) num_threads(4)
  do i = 1, n
    t(2) = i
  end do
  if (.not. (t(2) == n)) error stop 'firstprivate and lastprivate'

  j = 5
  !$omp target parallel do simd linear(j:2) map(tofrom: j, a) num_threads(3) schedule(static, 7)
  do i = 1, n
    a(i) = j
    j = j + 2
  end do
  if (.not. (j == 95 .and. all(a == [(3 + 2*i, i=1, n)]))) error stop 'linear in chunks'

  !$omp target teams distribute num_teams(3) map(from: a)
  do i = 1, n
    !$omp parallel do simd
    do k = 1, 3
      !$omp atomic
      counter = counter + 1
    end do
    a(i) = i
  end do
  !$omp target update from(counter)
  if (.not. (counter == 3*n)) error stop 'module variable'

  x = 0
  !$omp target parallel map(tofrom: x) num_threads(3)
  !$omp sections lastprivate(x)
  !$omp section
  x = 1
  !$omp section
  x = 2
  !$omp end sections
  !$omp end target parallel
  if (.not. (x == 2)) error stop 'lastprivate on sections'

  !$omp target parallel do simd lastprivate(x, i) map(tofrom: x, i)
  do i = n, 3, -2
    x = i*2
  end do
  if (.not. (x == 6 .and. i == 1)) error stop 'last values'

  !$omp target teams distribute map(from: a) private(s, t) num_teams(2)
  do i = 1, n
    t = [(k*i, k=1, 5)]
    s = 0
    !$omp simd reduction(+:s)
    do k = 1, 5
      s = s + sum(t(1:k)*2)
    end do
    a(i) = s
  end do
  if (.not. (all(a == [(70*i, i=1, n)]))) error stop 'temporaries of a team'

  !$omp target map(from: a)
  !$omp simd private(t)
  do i = 1, n
    t = [(k*i, k=1, 5)]
    t = t(5:1:-1)
    a(i) = t(mod(i,5)+1)
  end do
  !$omp end target
  if (.not. (all(a == [((5-mod(i,5))*i, i=1, n)]))) error stop 'temporaries of a lane'

  s = 0
  !$omp target map(from: a) map(tofrom: s)
  !$omp simd reduction(inscan, +:s)
  do i = 1, n
    a(i) = s
    !$omp scan exclusive(s)
    s = s + i
  end do
  !$omp end target
  if (.not. (all(a == [(i*(i-1)/2, i=1, n)]) .and. s == 1035)) error stop 'exclusive scan'

  !$omp target map(tofrom: a)
  !$omp simd
  do i = 1, n
    x = a(i) + 1
    do k = 1, mod(i, 3)
      x = x + 1
    end do
    a(i) = x
  end do
  !$omp end target
  if (.not. (all(a == [(i*(i-1)/2 + 1 + mod(i,3), i=1, n)]))) error stop 'scalar without a clause'

  s = 0
  !$omp target teams num_teams(3) reduction(+:s) map(tofrom: s)
  !$omp parallel num_threads(2) reduction(+:s)
  s = s + 1
  !$omp end parallel
  !$omp end target teams
  if (.not. (s == 6)) error stop 'teams and parallel reduction'

  !$omp target map(from: a)
  !$omp parallel private(p, tg) num_threads(3)
  p => tg
  !$omp do
  do j = 1, n
    !$omp simd
    do i = 1, n
      p(i) = i*j
    end do
    a(j) = tg(n + 1 - j)
  end do
  !$omp end parallel
  !$omp end target
  if (.not. (all(a == [(j*(n+1-j), j=1, n)]))) error stop 'pointer to a private array'

  s = 0
  !$omp target map(from: a) map(tofrom: s)
  !$omp parallel num_threads(3)
  !$omp single
  !$omp taskgroup
  do j = 1, n
    !$omp task firstprivate(j)
    a(j) = j
    !$omp end task
  end do
  !$omp end taskgroup
  !$omp end single
  !$omp end parallel
  !$omp end target
  if (.not. (all(a == [(j, j=1, n)]))) error stop 'tasks'
  print '(a)', 'ok'
end program
