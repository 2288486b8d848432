// libomptarget keeps the value that a host pointer had when it was attached,
// and puts it back at each `from` of its block, even if the host has changed
// it since and nothing is copied. Here it learns the new value first.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_ATTACHEDPOINTERS_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_ATTACHEDPOINTERS_H

#include "Libomptarget.h"

#include "omp-simt/OffloadRuntime/MapCalls.h"

#include "absl/functional/function_ref.h"

namespace omp_simt {

/// Calls `run`, which gives the entries of a C construct to libomptarget. The
/// two ends of `target data` count as `Enter` and `Exit`. Thread-safe.
void keepingAttachedPointers(MapConstruct construct, int device,
                             const omptarget::KernelArguments &entries,
                             absl::FunctionRef<void()> run);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_ATTACHEDPOINTERS_H
