// Finds the kernel of a target region on one of OpenMP's devices. libomptarget
// calls back when it loads an image, so it is never called under the lock.

#include "Registry.h"

#include "DriverAlias.h"

#include "omp-simt/OffloadRuntime/DeviceNumbers.h"
#include "omp-simt/Runtime/StatusMacros.h"

#include "absl/strings/str_cat.h"

#include <algorithm>
#include <cstdio>
#include <string_view>

using namespace omp_simt;
using namespace omp_simt::omptarget;

static constexpr int kErrorInvalidImage = 200;

Registry::Registry()
    : hasAlias(installDriverAlias([](ModuleHandle *module, const char *image) {
        return get().loadForLibomptarget(module, image);
      })) {}

Registry &Registry::get() {
  static Registry &registry = *new Registry;
  return registry;
}

absl::Status Registry::findGPUs() {
  if (driver)
    return absl::OkStatus();
  OMP_SIMT_ASSIGN_OR_RETURN(loaded, Driver::load());
  OMP_SIMT_ASSIGN_OR_RETURN(found, listArchitectures(*loaded));
  driver = loaded;
  architectures = std::move(found);
  return absl::OkStatus();
}

static void **getLinkPointer(const OffloadEntry &entry) {
  return entry.bytes && (entry.versionKindAndFlags & kEntryIsLink)
             ? static_cast<void **>(const_cast<void *>(entry.address))
             : nullptr;
}

void Registry::add(const ProgramTable &table) {
  std::unordered_map<std::string_view, const KernelRecord *> records;
  for (const KernelRecord &record : std::span(table.kernels, table.kernelCount))
    records[record.name] = &record;

  std::unique_lock lock(mutex);
  // `explainNoDevice` gives the reason.
  if (!offloadPolicyIs("disabled"))
    findGPUs().IgnoreError();
  Program *program = &programs.emplace_front(table, architectures, hasAlias);
  byTable[&table] = program;
  for (const OffloadEntry &entry :
       std::span(table.entriesBegin, table.entriesEnd))
    if (auto found = records.find(entry.name); found != records.end()) {
      regions[entry.address] = {program, found->second, {}};
    } else if (void **pointer = getLinkPointer(entry)) {
      linkPointers[*pointer] = pointer;
      variables.emplace(*pointer, program);
    } else {
      variables.emplace(entry.address, program);
    }
  lock.unlock();
  if (table.version > 1)
    __tgt_register_lib(program->getDescriptor());
}

void Registry::remove(const ProgramTable &table) {
  std::unique_lock lock(mutex);
  Program *program = byTable[&table];
  for (const OffloadEntry &entry :
       std::span(table.entriesBegin, table.entriesEnd))
    if (void **pointer = getLinkPointer(entry))
      linkPointers.erase(*pointer);
  std::erase_if(variables, [&](auto entry) { return entry.second == program; });
  lock.unlock();
  __tgt_unregister_lib(program->getDescriptor());
}

Registry::Region *Registry::find(const void *address) {
  std::lock_guard lock(mutex);
  auto found = regions.find(address);
  return found == regions.end() ? nullptr : &found->second;
}

void **Registry::findLinkPointer(const void *variable) {
  std::lock_guard lock(mutex);
  auto found = linkPointers.find(variable);
  return found == linkPointers.end() ? nullptr : found->second;
}

bool Registry::isForeign(const void *variable, const Program *program) {
  std::lock_guard lock(mutex);
  auto [first, last] = variables.equal_range(variable);
  return first != last && std::none_of(first, last, [&](auto entry) {
           return entry.second == program;
         });
}

absl::StatusOr<GPU *> Registry::open(int ordinal) {
  GPU &gpu = gpus[ordinal];
  if (!gpu.device) {
    OMP_SIMT_ASSIGN_OR_RETURN(device, Device::open(*driver, ordinal));
    gpu.device = std::move(device);
  }
  return &gpu;
}

std::optional<int> Registry::loadForLibomptarget(ModuleHandle *module,
                                                 const char *image) {
  std::lock_guard lock(mutex);
  for (Program &program : programs) {
    int ordinal = 0;
    if (!program.owns(image) || driver->cuCtxGetDevice(&ordinal) != 0)
      continue;
    absl::StatusOr<GPU *> gpu = open(ordinal);
    if (gpu.ok() && program.isLoadedOn(*(*gpu)->device))
      continue;
    absl::StatusOr<LoadedModule> loaded =
        gpu.ok() ? program.load(*(*gpu)->device) : gpu.status();
    if (!loaded.ok()) {
      std::fprintf(stderr, "omp-simt: error: cannot load the kernels: %s\n",
                   std::string(loaded.status().message()).c_str());
      return kErrorInvalidImage;
    }
    *module = loaded->module->nativeHandle();
    return 0;
  }
  return std::nullopt;
}

/// libomptarget numbers GPUs in the order in which it finds images for them,
/// and cuts their UUIDs short. Its memory tells which is which.
static std::optional<int> findOrdinal(const Driver &driver, int deviceNumber) {
  void *probe = omp_target_alloc(1, deviceNumber);
  std::optional<int> ordinal =
      findOwner(driver, reinterpret_cast<DevicePointer>(probe));
  omp_target_free(probe, deviceNumber);
  return ordinal;
}

/// Only a module that asks for the numbers has the variable.
static absl::Status tellNumbers(const Device &device, const Module &module,
                                DeviceNumbers numbers, bool isOnlyCopy) {
  Device::Scope scope(device);
  OMP_SIMT_RETURN_IF_ERROR(scope.status());
  DevicePointer address = 0;
  size_t bytes = 0;
  if (device.driver().cuModuleGetGlobal(&address, &bytes, module.nativeHandle(),
                                        kDeviceNumbersSymbol) != 0)
    return absl::OkStatus();
  if (!isOnlyCopy)
    return absl::FailedPreconditionError(
        "kernels cannot ask for device numbers in a process that opened "
        "libcuda.so before it loaded them");
  return device.copyToDevice(address, &numbers, sizeof(numbers));
}

static bool fill(const OffloadEntry &entry, const void *value, int device) {
  return omp_target_memcpy(omp_get_mapped_ptr(entry.address, device), value,
                           entry.bytes, 0, 0, device,
                           omp_get_num_devices()) == 0;
}

static absl::Status resolveImports(const BinaryDescriptor &program,
                                   int device) {
  for (const OffloadEntry &entry :
       std::span(program.entriesBegin, program.entriesEnd)) {
    std::string_view name = entry.name, suffix = kImportSuffix;
    if ((name == kHostTypesSymbol || name.ends_with(kHostFunctionSuffix)) &&
        !fill(entry, entry.address, device))
      return absl::InternalError("cannot copy the host's addresses");
    if (!name.ends_with(suffix))
      continue;
    name.remove_suffix(suffix.size());
    void *variable =
        omp_get_mapped_ptr(*static_cast<void *const *>(entry.address), device);
    if (!variable || !fill(entry, static_cast<void *>(&variable), device))
      return absl::NotFoundError(
          absl::StrCat("the device has no copy of a shared library's '",
                       std::string(name), "'; mark it 'declare target'"));
  }
  return absl::OkStatus();
}

absl::StatusOr<const LoadedKernel *> Registry::load(Region &region,
                                                    int deviceNumber) {
  std::unique_lock lock(mutex);
  LoadedKernel &loaded = region.byDevice[deviceNumber];
  if (loaded.kernel)
    return &loaded;
  OMP_SIMT_RETURN_IF_ERROR(findGPUs());
  lock.unlock();
  std::optional<int> ordinal = findOrdinal(*driver, deviceNumber);
  DeviceNumbers numbers{deviceNumber, omp_get_num_devices()};
  if (ordinal)
    OMP_SIMT_RETURN_IF_ERROR(
        resolveImports(*region.program->getDescriptor(), deviceNumber));
  lock.lock();
  if (loaded.kernel)
    return &loaded;
  if (!ordinal)
    return absl::NotFoundError(
        absl::StrCat("device ", deviceNumber,
                     " is not an NVIDIA GPU, or has no memory left"));

  OMP_SIMT_ASSIGN_OR_RETURN(gpu, open(*ordinal));
  OMP_SIMT_ASSIGN_OR_RETURN(image, region.program->load(*gpu->device));
  OMP_SIMT_RETURN_IF_ERROR(
      tellNumbers(*gpu->device, *image.module, numbers, hasAlias));
  OMP_SIMT_ASSIGN_OR_RETURN(kernel, image.module->kernel(region.record->name));
  loaded = {image, gpu, std::move(kernel)};
  return &loaded;
}

absl::Status Registry::explainNoDevice() {
  std::lock_guard lock(mutex);
  OMP_SIMT_RETURN_IF_ERROR(findGPUs());
  for (uint32_t architecture : architectures)
    for (const Program &program : programs)
      if (program.runsOn(architecture))
        return absl::UnavailableError("libomptarget could not use the GPU");
  if (architectures.empty())
    return absl::UnavailableError("the CUDA driver has no GPU");
  uint32_t architecture = architectures.front();
  return absl::UnavailableError(
      architecture < 75
          ? absl::StrCat("the GPU is sm_", architecture, ", older than sm_75")
          : absl::StrCat("the GPU needs a build with --offload-arch=sm_",
                         architecture));
}
