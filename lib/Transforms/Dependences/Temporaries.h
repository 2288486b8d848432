// Memory that the iterations of a simd loop reuse without a clause.

#ifndef OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_TEMPORARIES_H
#define OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_TEMPORARIES_H

#include "Analysis/Subscripts.h"
#include "omp-simt/Dialect/SimtOps.h"

namespace mlir::omp_simt {

/// `temporaries` are the variables from outside that `loops` write, and that
/// will be in each lane's registers since no read can see another iteration's
/// value.
using LoopVisitor =
    function_ref<void(ArrayRef<ForOp> loops, const Aliases &aliases,
                      const DenseSet<Value> &temporaries)>;

/// For each function, visits those of the loops that `select` gives whose lanes
/// run side by side, and keep no order of their own.
void forEachWithLaneLoops(const Calls &calls, const DataLayout &layout,
                          function_ref<SmallVector<ForOp>(Function)> select,
                          LoopVisitor visit);

/// Whether an iteration may wait for another, as for a lock or its turn.
bool mayWait(ForOp loop, const Calls &calls);

/// Whether each lane of `loop` has its own `object`.
bool isOwn(const MemoryObject &object, ForOp loop,
           const DenseSet<Value> &temporaries);

/// Names other memory whose same bytes the iterations write and read. That is a
/// race by the standard, but works with compilers that do not vectorize the
/// loop.
std::optional<std::string> findReuse(ForOp loop, Subscripts &subscripts,
                                     const DenseSet<Value> &temporaries);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_TEMPORARIES_H
