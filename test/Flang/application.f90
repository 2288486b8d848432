! RUN: %run-fortran %s --prints='^ok$'
! The style of a modern application: types, bindings, optional arguments and array results.
module particles
  implicit none
  type particle
    real(8) :: x(3) = 0, mass = 1
    character(2) :: species = 'H'
  contains
    procedure, non_overridable :: energy
  end type
  type(particle), allocatable :: cloud(:)
contains
  real(8) function energy(self)
    !$omp declare target
    class(particle), intent(in) :: self
    energy = self%mass*dot_product(self%x, self%x)
  end function

  pure function cross(a, b) result(c)
    !$omp declare target
    real(8), intent(in) :: a(3), b(3)
    real(8) :: c(3)
    c = [a(2)*b(3) - a(3)*b(2), a(3)*b(1) - a(1)*b(3), a(1)*b(2) - a(2)*b(1)]
  end function

  elemental real(8) function clamp(x, limit)
    !$omp declare target
    real(8), intent(in) :: x
    real(8), intent(in), optional :: limit
    clamp = x
    if (present(limit)) clamp = min(x, limit)
  end function

  real(8) function measure(p)
    !$omp declare target
    type(particle), intent(in) :: p
    type(particle) :: image
    real(8) :: turn(3, 3)
    integer :: k
    turn = 0
    forall (k=1:3) turn(k, 4 - k) = k
    image%x = matmul(turn, cross(p%x, [0d0, 0d0, 1d0]))
    where (image%x < 0) image%x = -2*image%x
    select case (p%species)
    case ('He')
      image%mass = 4
    case default
      image%mass = clamp(p%mass) + sum(clamp(p%x, 2d0))
    end select
    measure = image%energy() + norm2(p%x) + maxloc(image%x, 1)
  end function
end module

program application
  use particles
  implicit none
  real(8) :: values(45)
  integer :: i
  allocate (cloud(45))
  do i = 1, 45
    cloud(i)%x = [i, -2*i, 3]
    if (mod(i, 4) == 0) cloud(i)%species = 'He'
  end do
  !$omp target teams distribute parallel do simd map(from: values)
  do i = 1, size(cloud)
    values(i) = measure(cloud(i))
  end do
  do i = 1, 45
    if (abs(values(i) - measure(cloud(i))) > 1d-12*abs(values(i))) error stop 1
  end do
  print '(a)', 'ok'
end program
