// A heat equation step and gravitational forces.

#include "Common.cuh"

// A thread marches along z, and keeps its column's three values in registers.
KERNEL stencil(int nx, int ny, const double *__restrict__ u,
               double *__restrict__ v) {
  int i = blockIdx.x * kStencilTileWidth + threadIdx.x % kStencilTileWidth;
  int j = blockIdx.y * kStencilTileHeight + threadIdx.x / kStencilTileWidth;
  if (i >= nx || j >= ny)
    return;
  ptrdiff_t k = blockIdx.z * kPlanesPerThread;
  ptrdiff_t line = nx + 2, plane = line * (ny + 2);
  u += (k + 1) * plane + (j + 1) * line + i + 1;
  v += (k * ny + j) * nx + i;
  double below = u[-plane], here = u[0];
#pragma unroll
  for (int step = 0; step < kPlanesPerThread; ++step) {
    double above = u[plane];
    *v = 0.4 * here + 0.1 * (u[-1] + u[1] + u[-line] + u[line] + below + above);
    below = here;
    here = above;
    u += plane;
    v += ptrdiff_t{nx} * ny;
  }
}

// A warp per body. Division and square root round correctly, as Fortran's do.
KERNEL nbody(int n, const float *__restrict__ x, const float *__restrict__ y,
             const float *__restrict__ z, const float *__restrict__ mass,
             float *__restrict__ force) {
  unsigned i = globalThread() / 32, lane = threadIdx.x % 32;
  if (i >= n)
    return;
  float3 own = {x[i], y[i], z[i]}, sum = {0, 0, 0};
  auto attract = [&](float otherX, float otherY, float otherZ, float weight) {
    float dx = otherX - own.x, dy = otherY - own.y, dz = otherZ - own.z;
    float r2 = dx * dx + dy * dy + dz * dz + 0.01F;
    float pull = weight / (r2 * sqrtf(r2));
    sum = {sum.x + pull * dx, sum.y + pull * dy, sum.z + pull * dz};
  };
  for (int j = lane; j < n / 4; j += 32) {
    float4 xs = reinterpret_cast<const float4 *>(x)[j];
    float4 ys = reinterpret_cast<const float4 *>(y)[j];
    float4 zs = reinterpret_cast<const float4 *>(z)[j];
    float4 masses = reinterpret_cast<const float4 *>(mass)[j];
    attract(xs.x, ys.x, zs.x, masses.x);
    attract(xs.y, ys.y, zs.y, masses.y);
    attract(xs.z, ys.z, zs.z, masses.z);
    attract(xs.w, ys.w, zs.w, masses.w);
  }
  sum = {laneSum(sum.x), laneSum(sum.y), laneSum(sum.z)};
  if (lane < 3)
    force[3 * i + lane] =
        mass[i] * (lane == 0 ? sum.x : (lane == 1 ? sum.y : sum.z));
}
