// The binary interface of LLVM's offloading runtime, which installs no header
// for it.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_LIBOMPTARGET_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_LIBOMPTARGET_H

#include "omp-simt/OffloadRuntime/ProgramTable.h"

#include "absl/strings/match.h"

#include <cstdint>
#include <cstdlib>
#include <optional>

#define OMP_SIMT_EXPORT extern "C" [[gnu::visibility("default")]]

namespace omp_simt::omptarget {

inline constexpr int64_t kDefaultDevice = -1;
inline constexpr int64_t kMapIsPointerAndObject = 0x10;
inline constexpr int64_t kMapIsParameter = 0x20;
inline constexpr int64_t kMapIsReturned = 0x40;
inline constexpr int64_t kMapIsPrivate = 0x80;
inline constexpr int64_t kMapIsLiteral = 0x100;
inline constexpr int64_t kMapIsImplicit = 0x200;
/// The base and size are a pointer's or descriptor's; the pointer is an address
/// in its target. With `kMapIsPrivate` the kernel gets an attached copy.
inline constexpr int64_t kMapIsAttachment = 0x4000;
/// Above this is the position, from 1, of the entry that this one is part of.
inline constexpr int kMapMemberShift = 48;
/// In an `OffloadEntry`, whose address is then that of a pointer.
inline constexpr uint64_t kEntryIsLink = uint64_t{1} << 32;
inline constexpr uint64_t kLaunchIsNoWait = 1;

struct DeviceImage {
  const char *begin, *end;
  const OffloadEntry *entriesBegin, *entriesEnd;
};

struct BinaryDescriptor {
  int32_t imageCount;
  DeviceImage *images;
  const OffloadEntry *entriesBegin, *entriesEnd;
};

struct SourceLocation {
  int32_t unused[4];
  const char *text;
};

/// Version 3 of the arguments of a launch.
struct KernelArguments {
  uint32_t version;
  uint32_t count;
  void **bases;
  void **pointers;
  int64_t *sizes;
  int64_t *types;
  void **names;
  void **mappers;
  /// Zero if it is not known.
  uint64_t tripCount;
  uint64_t flags;
  uint32_t teams[3];
  uint32_t threadLimit[3];
  uint32_t dynamicSharedBytes;
};

using DataFunction = void(const SourceLocation *location, int64_t device,
                          int32_t count, void **bases, void **pointers,
                          int64_t *sizes, int64_t *types, void **names,
                          void **mappers);

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void __tgt_register_lib(BinaryDescriptor *descriptor);
void __tgt_unregister_lib(BinaryDescriptor *descriptor);
/// Waits for the kernel, unless the launch is `nowait`. Returns non-zero if the
/// host must run the region, and ends the program if the kernel fails.
int __tgt_target_kernel(const SourceLocation *location, int64_t device,
                        int32_t teams, int32_t threadLimit, const void *region,
                        KernelArguments *arguments);
DataFunction __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper,
    __tgt_target_data_update_mapper;
void *omp_get_mapped_ptr(const void *address, int device);
/// Like any use of a device, it loads the images.
void *omp_target_alloc(size_t bytes, int device);
void omp_target_free(void *address, int device);
int omp_target_memcpy(void *to, const void *from, size_t bytes, size_t toOffset,
                      size_t fromOffset, int toDevice, int fromDevice);
int omp_get_num_devices();
int omp_get_default_device();
int omp_get_max_teams();
int omp_get_teams_thread_limit();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// Nothing for the host's own number, and for one that libomptarget refuses.
inline std::optional<int> findDevice(int64_t device) {
  int64_t number = device == kDefaultDevice ? omp_get_default_device() : device;
  if (number < 0 || number >= omp_get_num_devices())
    return std::nullopt;
  return int(number);
}

inline bool offloadPolicyIs(const char *policy) {
  const char *setting = std::getenv("OMP_TARGET_OFFLOAD");
  return setting && absl::EqualsIgnoreCase(setting, policy);
}

} // namespace omp_simt::omptarget

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_LIBOMPTARGET_H
