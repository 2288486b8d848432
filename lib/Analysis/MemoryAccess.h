// What an op does to memory.

#ifndef OMP_SIMT_LIB_ANALYSIS_MEMORYACCESS_H
#define OMP_SIMT_LIB_ANALYSIS_MEMORYACCESS_H

#include "Analysis/Calls.h"

namespace mlir::omp_simt {

struct MemoryAccess {
  /// Null if the op may reach any memory.
  Value address;
  bool writes = false;
};

/// The accesses of `op` itself, not of ops nested in it. An op that orders
/// memory between threads counts as a write to all of it; barriers and markers
/// count as nothing.
SmallVector<MemoryAccess, 2> getMemoryAccesses(Operation *op,
                                               const Calls &calls);

/// Whether `op` is a fence, or an access that acquires or releases.
bool ordersMemory(Operation *op);
/// The functions that have such an op, and their callers.
FunctionSet findSynchronizing(const Calls &calls);
bool isAtomicOrVolatile(Operation *op);

/// The pointer that `address` is an offset from.
Value getBaseAddress(Value address);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_ANALYSIS_MEMORYACCESS_H
