// Device memory and launches through the driver API, which the simulator has.

#ifndef OMP_SIMT_BENCH_CUDA_DRIVER_H
#define OMP_SIMT_BENCH_CUDA_DRIVER_H

#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <source_location>

namespace omp_simt::bench {

inline void check(CUresult result,
                  std::source_location at = std::source_location::current()) {
  if (result == CUDA_SUCCESS)
    return;
  std::fprintf(stderr, "%s:%u: CUDA error %d\n", at.file_name(), at.line(),
               result);
  std::exit(1);
}

/// The first device, whose context is current from the first call on.
inline CUdevice device() {
  static CUdevice opened = [] {
    CUdevice first;
    CUcontext context;
    check(cuInit(0));
    check(cuDeviceGet(&first, 0));
    check(cuDevicePrimaryCtxRetain(&context, first));
    check(cuCtxSetCurrent(context));
    return first;
  }();
  return opened;
}

/// A device array. Its address is that of its pointer, as a launch needs.
class Buffer {
public:
  /// An input.
  template <typename T>
  Buffer(const T *host, size_t count) : Buffer(count * sizeof(T)) {
    check(cuMemcpyHtoD(address, host, bytes));
  }
  /// An output: copied back at the end of its life.
  template <typename T>
  Buffer(T *host, size_t count) : Buffer(static_cast<const T *>(host), count) {
    result = host;
  }
  explicit Buffer(size_t bytes) : bytes(bytes) {
    device();
    check(cuMemAlloc(&address, bytes));
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() {
    if (result)
      check(cuMemcpyDtoH(result, address, bytes));
    check(cuMemFree(address));
  }

  void fill(unsigned char byte) const {
    check(cuMemsetD8(address, byte, bytes));
  }
  void copyTo(const Buffer &other) const {
    check(cuMemcpyDtoD(other.address, address, bytes));
  }

private:
  CUdeviceptr address = 0;
  size_t bytes;
  void *result = nullptr;
};

} // namespace omp_simt::bench

#endif // OMP_SIMT_BENCH_CUDA_DRIVER_H
