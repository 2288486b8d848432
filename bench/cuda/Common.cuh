// What the hand-written kernels share. Like much tuned CUDA they take for
// granted that arrays are 16-byte aligned and lengths are multiples of 4.

#ifndef OMP_SIMT_BENCH_CUDA_COMMON_CUH
#define OMP_SIMT_BENCH_CUDA_COMMON_CUH

#include "Shapes.h"

using namespace omp_simt::bench;

#define KERNEL extern "C" __global__ __launch_bounds__(kBlockSize) void

constexpr unsigned kAllLanes = 0xffffffff;

__device__ inline unsigned globalThread() {
  return blockIdx.x * kBlockSize + threadIdx.x;
}

template <int kWidth = 32, typename T> __device__ T laneSum(T value) {
#pragma unroll
  for (int distance = kWidth / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
}

#endif // OMP_SIMT_BENCH_CUDA_COMMON_CUH
