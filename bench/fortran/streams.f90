! Kernels that pass over long vectors once.

subroutine triad(n, alpha, b, c, a, steps) bind(c)
  implicit none
  integer, intent(in) :: n, steps
  real(8), intent(in) :: alpha, b(n), c(n)
  real(8), intent(out) :: a(n)
  integer :: i, step
  !$omp target data map(to: b, c) map(from: a)
  do step = 1, steps
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = b(i) + alpha*c(i)
    end do
  end do
  !$omp end target data
end subroutine

subroutine triad_simd(n, alpha, b, c, a, steps) bind(c)
  implicit none
  integer, intent(in) :: n, steps
  real(8), intent(in) :: alpha, b(n), c(n)
  real(8), intent(out) :: a(n)
  integer :: i, step
  !$omp target data map(to: b, c) map(from: a)
  do step = 1, steps
    !$omp target teams distribute parallel do simd
    do i = 1, n
      a(i) = b(i) + alpha*c(i)
    end do
  end do
  !$omp end target data
end subroutine

subroutine dot(n, x, y, total, steps) bind(c)
  implicit none
  integer, intent(in) :: n, steps
  real(8), intent(in) :: x(n), y(n)
  real(8), intent(out) :: total
  integer :: i, step
  !$omp target data map(to: x, y)
  do step = 1, steps
    total = 0
    !$omp target teams distribute parallel do simd reduction(+:total) map(tofrom: total)
    do i = 1, n
      total = total + x(i)*y(i)
    end do
  end do
  !$omp end target data
end subroutine
