// The routines that every build of the benchmark defines, as Fortran declares
// them. Each copies its inputs to the device, launches one kernel `steps`
// times, and copies the result back.

#ifndef OMP_SIMT_BENCH_HARNESS_KERNELS_H
#define OMP_SIMT_BENCH_HARNESS_KERNELS_H

namespace omp_simt::bench {

using Count = const int &;

inline constexpr int kMatrixOrder = 8;
inline constexpr int kFewBins = 256;

// NOLINTBEGIN(readability-identifier-naming): Fortran's names.
extern "C" {
void triad(Count n, const double &alpha, const double *b, const double *c,
           double *a, Count steps);
void triad_simd(Count n, const double &alpha, const double *b, const double *c,
                double *a, Count steps);
void dot(Count n, const double *x, const double *y, double *total, Count steps);
void spmv(Count n, Count entries, const int *first, const int *col,
          const double *val, const double *x, double *y, Count steps);
void spmv_short(Count n, Count entries, const int *first, const int *col,
                const double *val, const double *x, double *y, Count steps);
void gemv(Count m, Count n, const double *a, const double *x, double *y,
          Count steps);
void batched_matmul(Count n, const double *a, const double *b, double *c,
                    Count steps);
void softmax(Count m, Count n, const float *x, float *y, Count steps);
void layer_norm(Count m, Count n, const float *x, const float *gain,
                const float *bias, float *y, Count steps);
void prefix_sum(Count m, Count n, const double *x, double *y, Count steps);
void stencil(Count nx, Count ny, Count nz, const double *u, double *v,
             Count steps);
void nbody(Count n, const float *x, const float *y, const float *z,
           const float *mass, float *force, Count steps);
void histogram(Count n, const float *x, int *counts, Count steps);
void histogram_atomic(Count n, Count bins, const float *x, int *counts,
                      Count steps);
}
// NOLINTEND(readability-identifier-naming)

} // namespace omp_simt::bench

#endif // OMP_SIMT_BENCH_HARNESS_KERNELS_H
