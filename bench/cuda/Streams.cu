// Kernels that pass over long vectors once, 16 bytes at a time.

#include "Common.cuh"

KERNEL triad(int pairs, double alpha, const double2 *__restrict__ b,
             const double2 *__restrict__ c, double2 *__restrict__ a) {
  unsigned i = globalThread();
  if (i >= pairs)
    return;
  double2 u = b[i], v = c[i];
  a[i] = {u.x + alpha * v.x, u.y + alpha * v.y};
}

KERNEL dot(int pairs, const double2 *__restrict__ x,
           const double2 *__restrict__ y, double *total) {
  __shared__ double ofWarp[kBlockSize / 32];
  double sum = 0;
  for (unsigned i = globalThread(); i < pairs; i += gridDim.x * kBlockSize) {
    double2 u = x[i], v = y[i];
    sum += u.x * v.x;
    sum += u.y * v.y;
  }
  sum = laneSum(sum);
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  sum = laneSum<kBlockSize / 32>(ofWarp[threadIdx.x % (kBlockSize / 32)]);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

__device__ inline void countFour(float4 v, int bins, int *counts) {
  atomicAdd(&counts[int(v.x * bins)], 1);
  atomicAdd(&counts[int(v.y * bins)], 1);
  atomicAdd(&counts[int(v.z * bins)], 1);
  atomicAdd(&counts[int(v.w * bins)], 1);
}

// Each block counts in shared memory.
KERNEL histogram(int quads, const float4 *__restrict__ x, int *counts) {
  constexpr int kBins = 256;
  __shared__ int ofBlock[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += kBlockSize)
    ofBlock[bin] = 0;
  __syncthreads();
  for (unsigned i = globalThread(); i < quads; i += gridDim.x * kBlockSize)
    countFour(x[i], kBins, ofBlock);
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += kBlockSize)
    atomicAdd(&counts[bin], ofBlock[bin]);
}

// The bins do not fit shared memory.
KERNEL histogram_atomic(int quads, int bins, const float4 *__restrict__ x,
                        int *__restrict__ counts) {
  unsigned i = globalThread();
  if (i < quads)
    countFour(x[i], bins, counts);
}
