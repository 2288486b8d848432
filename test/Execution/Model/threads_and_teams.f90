! What OpenMP fixes about who runs what: schedules, team sizes, synchronization and the queries.
! RUN: %run-fortran %s --lanes=1,4,32 --prints='^ok$'
program threads_and_teams
  use omp_lib
  implicit none
  integer, parameter :: n = 45
  call schedules
  call team_schedules
  call sizes
  call synchronization
  call atomics
  call nesting
  call loops
  print '(a)', 'ok'
contains
  subroutine schedules
    integer :: plain(n), twin(n), chunked(n), dynamic(n), guided(n), rows(3, n), last, chunk, i, k
    chunk = 4; rows = 0
    !$omp target map(from: plain, twin, chunked, dynamic, guided) map(tofrom: rows, last)
    !$omp parallel num_threads(3)
    !$omp do schedule(static)
    do i = 1, n
      plain(i) = omp_get_thread_num()
    end do
    !$omp end do nowait
    ! Two static loops of one length give each iteration to the same thread.
    !$omp do schedule(static)
    do i = 1, n
      twin(i) = plain(i) - omp_get_thread_num()
    end do
    !$omp do schedule(static, chunk) lastprivate(last)
    do i = 1, n
      chunked(i) = omp_get_thread_num()
      last = 2*i
    end do
    !$omp do schedule(dynamic, 5)
    do i = 1, n
      dynamic(i) = omp_get_thread_num()
      !$omp simd
      do k = 1, 3
        rows(k, i) = rows(k, i) + k
      end do
    end do
    !$omp do schedule(guided, 2)
    do i = n, 1, -1
      guided(i) = omp_get_thread_num()
      rows(1, i) = 10*rows(1, i)
    end do
    !$omp end parallel
    !$omp end target
    if (any(twin /= 0) .or. any([(count(plain == k), k=0, 2)] /= 15)) error stop 'static'
    if (any(chunked /= [(mod(i/4, 3), i=0, n - 1)]) .or. last /= 2*n) error stop 'static chunks'
    if (any(dynamic /= [((dynamic(i), k=1, 5), i=1, n, 5)])) error stop 'dynamic chunks'
    if (guided(n) /= guided(n - 1) .or. any(guided < 0 .or. guided > 2)) error stop 'guided'
    if (any(rows /= spread([10, 2, 3], 2, n))) error stop 'each iteration once'
  end subroutine

  subroutine team_schedules
    integer :: team(n), thread(n), rows(7, n), row(7), base, total, i, k
    !$omp target teams distribute parallel do num_teams(3) num_threads(2) &
    !$omp   dist_schedule(static, 7) schedule(static, 2) map(from: team, thread)
    do i = 1, n
      team(i) = omp_get_team_num()
      thread(i) = omp_get_thread_num()
    end do
    if (any(team /= [(mod(i/7, 3), i=0, n - 1)])) error stop 'dist_schedule'
    if (any(thread /= [(mod(mod(i, 7)/2, 2), i=0, n - 1)])) error stop 'schedule in a chunk'

    ! The team's sequential code runs once, before, between and after its parallel regions.
    rows = 1; base = 100
    !$omp target teams distribute num_teams(4) firstprivate(base) private(row, total) map(tofrom: rows)
    do i = 1, n
      rows(1, i) = rows(1, i) + 1
      total = base
      !$omp parallel do
      do k = 1, 7
        row(k) = rows(k, i)*k
      end do
      row(7) = row(7) + i
      !$omp parallel do simd reduction(+:total)
      do k = 1, 7
        total = total + row(8 - k)
      end do
      rows(2, i) = rows(2, i) + total
    end do
    if (any(rows(1, :) /= 2) .or. any(rows(2, :) /= [(130 + i, i=1, n)])) error stop 'sequential code'
  end subroutine

  subroutine sizes
    integer :: got(9), wanted
    logical :: inside(3), no
    wanted = 3; no = .false.
    !$omp target teams num_teams(wanted) thread_limit(5) map(from: got, inside)
    if (omp_get_team_num() == 2) then
      got(1) = omp_get_num_teams()
      !$omp parallel num_threads(wanted)
      if (omp_get_thread_num() == 2) got(2) = omp_get_num_threads()
      !$omp end parallel
      !$omp parallel num_threads(9)
      !$omp masked
      got(3) = omp_get_num_threads()
      got(4) = omp_get_thread_limit()
      got(5) = omp_get_level()
      inside(1) = omp_in_parallel()
      !$omp end masked
      !$omp end parallel
      !$omp parallel if(no)
      got(6) = omp_get_num_threads()
      got(7) = omp_get_thread_num()
      got(8) = omp_get_level()
      got(9) = omp_get_active_level()
      inside(2) = omp_in_parallel()
      inside(3) = omp_is_initial_device()
      !$omp end parallel
    end if
    !$omp end target teams
    if (any(got /= [3, 3, 5, 5, 1, 1, 0, 1, 0])) error stop 'sizes'
    if (any(inside .neqv. [.true., .false., .false.])) error stop 'predicates'
  end subroutine

  subroutine synchronization
    integer :: ring(0:4), seen(0:4), runs(6), list(n), length, guarded, named, mine, who, t, i
    runs = 0; length = 0; guarded = 0; named = 0; mine = 7
    !$omp target map(from: seen, list, who) map(tofrom: runs, length, guarded, named) map(alloc: ring)
    !$omp parallel num_threads(5) private(t) firstprivate(mine)
    t = omp_get_thread_num()
    mine = mine + t
    !$omp simd
    do i = t, t
      ring(i) = mine
    end do
    !$omp flush
    !$omp barrier
    seen(t) = ring(mod(t + 1, 5))
    !$omp single
    runs(1) = runs(1) + 1
    !$omp end single
    !$omp single
    runs(2) = runs(2) + runs(1)
    !$omp end single nowait
    !$omp masked filter(3)
    who = t
    runs(3) = runs(3) + 1
    !$omp end masked
    !$omp masked filter(5)
    runs(4) = 99
    !$omp end masked
    !$omp sections reduction(+:named)
    !$omp section
    runs(5) = runs(5) + 1
    named = named + 100
    !$omp section
    runs(6) = runs(6) + 1
    named = named + 200
    !$omp end sections
    !$omp critical
    guarded = guarded + t
    !$omp critical (inner)
    named = named + 1
    !$omp end critical (inner)
    !$omp end critical
    !$omp do ordered schedule(dynamic, 2)
    do i = 1, n
      if (mod(i, 4) == 0) cycle
      !$omp ordered
      length = length + 1
      list(length) = i
      !$omp end ordered
    end do
    !$omp end parallel
    !$omp end target
    if (any(seen /= [8, 9, 10, 11, 7])) error stop 'barrier'
    if (any(runs /= [1, 1, 1, 0, 1, 1]) .or. who /= 3) error stop 'single, masked and sections'
    if (guarded /= 10 .or. named /= 305) error stop 'critical'
    if (length /= 34 .or. any(list(:34) /= pack([(i, i=1, n)], [(mod(i, 4) /= 0, i=1, n)]))) error stop 'ordered'
  end subroutine

  subroutine atomics
    integer :: drawn(n), counter, ticket, flipped, written, copy, swapped, olds(n), i
    integer(1) :: small(4)
    integer(8) :: highest
    real(4) :: halved
    real(8) :: total
    complex(4) :: z
    logical :: any_five
    drawn = 0; counter = 0; flipped = 3; written = 0; swapped = 0; small = 0; highest = 0
    halved = 2.0**50; total = 0; z = 0; any_five = .false.
    !$omp target teams distribute parallel do simd num_teams(2) private(ticket, copy) &
    !$omp   map(tofrom: drawn, counter, flipped, written, swapped, olds, small, highest, halved, total, z, any_five)
    do i = 1, n
      !$omp atomic capture
      counter = counter + 1
      ticket = counter
      !$omp end atomic
      drawn(ticket) = drawn(ticket) + 1
      !$omp atomic capture
      olds(i) = swapped
      swapped = i
      !$omp end atomic
      !$omp atomic
      flipped = 10 - flipped
      !$omp atomic
      small(mod(i, 2) + 1) = small(mod(i, 2) + 1) + 1_1
      !$omp atomic
      highest = max(highest, i*2_8**32)
      !$omp atomic
      halved = halved/2
      !$omp atomic seq_cst
      total = total - i
      !$omp atomic
      z = z + (1, -2)
      !$omp atomic
      any_five = any_five .or. i == 5
      !$omp atomic write
      written = 8
      !$omp atomic read
      copy = written
      if (copy /= 8) drawn(ticket) = -1
    end do
    if (counter /= n .or. any(drawn /= 1)) error stop 'capture, read and write'
    if (sum(olds) + swapped /= n*(n + 1)/2) error stop 'exchange'
    if (flipped /= 7 .or. any(small /= [22, 23, 0, 0]) .or. highest /= n*2_8**32) error stop 'integer update'
    if (halved /= 32 .or. total /= -n*(n + 1)/2 .or. z /= n*(1, -2) .or. .not. any_five) error stop 'update'
  end subroutine

  subroutine nesting
    integer :: got(6, 0:2), sums(0:2), t, copy, total, i
    !$omp target map(from: got, sums)
    !$omp parallel num_threads(3) private(t, copy, total)
    t = omp_get_thread_num()
    total = t
    !$omp parallel num_threads(4)
    got(1, t) = omp_get_num_threads()
    got(2, t) = omp_get_thread_num()
    got(3, t) = omp_get_level()
    got(4, t) = omp_get_ancestor_thread_num(1)
    got(5, t) = omp_get_team_size(1)
    !$omp barrier
    !$omp do simd reduction(+:total)
    do i = 1, n
      total = total + i
    end do
    !$omp end parallel
    copy = 10
    !$omp task firstprivate(copy) shared(total)
    copy = copy + 1
    total = total + copy
    !$omp end task
    !$omp taskwait
    got(6, t) = copy
    sums(t) = total
    !$omp end parallel
    !$omp end target
    if (any(got /= reshape([(1, 0, 2, t, 3, 10, t=0, 2)], [6, 3]))) error stop 'nested parallel'
    if (any(sums /= [(t + n*(n + 1)/2 + 11, t=0, 2)])) error stop 'task'
  end subroutine

  subroutine loops
    integer :: grid(7, n), total, i, k
    grid = 0; total = 1
    !$omp target teams loop reduction(+:total) map(tofrom: grid, total)
    do i = 1, n
      !$omp loop bind(thread)
      do k = 1, 7
        grid(k, i) = grid(k, i) + k*i
      end do
      total = total + grid(2, i)
    end do
    !$omp target parallel loop collapse(2) map(tofrom: grid)
    do i = 1, n
      do k = 1, 7
        grid(k, i) = grid(k, i) + 1
      end do
    end do
    if (total /= 1 + n*(n + 1)) error stop 'loop reduction'
    if (any(grid /= reshape([((k*i + 1, k=1, 7), i=1, n)], [7, n]))) error stop 'loop'
  end subroutine
end program
