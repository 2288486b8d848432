! RUN: %run-fortran %s --lanes=8,32 --prints='^ok$'
! The host's fallback gives the same prefixes.
! RUN: simt-flang -O2 %s -o %t && env OMP_TARGET_OFFLOAD=disabled OMP_NUM_THREADS=3 %t | grep ok
program scans
  implicit none
  integer, parameter :: n = 77
  integer :: a(n), b(n), total, i
  a = [(mod(7*i, 11) - 3, i=1, n)]

  total = 5
  !$omp target map(to: a) map(from: b) map(tofrom: total)
  !$omp simd reduction(inscan, +:total)
  do i = 1, n
    total = total + a(i)
    !$omp scan inclusive(total)
    b(i) = total
  end do
  !$omp end target
  if (any(b /= [(5 + sum(a(:i)), i=1, n)]) .or. total /= 5 + sum(a)) error stop 1

  total = -100
  !$omp target map(to: a) map(from: b) map(tofrom: total)
  !$omp simd reduction(inscan, max:total)
  do i = 1, n
    b(i) = total
    !$omp scan exclusive(total)
    total = max(total, a(i) + i/4)
  end do
  !$omp end target
  a = a + [(i/4, i=1, n)]
  if (any(b /= [(max(-100, maxval(a(:i - 1))), i=1, n)]) .or. total /= maxval(a)) error stop 2

  total = 0
  !$omp parallel do reduction(inscan, +:total)
  do i = 1, n
    total = total + a(i)
    !$omp scan inclusive(total)
    b(i) = total
  end do
  if (any(b /= [(sum(a(:i)), i=1, n)])) error stop 3
  print '(a)', 'ok'
end program
