// The shared memory of a kernel.

#ifndef OMP_SIMT_TRANSFORMS_SHAREDMEMORY_H
#define OMP_SIMT_TRANSFORMS_SHAREDMEMORY_H

#include "omp-simt/Analysis/Scopes.h"
#include "omp-simt/Transforms/OpenMP/Team.h"

namespace mlir::omp_simt {

/// What a block can declare statically, on every architecture.
inline constexpr uint64_t kMaxSharedBytes = 48 * 1024;

/// The size of the shared globals that `kernel` and its callees use.
uint64_t getSharedBytes(Function kernel, const Calls &calls,
                        ModuleContext &context);

/// Moves the fixed-size stack allocations of the teams and threads of `kernel`
/// to shared memory, smallest first, while they fit.
void moveFramesToSharedMemory(Function kernel, const Scopes &scopes,
                              const Calls &calls, ModuleContext &context,
                              bool remarks);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_SHAREDMEMORY_H
