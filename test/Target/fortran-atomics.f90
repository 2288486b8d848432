! Fortran's atomic statements, as Flang spells them.

! RUN: simt-flang -O2 -c --print-ptx %s -o %t.o | FileCheck %s
! RUN: %run-fortran %s --lanes=1,32 --prints='^ok$'

! CHECK-DAG: red.relaxed.gpu.global.add.f64
! CHECK-DAG: red.relaxed.gpu.global.max.s32
! CHECK-DAG: red.relaxed.gpu.global.xor.b64
! CHECK-DAG: atom.relaxed.gpu.global.exch.b32
! CHECK-DAG: fence.sc.gpu
! CHECK-DAG: activemask

program main
  implicit none
  integer, parameter :: n = 100
  integer :: i, counter, highest, flipped, last, tickets(n), before(n)
  integer(1) :: bytes(4)
  integer(2) :: short
  integer(8) :: parity
  real :: lowest
  real(8) :: total
  complex :: z
  complex(8) :: w
  logical :: found

  counter = 0; highest = -5; flipped = 7; last = 0; bytes = 0; short = 0; parity = 0
  lowest = 0; total = 0; z = 0; w = 0; found = .false.
  !$omp target teams distribute parallel do simd map(tofrom: counter, highest, flipped, last) &
  !$omp& map(tofrom: bytes, short, parity, lowest, total, z, w, found)
  do i = 1, n
    !$omp atomic capture
    counter = counter + 1
    tickets(i) = counter
    !$omp end atomic
    !$omp atomic capture
    before(i) = last
    last = i
    !$omp end atomic
    !$omp atomic
    highest = max(highest, mod(i * 37, 101))
    !$omp atomic seq_cst
    flipped = 3 - flipped
    !$omp atomic
    bytes(mod(i, 3) + 1) = bytes(mod(i, 3) + 1) + 2_1
    !$omp atomic
    short = short - int(i, 2)
    !$omp atomic
    parity = ieor(parity, int(i, 8) * 2_8**33)
    !$omp atomic
    lowest = min(lowest, 50.5 - i)
    !$omp atomic
    total = total + i * 0.5d0
    !$omp atomic
    z = z + cmplx(i, -1)
    !$omp atomic
    w = w - cmplx(2, i, 8)
    !$omp atomic
    found = found .or. i == 77
  end do

  if (counter /= n .or. any([(count(tickets == i) /= 1, i = 1, n)])) error stop 1
  if (any([(count([before, last] == i) /= 1, i = 0, n)])) error stop 2
  if (highest /= 100 .or. flipped /= 7) error stop 3
  if (any(bytes /= [66, 68, 66, 0]) .or. short /= -5050 .or. parity /= 100 * 2_8**33) error stop 4
  if (lowest /= -49.5 .or. total /= 2525) error stop 5
  if (z /= (5050, -100) .or. w /= (-200, -5050) .or. .not. found) error stop 6
  print '(a)', 'ok'
end program
