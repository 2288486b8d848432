// Converged kernels on which simulator_speed.py times the simulator. Each runs
// in 64 blocks of 256 threads, on three arrays of `kSize` zeros.

#define KERNEL(name)                                                           \
  extern "C" __attribute__((global)) void name(float *a, float *b, float *c)

constexpr int kThreads = 64 * 256;
constexpr int kSize = 1 << 21;

__attribute__((device)) static int thread() {
  return __nvvm_read_ptx_sreg_ctaid_x() * 256 + __nvvm_read_ptx_sreg_tid_x();
}

KERNEL(arithmetic) {
  unsigned state = thread();
  float sum = 0;
  for (int i = 0; i < 1000; ++i) {
    state = state * 1664525 + 1013904223;
    sum = sum * 0.5F + float((state ^ state >> 15) & 255);
  }
  a[thread()] = sum;
}

KERNEL(triad) {
  for (int i = thread(); i < kSize; i += kThreads)
    a[i] = b[i] + 3 * c[i];
}

// A warp per row, with a gather and a shuffle reduction.
KERNEL(spmv) {
  for (int row = thread() / 32; row < kSize / 128; row += kThreads / 32) {
    float sum = 0;
    for (int i = row * 128 + thread() % 32; i < (row + 1) * 128; i += 32)
      sum += b[i] * c[i * 37 % 16384];
    for (int distance = 16; distance > 0; distance /= 2)
      sum += __nvvm_shfl_sync_bfly_f32(~0U, sum, distance, 31);
    if (thread() % 32 == 0)
      a[row] = sum;
  }
}

// Tiles in shared memory, between block barriers.
KERNEL(matmul) {
  __attribute__((shared)) float left[16][16], right[16][16];
  int x = thread() % 16, y = thread() / 16 % 16, block = thread() / 256;
  float sum = 0;
  for (int k = 0; k < 512; k += 16) {
    left[y][x] = b[(block / 8 * 16 + y) * 512 + k + x];
    right[y][x] = c[(k + y) * 128 + block % 8 * 16 + x];
    __syncthreads();
    for (int i = 0; i < 16; ++i)
      sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  a[thread()] = sum;
}
