// Finds the kernel of a target region on one of OpenMP's devices.

#include "Registry.h"

#include "omp-simt/Runtime/StatusMacros.h"

#include "absl/strings/str_cat.h"

#include <algorithm>
#include <string_view>

using namespace omp_simt;

Registry &Registry::get() {
  static Registry &registry = *new Registry;
  return registry;
}

void Registry::add(const ProgramTable &program) {
  std::unordered_map<std::string_view, const KernelRecord *> records;
  for (const KernelRecord &record :
       std::span(program.kernels, program.kernelCount))
    records[record.name] = &record;

  std::lock_guard lock(mutex);
  programs.push_back(&program);
  for (const OffloadEntry &entry :
       std::span(program.entriesBegin, program.entriesEnd))
    if (auto found = records.find(entry.name); found != records.end())
      regions[entry.address] = {&program, found->second, {}};
}

Registry::Region *Registry::find(const void *address) {
  std::lock_guard lock(mutex);
  auto found = regions.find(address);
  return found == regions.end() ? nullptr : &found->second;
}

/// A cubin runs on the later GPUs of its own major version.
static const ImageRecord *findImage(const ProgramTable &program,
                                    uint32_t architecture) {
  for (const ImageRecord &image : std::span(program.images, program.imageCount))
    if (image.architecture / 10 == architecture / 10 &&
        image.architecture <= architecture)
      return &image;
  return nullptr;
}

bool Registry::hasImageFor(uint32_t architecture) const {
  return std::ranges::any_of(programs, [&](const ProgramTable *program) {
    return findImage(*program, architecture) != nullptr;
  });
}

/// OpenMP numbers only the GPUs that the program has code for.
absl::StatusOr<const Device *> Registry::openDevice(int number) {
  std::unique_ptr<Device> &device = devices[number];
  if (device)
    return device.get();
  OMP_SIMT_ASSIGN_OR_RETURN(driver, Driver::load());
  OMP_SIMT_ASSIGN_OR_RETURN(architectures, listArchitectures(*driver));
  int usable = 0;
  for (size_t ordinal = 0; ordinal < architectures.size(); ++ordinal) {
    if (!hasImageFor(architectures[ordinal]) || usable++ != number)
      continue;
    OMP_SIMT_ASSIGN_OR_RETURN(opened, Device::open(*driver, ordinal));
    device = std::move(opened);
    return device.get();
  }
  return absl::NotFoundError(absl::StrCat("there is no device ", number));
}

absl::StatusOr<const LoadedKernel *> Registry::load(Region &region,
                                                    int deviceNumber) {
  std::lock_guard lock(mutex);
  LoadedKernel &loaded = region.byDevice[deviceNumber];
  if (loaded.kernel)
    return &loaded;
  OMP_SIMT_ASSIGN_OR_RETURN(device, openDevice(deviceNumber));
  std::unique_ptr<Module> &module = modules[{region.program, deviceNumber}];
  if (!module) {
    uint32_t architecture = device->properties().architecture;
    const ImageRecord *image = findImage(*region.program, architecture);
    if (!image)
      return absl::NotFoundError(absl::StrCat(
          "it was not built with --offload-arch=sm_", architecture));
    OMP_SIMT_ASSIGN_OR_RETURN(
        copy, Module::load(*device, std::string(image->cubin, image->bytes)));
    module = std::move(copy);
  }
  OMP_SIMT_ASSIGN_OR_RETURN(kernel, module->kernel(region.record->name));
  loaded = {device, std::move(kernel)};
  return &loaded;
}

std::string Registry::explainNoDevice() {
  std::lock_guard lock(mutex);
  if (absl::StatusOr<const Driver *> driver = Driver::load(); driver.ok())
    if (auto found = listArchitectures(**driver); found.ok() && !found->empty())
      return hasImageFor(found->front())
                 ? "libomptarget could not use the GPU"
                 : absl::StrCat("the GPU needs a build with --offload-arch=sm_",
                                found->front());
  return "no GPU was found";
}
