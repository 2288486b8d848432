// Merges the end of a parallel region's last loop with the end of the region.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_PARALLELREDUCTIONS_H
#define OMP_SIMT_TRANSFORMS_OPENMP_PARALLELREDUCTIONS_H

#include "omp-simt/Analysis/Calls.h"

namespace mlir::omp_simt {

/// A worksharing loop that ends its parallel region needs no barrier, and its
/// reductions can be the region's. Their variables are then written by the
/// team's sequential code alone, and stay in registers.
void moveLoopReductionsToParallel(Function function);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_PARALLELREDUCTIONS_H
