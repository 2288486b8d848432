// Fills the driver's symbol table, and names its errors.

#include "omp-simt/Runtime/Driver.h"

#include "DriverConstants.h"

#include "absl/strings/str_cat.h"

#include <dlfcn.h>
#include <map>
#include <mutex>

using namespace omp_simt;

absl::StatusOr<const Driver *> Driver::load(const std::string &library) {
  static std::mutex mutex;
  // Never destroyed: buffers are freed from other static destructors.
  static auto &drivers = *new std::map<std::string, Driver>;
  std::lock_guard lock(mutex);
  if (auto known = drivers.find(library); known != drivers.end())
    return &known->second;

  void *handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return absl::UnavailableError(
        absl::StrCat("cannot load the CUDA driver: ", dlerror()));

  Driver driver;
#define OMP_SIMT_RESOLVE(name, suffix, ...)                                    \
  driver.name =                                                                \
      reinterpret_cast<decltype(driver.name)>(dlsym(handle, #name suffix));    \
  if (!driver.name)                                                            \
    return absl::UnavailableError(absl::StrCat(                                \
        library, " lacks " #name suffix ": a CUDA 13 driver is needed"));
  OMP_SIMT_DRIVER_FUNCTIONS(OMP_SIMT_RESOLVE)
#undef OMP_SIMT_RESOLVE

  if (absl::Status status = OMP_SIMT_CALL(driver, cuInit, 0); !status.ok())
    return absl::UnavailableError(status.message());
  return &drivers.emplace(library, driver).first->second;
}

absl::Status Driver::describe(int result, const char *call) const {
  const char *name = nullptr;
  const char *meaning = nullptr;
  std::string message = absl::StrCat(call, " failed: ");
  if (cuGetErrorName(result, &name) == 0 &&
      cuGetErrorString(result, &meaning) == 0)
    absl::StrAppend(&message, name, " (", meaning, ")");
  else
    absl::StrAppend(&message, "error ", result);

  switch (result) {
  case cu::kErrorInvalidValue:
    return absl::InvalidArgumentError(message);
  case cu::kErrorOutOfMemory:
    return absl::ResourceExhaustedError(message);
  case cu::kErrorNotFound:
    return absl::NotFoundError(message);
  default:
    return absl::InternalError(message);
  }
}
