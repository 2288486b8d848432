// The host side of the hand-written kernels.

#include "../harness/Kernels.h"
#include "Driver.h"
#include "Shapes.h"

#include <filesystem>

using namespace omp_simt::bench;

namespace {
struct Grid {
  unsigned x, y = 1, z = 1;
};
} // namespace

static unsigned divideUp(size_t count, size_t size) {
  return (count + size - 1) / size;
}

static Grid gridOf(size_t threads) { return {divideUp(threads, kBlockSize)}; }

/// As many blocks as the device holds at once.
static Grid residentGrid() {
  int processors, threads;
  check(cuDeviceGetAttribute(
      &processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device()));
  check(cuDeviceGetAttribute(
      &threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, device()));
  return gridOf(processors * threads);
}

/// The kernels are in the PTX file beside the program.
static CUfunction findKernel(const char *name) {
  static CUmodule module = [] {
    auto path = std::filesystem::canonical("/proc/self/exe") += ".ptx";
    CUmodule loaded;
    check(cuModuleLoad(&loaded, path.c_str()));
    return loaded;
  }();
  CUfunction kernel;
  check(cuModuleGetFunction(&kernel, module, name));
  return kernel;
}

template <typename... Arguments>
static void launch(const char *name, int steps, Grid grid,
                   const Arguments &...arguments) {
  void *addresses[] = {const_cast<Arguments *>(&arguments)...};
  for (int step = 0; step < steps; ++step)
    check(cuLaunchKernel(findKernel(name), grid.x, grid.y, grid.z, kBlockSize,
                         1, 1, 0, nullptr, addresses, nullptr));
}

/// For a kernel that adds to its last argument.
template <typename... Arguments>
static void accumulate(const char *name, int steps, Grid grid,
                       const Buffer &sums, const Arguments &...arguments) {
  for (int step = 0; step < steps; ++step) {
    sums.fill(0);
    launch(name, 1, grid, arguments..., sums);
  }
}

namespace omp_simt::bench {

void triad(Count n, const double &alpha, const double *b, const double *c,
           double *a, Count steps) {
  launch("triad", steps, gridOf(n / 2), n / 2, alpha, Buffer(b, n),
         Buffer(c, n), Buffer(a, n));
}

void triad_simd(Count n, const double &alpha, const double *b, const double *c,
                double *a, Count steps) {
  triad(n, alpha, b, c, a, steps);
}

void dot(Count n, const double *x, const double *y, double *total,
         Count steps) {
  accumulate("dot", steps, residentGrid(), Buffer(total, 1), n / 2,
             Buffer(x, n), Buffer(y, n));
}

void spmv(Count n, Count entries, const int *first, const int *col,
          const double *val, const double *x, double *y, Count steps) {
  launch("spmv", steps, gridOf(n * 32), n, Buffer(first, n + 1),
         Buffer(col, entries), Buffer(val, entries), Buffer(x, n),
         Buffer(y, n));
}

void spmv_short(Count n, Count entries, const int *first, const int *col,
                const double *val, const double *x, double *y, Count steps) {
  launch("spmv_short", steps, gridOf(n * kShortRowLanes), n,
         Buffer(first, n + 1), Buffer(col, entries), Buffer(val, entries),
         Buffer(x, n), Buffer(y, n));
}

void gemv(Count m, Count n, const double *a, const double *x, double *y,
          Count steps) {
  launch("gemv", steps, gridOf(n * 32), m / 2, n, Buffer(a, m * n),
         Buffer(x, m), Buffer(y, n));
}

void batched_matmul(Count n, const double *a, const double *b, double *c,
                    Count steps) {
  int size = kMatrixOrder * kMatrixOrder * n;
  launch("batched_matmul", steps, gridOf(n * 32), n, Buffer(a, size),
         Buffer(b, size), Buffer(c, size));
}

void softmax(Count m, Count n, const float *x, float *y, Count steps) {
  launch("softmax", steps, gridOf(n * 32), m / 4, n, Buffer(x, m * n),
         Buffer(y, m * n));
}

void layer_norm(Count m, Count n, const float *x, const float *gain,
                const float *bias, float *y, Count steps) {
  launch("layer_norm", steps, gridOf(n * 32), m / 4, n, Buffer(x, m * n),
         Buffer(gain, m), Buffer(bias, m), Buffer(y, m * n));
}

void prefix_sum(Count m, Count n, const double *x, double *y, Count steps) {
  launch("prefix_sum", steps, gridOf(n * 32), m / 2, n, Buffer(x, m * n),
         Buffer(y, m * n));
}

void stencil(Count nx, Count ny, Count nz, const double *u, double *v,
             Count steps) {
  Grid grid = {divideUp(nx, kStencilTileWidth),
               divideUp(ny, kStencilTileHeight),
               divideUp(nz, kPlanesPerThread)};
  launch("stencil", steps, grid, nx, ny,
         Buffer(u, (nx + 2) * (ny + 2) * (nz + 2)), Buffer(v, nx * ny * nz));
}

void nbody(Count n, const float *x, const float *y, const float *z,
           const float *mass, float *force, Count steps) {
  launch("nbody", steps, gridOf(n * 32), n, Buffer(x, n), Buffer(y, n),
         Buffer(z, n), Buffer(mass, n), Buffer(force, 3 * n));
}

void histogram(Count n, const float *x, int *counts, Count steps) {
  accumulate("histogram", steps, residentGrid(), Buffer(counts, kFewBins),
             n / 4, Buffer(x, n));
}

void histogram_atomic(Count n, Count bins, const float *x, int *counts,
                      Count steps) {
  accumulate("histogram_atomic", steps, gridOf(n / 4), Buffer(counts, bins),
             n / 4, bins, Buffer(x, n));
}

} // namespace omp_simt::bench
