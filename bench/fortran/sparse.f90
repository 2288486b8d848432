! CSR matrix times vector. Whoever knows that the rows are short says so with simdlen.

subroutine spmv(n, entries, first, col, val, x, y, steps) bind(c)
  implicit none
  integer, intent(in) :: n, entries, first(n + 1), col(entries), steps
  real(8), intent(in) :: val(entries), x(n)
  real(8), intent(out) :: y(n)
  real(8) :: total
  integer :: r, k, step
  !$omp target data map(to: first, col, val, x) map(from: y)
  do step = 1, steps
    !$omp target teams distribute parallel do private(total)
    do r = 1, n
      total = 0
      !$omp simd reduction(+:total)
      do k = first(r), first(r + 1) - 1
        total = total + val(k)*x(col(k))
      end do
      y(r) = total
    end do
  end do
  !$omp end target data
end subroutine

subroutine spmv_short(n, entries, first, col, val, x, y, steps) bind(c)
  implicit none
  integer, intent(in) :: n, entries, first(n + 1), col(entries), steps
  real(8), intent(in) :: val(entries), x(n)
  real(8), intent(out) :: y(n)
  real(8) :: total
  integer :: r, k, step
  !$omp target data map(to: first, col, val, x) map(from: y)
  do step = 1, steps
    !$omp target teams distribute parallel do private(total)
    do r = 1, n
      total = 0
      !$omp simd reduction(+:total) simdlen(4)
      do k = first(r), first(r + 1) - 1
        total = total + val(k)*x(col(k))
      end do
      y(r) = total
    end do
  end do
  !$omp end target data
end subroutine
