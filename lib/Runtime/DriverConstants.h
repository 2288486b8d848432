// The values of the CUDA Driver API's enumerators that the launcher uses.

#ifndef OMP_SIMT_LIB_RUNTIME_DRIVERCONSTANTS_H
#define OMP_SIMT_LIB_RUNTIME_DRIVERCONSTANTS_H

#include <cstdint>

namespace omp_simt::cu {

inline constexpr int kErrorInvalidValue = 1;
inline constexpr int kErrorOutOfMemory = 2;
inline constexpr int kErrorStubLibrary = 34;
inline constexpr int kErrorInsufficientDriver = 35;
inline constexpr int kErrorNeedsNewerDriver = 36;
inline constexpr int kErrorNoDevice = 100;
inline constexpr int kErrorNoJitCompiler = 221;
inline constexpr int kErrorPtxVersion = 222;
inline constexpr int kErrorNotFound = 500;
inline constexpr int kErrorNotReady = 600;
inline constexpr int kErrorSystemNotReady = 802;
inline constexpr int kErrorDriverMismatch = 803;
inline constexpr int kErrorCompatUnsupported = 804;

inline constexpr int kDeviceMultiprocessors = 16;
inline constexpr int kDeviceThreadsPerMultiprocessor = 39;
inline constexpr int kDeviceCapabilityMajor = 75;
inline constexpr int kDeviceCapabilityMinor = 76;

inline constexpr int kFunctionMaxBlockSize = 0;
inline constexpr int kFunctionLocalBytes = 3;
inline constexpr int kFunctionRegisters = 4;
inline constexpr int kFunctionMaxDynamicSharedBytes = 8;

inline constexpr int kJitErrorLog = 5;
inline constexpr int kJitErrorLogBytes = 6;

inline constexpr int kPointerMemoryType = 2;
inline constexpr int kPointerIsManaged = 8;
inline constexpr int kPointerOrdinal = 9;
inline constexpr unsigned kMemoryTypeDevice = 2;

inline constexpr int kLimitStackSize = 0;
inline constexpr int kLimitHeapSize = 2;
inline constexpr unsigned kEventDisableTiming = 2;
inline constexpr uintptr_t kStreamPerThread = 2;

} // namespace omp_simt::cu

#endif // OMP_SIMT_LIB_RUNTIME_DRIVERCONSTANTS_H
