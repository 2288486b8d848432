// The part of the CUDA Driver API that the launcher uses, loaded at run time so
// that building needs no CUDA and the simulator can stand in for a GPU.

#ifndef OMP_SIMT_RUNTIME_DRIVER_H
#define OMP_SIMT_RUNTIME_DRIVER_H

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#include <cstddef>
#include <cstdint>
#include <string>

namespace omp_simt {

/// The driver's handles, with the representation of their `CU...` namesakes.
using DevicePointer = uint64_t;
using ContextHandle = struct CUctx_st *;
using ModuleHandle = struct CUmod_st *;
using FunctionHandle = struct CUfunc_st *;
using StreamHandle = struct CUstream_st *;
using EventHandle = struct CUevent_st *;

/// X(name, version suffix of the symbol, parameters...)
#define OMP_SIMT_DRIVER_FUNCTIONS(X)                                           \
  X(cuGetErrorName, "", int, const char **)                                    \
  X(cuGetErrorString, "", int, const char **)                                  \
  X(cuInit, "", unsigned)                                                      \
  X(cuDriverGetVersion, "", int *)                                             \
  X(cuDeviceGetCount, "", int *)                                               \
  X(cuDeviceGet, "", int *, int)                                               \
  X(cuDeviceGetName, "", char *, int, int)                                     \
  X(cuDeviceGetAttribute, "", int *, int, int)                                 \
  X(cuDeviceTotalMem, "_v2", size_t *, int)                                    \
  X(cuDevicePrimaryCtxRetain, "", ContextHandle *, int)                        \
  X(cuDevicePrimaryCtxRelease, "_v2", int)                                     \
  X(cuCtxGetCurrent, "", ContextHandle *)                                      \
  X(cuCtxSetCurrent, "", ContextHandle)                                        \
  X(cuCtxGetDevice, "", int *)                                                 \
  X(cuCtxGetLimit, "", size_t *, int)                                          \
  X(cuCtxSetLimit, "", int, size_t)                                            \
  X(cuModuleLoadDataEx, "", ModuleHandle *, const void *, unsigned, int *,     \
    void **)                                                                   \
  X(cuModuleUnload, "", ModuleHandle)                                          \
  X(cuModuleGetFunction, "", FunctionHandle *, ModuleHandle, const char *)     \
  X(cuModuleGetGlobal, "_v2", DevicePointer *, size_t *, ModuleHandle,         \
    const char *)                                                              \
  X(cuFuncGetAttribute, "", int *, int, FunctionHandle)                        \
  X(cuFuncSetAttribute, "", FunctionHandle, int, int)                          \
  X(cuFuncGetParamInfo, "", FunctionHandle, size_t, size_t *, size_t *)        \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int *, FunctionHandle,    \
    int, size_t)                                                               \
  X(cuLaunchKernel, "", FunctionHandle, unsigned, unsigned, unsigned,          \
    unsigned, unsigned, unsigned, unsigned, StreamHandle, void **, void **)    \
  X(cuMemAlloc, "_v2", DevicePointer *, size_t)                                \
  X(cuMemFree, "_v2", DevicePointer)                                           \
  X(cuMemcpyHtoD, "_v2", DevicePointer, const void *, size_t)                  \
  X(cuMemcpyDtoH, "_v2", void *, DevicePointer, size_t)                        \
  X(cuMemsetD8, "_v2", DevicePointer, unsigned char, size_t)                   \
  X(cuPointerGetAttribute, "", void *, int, DevicePointer)                     \
  X(cuStreamCreate, "", StreamHandle *, unsigned)                              \
  X(cuStreamDestroy, "_v2", StreamHandle)                                      \
  X(cuStreamSynchronize, "", StreamHandle)                                     \
  X(cuStreamWaitEvent, "", StreamHandle, EventHandle, unsigned)                \
  X(cuEventCreate, "", EventHandle *, unsigned)                                \
  X(cuEventDestroy, "_v2", EventHandle)                                        \
  X(cuEventRecord, "", EventHandle, StreamHandle)                              \
  X(cuEventQuery, "", EventHandle)                                             \
  X(cuEventSynchronize, "", EventHandle)                                       \
  X(cuEventElapsedTime, "", float *, EventHandle, EventHandle)

/// An initialized driver. It is never unloaded.
class Driver {
public:
  static constexpr const char *kDefaultLibrary = "libcuda.so.1";

  /// `library` is a name or a path, as for `dlopen`. The status is
  /// `Unavailable`, with the cause, if it cannot be used or has no device.
  static absl::StatusOr<const Driver *>
  load(const std::string &library = kDefaultLibrary);

  /// Whether `load` failed for want of a driver or a GPU, and not because the
  /// installation needs repair.
  static bool meansNoGPU(const absl::Status &status);

  /// The latest CUDA that it supports: 12040 for 12.4.
  int version() const { return cudaVersion; }
  /// Says that it is older than `needed`.
  std::string explainAge(int needed) const;

  /// Turns a `CUresult` into a status that names it and the call.
  absl::Status check(int result, const char *call) const {
    return result == 0 ? absl::OkStatus() : describe(result, call);
  }

#define OMP_SIMT_DECLARE(name, suffix, ...) int (*name)(__VA_ARGS__) = nullptr;
  OMP_SIMT_DRIVER_FUNCTIONS(OMP_SIMT_DECLARE)
#undef OMP_SIMT_DECLARE

private:
  Driver() = default;
  absl::Status describe(int result, const char *call) const;

  int cudaVersion = 0;
};

/// Calls a driver function, and gives its result as an `absl::Status`.
#define OMP_SIMT_CALL(driver, name, ...)                                       \
  (driver).check((driver).name(__VA_ARGS__), #name)

} // namespace omp_simt

#endif // OMP_SIMT_RUNTIME_DRIVER_H
