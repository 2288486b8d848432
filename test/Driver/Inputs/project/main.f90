program main
  use physics
  implicit none
  integer, external :: twice
  integer :: a(50), i
  offset = 4
  !$omp target update to(offset)
  call fill(a)
  !$omp target simd map(tofrom: a)
  do i = 1, 50
    a(i) = twice(a(i)) + weigh(1)
  end do
  if (any(a /= [(2*(3*i*weights(1 + mod(i, 3)) + 5) + 35, i=1, 50)])) error stop 1
  print '(a)', 'ok'
end program
