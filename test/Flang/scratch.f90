! A simd loop gives the serial result with scratch variables that lack `private`.
! RUN: %run-fortran %s --prints='^ok$'
program scratch
  implicit none
  integer :: out(100, 4), work(5), t, i, j, k
  !$omp target teams distribute parallel do private(work, t)
  do j = 1, 4
    !$omp simd
    do i = 1, 100
      do k = 1, 5
        work(k) = i*k
      end do
      out(i, j) = work(1 + mod(i, 5))
    end do
    !$omp simd
    do i = 1, 100
      call twice(i + j, t)
      out(i, j) = out(i, j) + t
    end do
    out(1, j) = out(1, j) + t - 2*(100 + j)
  end do
  if (any(out /= reshape([((i*(1 + mod(i, 5)) + 2*(i + j), i=1, 100), j=1, 4)], [100, 4]))) error stop
  call combined(4)
  print '(a)', 'ok'
contains
  ! Threads share `last`, and the compiler cannot tell that each iteration sets it.
  subroutine combined(m)
    integer :: m, last, i, j, a(100, m)
    !$omp target teams distribute parallel do simd map(from: a)
    do i = 1, 100
      do j = 1, m
        last = i + j
        a(i, j) = 0
      end do
      a(i, 1) = last
    end do
    if (any(a(:, 1) /= [(i + m, i=1, 100)])) error stop 2
  end subroutine

  subroutine twice(x, y)
    integer :: x, y
    y = 2*x
  end subroutine
end program
