// A stand-in for the CUDA driver that times kernel launches and
// device-to-device copies with events, so that all builds are measured alike.
// It depends on the real driver, where callers find every other function.

#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

static void check(CUresult result) {
  if (result == CUDA_SUCCESS)
    return;
  std::fprintf(stderr, "timer: CUDA error %d\n", result);
  std::_Exit(1);
}

/// Prints the milliseconds that the work of `enqueue` takes on the device.
template <typename Enqueue>
static CUresult timed(CUstream stream, Enqueue enqueue) {
  CUevent start, stop;
  check(cuEventCreate(&start, CU_EVENT_DEFAULT));
  check(cuEventCreate(&stop, CU_EVENT_DEFAULT));
  // Hold the stream until all three are queued, or the host's share of the
  // launch would fall between the events.
  check(cuLaunchHostFunc(stream, [](void *) { usleep(200); }, nullptr));
  check(cuEventRecord(start, stream));
  check(enqueue());
  check(cuEventRecord(stop, stream));
  check(cuEventSynchronize(stop));
  float milliseconds = 0;
  check(cuEventElapsedTime(&milliseconds, start, stop));
  std::printf("milliseconds %.6f\n", milliseconds);
  check(cuEventDestroy(start));
  return cuEventDestroy(stop);
}

template <typename Function> static Function *findInDriver(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY,
                        unsigned gridDimZ, unsigned blockDimX,
                        unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream,
                        void **kernelParams, void **extra) {
  static auto *launch = findInDriver<decltype(cuLaunchKernel)>(__func__);
  return timed(hStream, [&] {
    return launch(f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY,
                  blockDimZ, sharedMemBytes, hStream, kernelParams, extra);
  });
}

CUresult cuMemcpyDtoD(CUdeviceptr dstDevice, CUdeviceptr srcDevice,
                      size_t byteCount) {
  static auto *copy = findInDriver<decltype(cuMemcpyDtoD)>(__func__);
  return timed(nullptr, [&] { return copy(dstDevice, srcDevice, byteCount); });
}
