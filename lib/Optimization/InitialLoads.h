// Finds the loads that only C's types keep apart from a kernel's stores.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_INITIALLOADS_H
#define OMP_SIMT_LIB_OPTIMIZATION_INITIALLOADS_H

#include "Analysis/Aliases.h"

namespace mlir::omp_simt {

/// Gives them `omp_simt.initial`. `synchronizing` are the functions that order
/// memory.
void markInitialLoads(Function kernel, const Aliases &aliases,
                      const FunctionSet &synchronizing);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_INITIALLOADS_H
