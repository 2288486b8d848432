! RUN: %run-fortran %s --prints='^ok$'

! Values narrower than a shuffle register, and operators that could short-circuit past a shuffle.
program narrow_and_logical_reductions
  implicit none
  integer(1) :: byte_sum
  integer(2) :: short_max
  logical :: some, every
  integer :: i
  byte_sum = 0; short_max = -30000; some = .false.; every = .true.
  !$omp target map(tofrom: byte_sum, short_max, some, every)
  !$omp simd reduction(+:byte_sum) reduction(max:short_max) reduction(.or.:some) reduction(.and.:every)
  do i = 1, 100
    byte_sum = byte_sum + 1_1
    short_max = max(short_max, int(-i - 5, 2))
    some = some .or. i == 6
    every = every .and. i /= 71
  end do
  !$omp end target
  if (byte_sum /= 100 .or. short_max /= -6) error stop 1
  if (.not. some .or. every) error stop 2
  print '(a)', 'ok'
end program
