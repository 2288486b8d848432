// Finds the kernel of a target region on one of OpenMP's devices.

#ifndef OMP_SIMT_LIB_FLANGRUNTIME_REGISTRY_H
#define OMP_SIMT_LIB_FLANGRUNTIME_REGISTRY_H

#include "omp-simt/FlangRuntime/ProgramTable.h"
#include "omp-simt/Runtime/Kernel.h"

#include <map>
#include <mutex>
#include <unordered_map>

namespace omp_simt {

struct LoadedKernel {
  const Device *device = nullptr;
  std::unique_ptr<Kernel> kernel;
};

/// Thread-safe. libomptarget hides the modules that it loads, so the limits of
/// a kernel are read from a second copy, which is never launched.
class Registry {
public:
  struct Region {
    const ProgramTable *program = nullptr;
    const KernelRecord *record = nullptr;
    std::map<int, LoadedKernel> byDevice;
  };

  /// It is never destroyed: kernels may run while the program exits.
  static Registry &get();

  void add(const ProgramTable &program);
  /// The region that the host identifies by `address`, or null.
  Region *find(const void *address);
  absl::StatusOr<const LoadedKernel *> load(Region &region, int deviceNumber);

  /// Why libomptarget has found no device.
  std::string explainNoDevice();

private:
  absl::StatusOr<const Device *> openDevice(int number);
  bool hasImageFor(uint32_t architecture) const;

  std::mutex mutex;
  std::vector<const ProgramTable *> programs;
  std::unordered_map<const void *, Region> regions;
  std::map<int, std::unique_ptr<Device>> devices;
  std::map<std::pair<const ProgramTable *, int>, std::unique_ptr<Module>>
      modules;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_FLANGRUNTIME_REGISTRY_H
