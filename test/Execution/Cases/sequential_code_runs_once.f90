! RUN: %run-fortran %s --prints='^ok$'

! Code outside a simd loop takes effect once per thread, however many lanes run it.
program sequential_code_runs_once
  implicit none
  integer :: plain, counter, ticket, a(33), i
  plain = 5; counter = 100; a = 0
  !$omp target map(tofrom: plain, counter, a) private(ticket)
  plain = plain + 1
  !$omp atomic capture
  ticket = counter
  counter = counter + 1
  !$omp end atomic
  !$omp simd
  do i = 1, 33
    a(i) = ticket + plain
    !$omp atomic update
    counter = counter + 1
  end do
  plain = plain + a(33)
  !$omp end target
  if (counter /= 134) error stop 1
  if (any(a /= 106) .or. plain /= 112) error stop 2
  print '(a)', 'ok'
end program
