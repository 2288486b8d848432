// What a driver links into a program for the library that launches its
// kernels.

#ifndef OMP_SIMT_OFFLOADRUNTIME_PROGRAMTABLE_H
#define OMP_SIMT_OFFLOADRUNTIME_PROGRAMTABLE_H

#include <cstdint>

namespace omp_simt {

/// A program of version 1 has only cubins, and registers them with libomptarget
/// itself.
inline constexpr uint64_t kProgramTableVersion = 2;

/// These take a `ProgramTable`. Each executable and shared library calls one at
/// its start and one at its end.
inline constexpr const char *kRegisterProgramSymbol = "ompSimtRegisterProgram";
inline constexpr const char *kUnregisterProgramSymbol =
    "ompSimtUnregisterProgram";
/// What host code calls in place of `__tgt_target_kernel`.
inline constexpr const char *kLaunchSymbol = "ompSimtTargetKernel";
/// And in place of `__kmpc_omp_target_task_alloc`.
inline constexpr const char *kTargetTaskSymbol = "ompSimtNewTargetTask";
/// Ends the name of an entry that points to a variable of another image. The
/// runtime points the device's copy to that variable's.
inline constexpr const char *kImportSuffix = "$import";
/// An entry that the runtime copies to the device: the host's address of each
/// derived type's description.
inline constexpr const char *kHostTypesSymbol = "ompSimtHostTypes";
/// Ends the name of another such entry: the address of an `indirect` function.
inline constexpr const char *kHostFunctionSuffix = "$host";
/// The kernels that the runtime launches on each device when a program starts
/// and ends, if it has them.
inline constexpr const char *kConstructorKernel = "ompSimtConstructGlobals";
inline constexpr const char *kDestructorKernel = "ompSimtDestroyGlobals";

struct ImageRecord {
  /// 90 for sm_90.
  uint64_t architecture;
  /// A cubin, or PTX text.
  const char *code;
  uint64_t bytes;
};

struct KernelRecord {
  enum Flag : uint32_t {
    /// The thread limit follows the mapped arguments.
    TakesThreadLimit = 1U << 0,
    /// It has `teams` without `thread_limit`, so `OMP_TEAMS_THREAD_LIMIT`
    /// holds.
    ObeysTeamsThreadLimit = 1U << 1,
    /// The first release sets only `flushUnit`.
    Prints = 1U << 2,
  };

  const char *name;
  /// `;file;procedure;line;column;;`, as OpenMP's runtimes read it.
  const char *location;
  /// Fortran's `flush`, if the kernel prints and the program has Fortran.
  void (*flushUnit)(int32_t);
  uint32_t flags;
  /// With that flag, the largest constant `num_threads`, or zero.
  uint32_t threads;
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
  /// The newest architecture comes first.
  const ImageRecord *images;
  uint64_t imageCount;
  const KernelRecord *kernels;
  uint64_t kernelCount;
  const OffloadEntry *entriesBegin;
  const OffloadEntry *entriesEnd;
};

} // namespace omp_simt

#endif // OMP_SIMT_OFFLOADRUNTIME_PROGRAMTABLE_H
