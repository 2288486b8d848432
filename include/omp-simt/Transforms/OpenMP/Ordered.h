// `ordered` regions, for lanes and for threads.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_ORDERED_H
#define OMP_SIMT_TRANSFORMS_OPENMP_ORDERED_H

#include "omp-simt/Transforms/OpenMP/Scan.h"

namespace mlir::omp_simt {

/// Emits whatever lets `body` run when it is this iteration's turn.
using TakeTurn = function_ref<void(Emitter &, function_ref<void()> body)>;

/// At the start of an iteration: makes the `ordered` regions in the body of
/// `loop` take their turn. An iteration that meets none passes the turn on.
void lowerOrderedRegions(Emitter &emit, omp::LoopNestOp loop,
                         TakeTurn takeTurn);

void takeTurnOfLane(Emitter &emit, Round round, function_ref<void()> body);

/// `next` is the address of the 64-bit number of the iteration whose turn it
/// is.
void takeTurnOfThread(Emitter &emit, Value next, Value iteration,
                      function_ref<void()> body);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_ORDERED_H
