! Arrays reduced over teams: atomically, through the workspace, and in turns.

! RUN: %run-fortran %s --lanes=1,32 --prints='^ok$' --counts='launches[0].local_accesses == 0'
! RUN: simt-flang -O2 --print-ptx %s -o %t | FileCheck %s

program team_array_reductions
  implicit none
  integer, parameter :: n = 700
  integer :: counts(0:39), want(0:39), grid(5, 8), i, bin
  real :: weights(0:39)
  real, allocatable :: long(:)

  want = 1
  do i = 1, n
    want(mod(i*i, 40)) = want(mod(i*i, 40)) + i
  end do

  ! CHECK: {{(red|atom)[.a-z]*}}.shared.add
  counts = 1
  !$omp target teams distribute parallel do simd reduction(+:counts) map(tofrom: counts)
  do i = 1, n
    counts(mod(i*i, 40)) = counts(mod(i*i, 40)) + i
  end do
  if (any(counts /= want)) error stop 1

  ! One element is read and another written, so the threads need their own copies.
  counts = 1
  !$omp target teams distribute parallel do num_teams(3) private(bin) reduction(+:counts) map(tofrom: counts)
  do i = 1, n
    bin = mod(i*i, 40)
    counts(0) = counts(0) + counts(bin) + i
    counts(0) = counts(0) - counts(bin) - i
    counts(bin) = counts(bin) + i
  end do
  if (any(counts(1:) /= want(1:))) error stop 2

  grid = 1
  !$omp target teams distribute parallel do private(bin) reduction(+:grid) map(tofrom: grid)
  do i = 1, n
    bin = mod(i*i, 40)
    grid(mod(bin, 5) + 1, bin/5 + 1) = i + grid(mod(bin, 5) + 1, bin/5 + 1)
  end do
  if (any(reshape(grid, [40]) /= want)) error stop 3

  weights = 1
  !$omp target teams distribute parallel do reduction(+:weights) map(tofrom: weights)
  do i = 1, n
    weights(mod(i*i, 40)) = weights(mod(i*i, 40)) + i
  end do
  if (any(weights /= want)) error stop 4

  allocate (long(0:39), source=1.0)
  !$omp target teams distribute parallel do reduction(+:long) map(tofrom: long)
  do i = 1, n
    long(mod(i*i, 40)) = long(mod(i*i, 40)) + i
  end do
  if (any(long /= want)) error stop 5
  print '(a)', 'ok'
end program
