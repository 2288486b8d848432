// Ordinary CUDA as nvcc compiles it, optimized and not. Inputs/cuda_kernels.py
// launches each kernel and works out on the host what it should give.

// REQUIRES: nvcc
// RUN: nvcc -arch=sm_90 -ptx -lineinfo %s -o %t.ptx
// RUN: %run-program --prints='^lane 3: -7 0x00ff 12345678901 2.500 <  text> c 100%$' -- %python %S/Inputs/cuda_kernels.py %t.ptx %S/Inputs/cuda_driver.py
// RUN: nvcc -arch=sm_90 -ptx -G %s -o %t.debug.ptx
// RUN: %run-program --no-check -- %python %S/Inputs/cuda_kernels.py %t.debug.ptx %S/Inputs/cuda_driver.py
// RUN: %run-program --fails='thread: \[5,0,0\] Assertion `threadIdx.x != 5` failed(.|\n)*: ASSERT' -- %python %S/Inputs/cuda_kernels.py %t.ptx %S/Inputs/cuda_driver.py --only=assertion
// RUN: %run-program --fails=': LAUNCH_FAILED' -- %python %S/Inputs/cuda_kernels.py %t.ptx %S/Inputs/cuda_driver.py --only=trap

#include <cassert>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
constexpr unsigned kAll = ~0U;

__device__ int globalIndex() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// In the order of MATH in the script.
template <typename T> __device__ void mathematics(const T *in, T *out) {
  T x = in[globalIndex()], small = x / (1 + fabs(x)), positive = fabs(x);
  T results[] = {sin(x),
                 cos(x),
                 tan(x),
                 exp(small),
                 expm1(small),
                 log(positive),
                 log1p(positive),
                 asin(small),
                 atan2(x, T(3)),
                 sinh(small),
                 tanh(x),
                 cbrt(x),
                 erf(x),
                 tgamma(2 + small),
                 pow(positive, T(1.25)),
                 hypot(x, T(2)),
                 fmod(x, T(7)),
                 rint(x),
                 1 / sqrt(positive)};
  for (T result : results)
    out[globalIndex()] = result, out += gridDim.x * blockDim.x;
}
KERNEL singleMath(const float *in, float *out) {
  mathematics(in, out);
}
KERNEL doubleMath(const double *in, double *out) {
  mathematics(in, out);
}

KERNEL halves(const __half2 *a, const __half2 *b, __half2 *sum, float *narrow) {
  int i = threadIdx.x;
  sum[i] = __hmax2(__hadd2(a[i], b[i]), __hneg2(b[i]));
  narrow[i] = __bfloat162float(__float2bfloat16_rz(__low2float(a[i])));
}

KERNEL wideIntegers(const unsigned __int128 *in, unsigned __int128 *out) {
  unsigned __int128 a = in[2 * threadIdx.x], b = in[2 * threadIdx.x + 1];
  out[threadIdx.x] = a * b + a / (b >> 70 | 1) - (a << threadIdx.x);
}

KERNEL indices(int *out) {
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int thread =
      (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[block * blockDim.x * blockDim.y * blockDim.z + thread] =
      block * 10000 + thread * 100 + lane;
}

struct Mixed {
  signed char small;
  double real;
  short triple[3];
};
__constant__ short constantTable[2][3] = {{1, -2, 3}, {4, 5, -6}};
__constant__ int setByHost;
__device__ int globalTable[4] = {10, 20, 30};
__device__ int *globalPointer = &globalTable[1];

__device__ __noinline__ int readAnywhere(const int *pointer) {
  return *pointer + 1000 * __isShared(pointer) + 2000 * __isLocal(pointer) +
         4000 * __isConstant(pointer);
}

KERNEL spaces(int *out, const __grid_constant__ Mixed mixed, int one) {
  extern __shared__ int dynamic[];
  __shared__ int fixed[32];
  int t = threadIdx.x, local[4] = {t, 2 * t, 3 * t, 4 * t};
  fixed[t] = t + 1;
  dynamic[31 - t] = t;
  __syncthreads();
  const int *pointers[] = {&fixed[t ^ 1], &dynamic[t], &local[one + 1],
                           &setByHost, globalPointer + one};
  out[t] = readAnywhere(pointers[t % 5]) + constantTable[one][t % 3] +
           mixed.small * mixed.triple[t % 3] + int(mixed.real);
}

KERNEL vectors(const char4 *bytes, const double2 *__restrict__ pairs,
               int4 *out) {
  char4 b = bytes[threadIdx.x];
  double2 p = pairs[threadIdx.x];
  out[threadIdx.x] = make_int4(b.x * b.y, b.z - b.w, p.x, p.y);
}

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int sumOfFrames(int depth, int *outer) {
  int own = depth;
  return depth == 0 ? *outer : sumOfFrames(depth - 1, &own) + *outer * own;
}
__device__ __noinline__ Mixed rotate(Mixed m, int by) {
  m.triple[by % 3] += m.small;
  m.real *= 2;
  return m;
}
__device__ __noinline__ int withAlloca(int n) {
  int *squares = static_cast<int *>(alloca(n * sizeof(int)));
  for (int i = 0; i < n; ++i)
    squares[i] = i * i;
  return readAnywhere(&squares[n / 2]);
}
__device__ int (*functions[])(int) = {fibonacci, withAlloca};

KERNEL calls(int *out) {
  int t = threadIdx.x, start = 7;
  Mixed m = rotate({-3, 1.5 + t, {1, 2, 3}}, t);
  out[3 * t] = functions[t % 2](t % 11 + 1);
  out[3 * t + 1] = sumOfFrames(t % 6, &start);
  out[3 * t + 2] = m.triple[0] + 10 * m.triple[1] + 100 * m.triple[2] + m.real;
}

KERNEL branches(int *out) {
  int t = threadIdx.x, steps = 0;
  for (unsigned n = t + 1; n != 1; ++steps) {
    if (steps == 100)
      return;
    n = n % 2 ? 3 * n + 1 : n / 2;
  }
  switch (t % 5) {
  case 0:
    out[t] = steps;
    break;
  case 1:
    out[t] = fibonacci(steps % 7);
    break;
  case 2:
    atomicAdd(&out[t], steps);
    break;
  case 3:
    out[t] = -steps;
    break;
  }
}

KERNEL warpExchanges(const int *in, unsigned *out) {
  int t = threadIdx.x, v = in[t];
  unsigned group = 0xFFU << (t & 24);
  int same;
  unsigned results[] = {
      unsigned(__shfl_sync(kAll, v, 37)),
      unsigned(__shfl_sync(group, v, t + 3, 8)),
      unsigned(__shfl_up_sync(kAll, v, 3, 16)),
      unsigned(__shfl_down_sync(kAll, v, 5, 8)),
      unsigned(__shfl_xor_sync(kAll, v, 12, 8)),
      __ballot_sync(group, v > 0),
      unsigned(__all_sync(group, v > -4) + 2 * __any_sync(group, v == 4) +
               4 * __uni_sync(group, v < 4)),
      __match_any_sync(kAll, v),
      __match_all_sync(group, (long long)(t / 12) << 40, &same) + same,
      unsigned(__reduce_add_sync(group, v)),
      unsigned(__reduce_min_sync(kAll, v)),
      __reduce_max_sync(group, unsigned(v)),
      __reduce_xor_sync(kAll, unsigned(v))};
  for (unsigned result : results)
    out[t] = result, out += 32;
}

// Lanes meet at different instructions, and exited lanes are not waited for.
KERNEL divergentWarp(int *out) {
  __shared__ int mail[32];
  int t = threadIdx.x;
  if (t >= 24)
    return;
  if (t % 2) {
    mail[t] = fibonacci(t % 8);
    __syncwarp();
    out[t] = mail[t - 1] + __shfl_sync(kAll, 100, 0);
  } else {
    mail[t] = -t;
    __syncwarp();
    out[t] = __shfl_sync(kAll, 200, 1) * mail[t + 1];
  }
  out[t] += __popc(__ballot_sync(kAll, 1));
}

KERNEL blockBarriers(int *out) {
  __shared__ int mail[32];
  int t = threadIdx.x;
  int count = __syncthreads_count(t % 3 == 0);
  out[t] =
      count + 100 * __syncthreads_and(t < 79) + 200 * __syncthreads_or(t == 79);
  if (t < 32) {
    mail[t] = 1000 * t;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (t < 64) {
    asm volatile("barrier.sync 1, 64;" ::: "memory");
    out[t] += mail[63 - t];
  } else {
    return;
  }
  __syncthreads();
  out[t] += mail[1];
}

KERNEL atomics(unsigned *words, long long *longs, float *singles,
               double *doubles, __half2 *halves) {
  __shared__ unsigned perBlock;
  __shared__ float tiny;
  int i = globalIndex();
  if (threadIdx.x == 0)
    perBlock = 0, tiny = 0;
  __syncthreads();
  atomicAdd_block(&perBlock, 1);
  atomicAdd(&tiny, 0x1p-140f);
  atomicInc(&words[0], 6);
  atomicDec(&words[1], 6);
  atomicOr(&words[2], 1U << i % 20);
  atomicAnd(&words[3], ~(1U << i % 20));
  atomicXor(&words[4], i * i);
  atomicMax(&words[5], 50 - i);
  atomicAdd(&words[6], atomicExch(&words[7], 5));
  for (unsigned seen = 0, old;
       (old = atomicCAS(&words[8], seen, seen + 3)) != seen;)
    seen = old;
  atomicMin(&longs[0], (50LL - i) << 33);
  atomicAdd_system(reinterpret_cast<unsigned long long *>(&longs[1]),
                   1ULL << 31);
  atomicAdd(&singles[0], 0.5f);
  atomicAdd(&singles[1], 0x1p-140f);
  atomicAdd(doubles, 0.25 * i);
  atomicAdd(halves, __floats2half2_rn(1, -2));
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(&words[9], perBlock), singles[2 + blockIdx.x] = tiny;
}

KERNEL spinLock(int *lock, int *total) {
  while (atomicCAS(lock, 0, 1) != 0)
    __nanosleep(20);
  __threadfence();
  *total += globalIndex();
  __threadfence();
  atomicExch(lock, 0);
}

KERNEL gridBarrier(int *arrived, int *values, int *out) {
  values[globalIndex()] = globalIndex();
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (*static_cast<volatile int *>(arrived) < gridDim.x)
      ;
    __threadfence();
  }
  __syncthreads();
  out[globalIndex()] = values[gridDim.x * blockDim.x - 1 - globalIndex()];
}

KERNEL heap(long long *out) {
  int n = threadIdx.x + 1;
  int *block = static_cast<int *>(malloc(n * sizeof(int)));
  for (int i = 0; i < n; ++i)
    block[i] = i;
  out[threadIdx.x] = readAnywhere(&block[n - 1]) +
                     reinterpret_cast<size_t>(block) % 16 +
                     (malloc(size_t(1) << 30) ? 100 : 0);
  free(block);
}

KERNEL print(int *used) {
  if (threadIdx.x == 3)
    *used = printf("lane %u: %d %#06x %lld %.3f <%6s> %c 100%%\n", threadIdx.x,
                   -7, 255, 12345678901LL, 2.5f, "text", 'c');
}

KERNEL assertion() {
  assert(threadIdx.x != 5);
}
KERNEL trap() {
  __trap();
}
