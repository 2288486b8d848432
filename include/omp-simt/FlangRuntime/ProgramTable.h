// What simt-flang links into a program for the library that launches its
// kernels. Every field is eight bytes wide.

#ifndef OMP_SIMT_FLANGRUNTIME_PROGRAMTABLE_H
#define OMP_SIMT_FLANGRUNTIME_PROGRAMTABLE_H

#include <cstdint>

namespace omp_simt {

inline constexpr uint64_t kProgramTableVersion = 1;

/// Takes a `ProgramTable`. Each executable and shared library calls it at
/// start.
inline constexpr const char *kRegisterProgramSymbol = "ompSimtRegisterProgram";
/// What host code calls in place of `__tgt_target_kernel`.
inline constexpr const char *kLaunchSymbol = "ompSimtTargetKernel";

struct ImageRecord {
  /// 90 for sm_90.
  uint64_t architecture;
  const char *cubin;
  uint64_t bytes;
};

struct KernelRecord {
  const char *name;
  /// `;file;procedure;line;column;;`, as OpenMP's runtimes read it.
  const char *location;
  /// Set if the kernel prints: Fortran's `flush`, which takes a unit.
  void (*flushUnit)(int32_t);
  /// Whether the thread limit follows the mapped arguments.
  uint64_t takesThreadLimit;
};

/// libomptarget's `__tgt_offload_entry`.
struct OffloadEntry {
  uint64_t reserved;
  uint64_t versionKindAndFlags;
  const void *address;
  const char *name;
  uint64_t bytes;
  uint64_t data;
  const void *auxiliaryAddress;
};

struct ProgramTable {
  uint64_t version;
  const ImageRecord *images;
  uint64_t imageCount;
  const KernelRecord *kernels;
  uint64_t kernelCount;
  const OffloadEntry *entriesBegin;
  const OffloadEntry *entriesEnd;
};

} // namespace omp_simt

#endif // OMP_SIMT_FLANGRUNTIME_PROGRAMTABLE_H
