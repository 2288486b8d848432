// Splits small aggregate variables into scalars.

#ifndef OMP_SIMT_LIB_TRANSFORMS_SPLITAGGREGATES_H
#define OMP_SIMT_LIB_TRANSFORMS_SPLITAGGREGATES_H

#include "Analysis/PointerUses.h"

namespace mlir::omp_simt {

inline constexpr uint64_t kMaxSplitBytes = 512;

/// Replaces `variable` by one variable per scalar in it, if every access is to
/// whole scalars at known offsets. Unlike MLIR's SROA it takes apart loads,
/// stores and copies of a whole aggregate, which is how array descriptors
/// move. Returns whether it did.
bool splitAggregate(LLVM::AllocaOp variable, const PointerUses &uses,
                    const DataLayout &layout);

/// Erases `pointer` and the addresses derived from it, which nothing accesses.
void eraseAddress(Operation *pointer);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_SPLITAGGREGATES_H
