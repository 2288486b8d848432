! A heat equation step and gravitational forces.

subroutine stencil(nx, ny, nz, initial, final, steps) bind(c)
  implicit none
  integer, intent(in) :: nx, ny, nz, steps
  real(8), intent(in) :: initial(0:nx + 1, 0:ny + 1, 0:nz + 1)
  real(8), intent(out) :: final(nx, ny, nz)
  real(8), allocatable :: u(:, :, :), v(:, :, :)
  integer :: i, j, k, step
  allocate (u(0:nx + 1, 0:ny + 1, 0:nz + 1), v(nx, ny, nz))
  u = initial
  !$omp target data map(to: u) map(from: v)
  do step = 1, steps
    !$omp target teams distribute parallel do simd collapse(3)
    do k = 1, nz
      do j = 1, ny
        do i = 1, nx
          v(i, j, k) = 0.4d0*u(i, j, k) + 0.1d0*(u(i - 1, j, k) + u(i + 1, j, k) &
                       + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1))
        end do
      end do
    end do
  end do
  !$omp end target data
  final = v
end subroutine

subroutine nbody(n, x, y, z, mass, force, steps) bind(c)
  implicit none
  integer, intent(in) :: n, steps
  real, intent(in) :: x(n), y(n), z(n), mass(n)
  real, intent(out) :: force(3, n)
  real :: fx, fy, fz, dx, dy, dz, r2, pull
  integer :: i, j, step
  !$omp target data map(to: x, y, z, mass) map(from: force)
  do step = 1, steps
    !$omp target teams distribute parallel do private(fx, fy, fz)
    do i = 1, n
      fx = 0
      fy = 0
      fz = 0
      !$omp simd reduction(+:fx, fy, fz) private(dx, dy, dz, r2, pull)
      do j = 1, n
        dx = x(j) - x(i)
        dy = y(j) - y(i)
        dz = z(j) - z(i)
        r2 = dx*dx + dy*dy + dz*dz + 0.01
        pull = mass(j)/(r2*sqrt(r2))
        fx = fx + pull*dx
        fy = fy + pull*dy
        fz = fz + pull*dz
      end do
      force(1, i) = mass(i)*fx
      force(2, i) = mass(i)*fy
      force(3, i) = mass(i)*fz
    end do
  end do
  !$omp end target data
end subroutine
