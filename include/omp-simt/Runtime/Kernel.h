// Loading compiled modules and launching their kernels.

#ifndef OMP_SIMT_RUNTIME_KERNEL_H
#define OMP_SIMT_RUNTIME_KERNEL_H

#include "omp-simt/Runtime/Device.h"
#include "omp-simt/Runtime/LaunchShape.h"
#include "omp-simt/Runtime/MemoryNeeds.h"

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace omp_simt {

class Module;

/// Thread-safe. It must not outlive its module.
class Kernel {
public:
  const std::string &name() const { return symbol; }
  const LaunchInfo &info() const { return launchInfo; }
  uint32_t registers() const { return registerCount; }
  uint32_t localBytes() const { return localSize; }
  /// The bytes of each declared parameter. A memref is several: two pointers,
  /// the offset, the sizes and the strides.
  std::span<const size_t> parameterSizes() const { return parameters; }

  std::span<const NeedsNode> needs() const { return formula; }
  /// `request`, less what does not hold for the kernel as it was compiled.
  /// `bounds` are those of its `needs`.
  LaunchRequest adjust(LaunchRequest request, const NeedsBounds &bounds) const;

  /// The shape that `launch` would choose, for an adjusted request.
  absl::StatusOr<LaunchShape> shape(const LaunchRequest &request) const;

  /// Lets launches have that much, beyond 48 KiB with the static part.
  absl::Status allowDynamicShared(uint32_t bytes) const;

  /// Starts the kernel without waiting for it. `arguments` has the address of
  /// each declared parameter's value.
  absl::StatusOr<LaunchShape> launch(std::span<void *const> arguments,
                                     const LaunchRequest &request = {},
                                     StreamHandle stream = nullptr) const;

private:
  friend class Module;
  Kernel(const Device &device, std::string name)
      : device(device), symbol(std::move(name)) {}
  absl::Status readFrom(const Module &module);
  absl::Status readLaunchInfo(const Module &module);
  absl::Status readParameters();
  absl::StatusOr<uint32_t> residentBlocks(uint32_t blockSize) const;

  const Device &device;
  std::string symbol;
  FunctionHandle function = nullptr;
  LaunchInfo launchInfo;
  std::vector<size_t> parameters;
  std::vector<NeedsNode> formula;
  uint32_t registerCount = 0;
  uint32_t localSize = 0;
  uint32_t maxBlockSize = 0;
  /// By the number of warps in a block, less one; zero until asked for.
  mutable std::atomic<uint32_t> residency[kMaxBlockSize / kWarpSize] = {};
};

/// It must not outlive its device.
class Module {
public:
  /// `image` is PTX text or a cubin.
  static absl::StatusOr<std::unique_ptr<Module>> load(const Device &device,
                                                      const std::string &image);
  Module(const Module &) = delete;
  ~Module();

  absl::StatusOr<std::unique_ptr<Kernel>> kernel(const std::string &name) const;
  /// The contents of a global variable.
  absl::StatusOr<std::string> read(const std::string &name) const;
  ModuleHandle nativeHandle() const { return handle; }

private:
  Module(const Device &device, ModuleHandle handle)
      : device(device), handle(handle) {}

  const Device &device;
  ModuleHandle handle;
};

} // namespace omp_simt

#endif // OMP_SIMT_RUNTIME_KERNEL_H
