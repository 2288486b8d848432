#include "scale.h"
module physics
  implicit none
  integer, parameter :: weights(3) = [1, 10, 100]
  integer :: offset = 0
  !$omp declare target(offset)
contains
  integer function weigh(i)
    !$omp declare target
    integer, intent(in) :: i
    weigh = SCALE*i*weights(1 + mod(i, 3)) + offset + EXTRA
  end function

  subroutine fill(a)
    integer, intent(out) :: a(:)
    integer :: i
    !$omp target teams distribute parallel do simd map(from: a)
    do i = 1, size(a)
      a(i) = weigh(i)
    end do
  end subroutine
end module
