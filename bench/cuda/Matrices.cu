// Sparse and dense linear algebra: a warp, or part of one, per row or matrix.

#include "Common.cuh"

// Indices count from 1, as in the Fortran.
template <int kLanes>
__device__ void
multiplyCsr(int n, const int *__restrict__ first, const int *__restrict__ col,
            const double *__restrict__ val, const double *__restrict__ x,
            double *__restrict__ y) {
  unsigned row = globalThread() / kLanes, lane = threadIdx.x % kLanes;
  if (row >= n)
    return;
  double sum = 0;
  int end = first[row + 1];
  for (int k = first[row] + lane; k < end; k += kLanes)
    sum += (val - 1)[k] * (x - 1)[(col - 1)[k]];
  sum = laneSum<kLanes>(sum);
  if (lane == 0)
    y[row] = sum;
}

KERNEL spmv(int n, const int *__restrict__ first, const int *__restrict__ col,
            const double *__restrict__ val, const double *__restrict__ x,
            double *__restrict__ y) {
  multiplyCsr<32>(n, first, col, val, x, y);
}

KERNEL spmv_short(int n, const int *__restrict__ first,
                  const int *__restrict__ col, const double *__restrict__ val,
                  const double *__restrict__ x, double *__restrict__ y) {
  multiplyCsr<kShortRowLanes>(n, first, col, val, x, y);
}

KERNEL gemv(int pairs, int n, const double2 *__restrict__ a,
            const double2 *__restrict__ x, double *__restrict__ y) {
  unsigned j = globalThread() / 32, lane = threadIdx.x % 32;
  if (j >= n)
    return;
  a += size_t{j} * pairs;
  double sum = 0;
#pragma unroll 4
  for (int i = lane; i < pairs; i += 32) {
    double2 u = a[i], v = x[i];
    sum += u.x * v.x;
    sum += u.y * v.y;
  }
  sum = laneSum(sum);
  if (lane == 0)
    y[j] = sum;
}

// A lane computes two neighbouring elements of an 8 by 8 product.
KERNEL batched_matmul(int n, const double2 *__restrict__ a,
                      const double2 *__restrict__ b, double2 *__restrict__ c) {
  unsigned matrix = globalThread() / 32, lane = threadIdx.x % 32;
  if (matrix >= n)
    return;
  a += size_t{matrix} * 32 + lane % 4;
  b += size_t{matrix} * 32 + lane / 4 * 4;
  double2 sum = {0, 0};
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    double2 even = a[8 * k], odd = a[8 * k + 4], factors = b[k];
    sum.x += even.x * factors.x;
    sum.y += even.y * factors.x;
    sum.x += odd.x * factors.y;
    sum.y += odd.y * factors.y;
  }
  c[globalThread()] = sum;
}
