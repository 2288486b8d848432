// Variables that simd loops use for scratch without a `private` clause.

#ifndef OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_TEMPORARIES_H
#define OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_TEMPORARIES_H

#include "Analysis/Aliases.h"
#include "omp-simt/Dialect/SimtOps.h"

namespace mlir::omp_simt {

/// Whether `object` is a variable that all the lanes of `loop` see.
bool isOuterVariable(const MemoryObject &object, ForOp loop);

/// The outer variables that `loops` write, and that will be in each lane's
/// registers since no read can see another iteration's value.
DenseSet<Value> findTemporaries(Function function, ArrayRef<ForOp> loops,
                                const Aliases &aliases);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_TEMPORARIES_H
