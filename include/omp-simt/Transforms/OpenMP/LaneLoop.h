// The innermost part of every OpenMP loop: the one that runs its body.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_LANELOOP_H
#define OMP_SIMT_TRANSFORMS_OPENMP_LANELOOP_H

#include "omp-simt/Transforms/OpenMP/Linear.h"
#include "omp-simt/Transforms/OpenMP/Scan.h"
#include "omp-simt/Transforms/OpenMP/Schedules.h"

namespace mlir::omp_simt {

/// The iterations that reach one thread. Each entry of `shares`, outermost
/// first, deals them out in turn, so that neighbouring CUDA threads take
/// neighbouring iterations.
struct Work {
  IterationRange range;
  SmallVector<Share, 2> shares = {};
  /// For an `ordered` worksharing loop: see `takeTurnOfThread`.
  Value nextOrdered = {};
  /// Who shares `range`, if it does not matter which takes which iteration.
  std::optional<::omp_simt::Workers> workers = {};
};

class LaneLoop {
public:
  /// `scanWrapper` holds the loop's inscan reductions, if there are any.
  LaneLoop(omp::LoopNestOp loop, Operation *scanWrapper,
           ModuleContext &context);

  /// The lanes that share the iterations, unless an `if` clause says otherwise.
  unsigned getLanes() const { return lanes; }

  /// Moves the body to the insertion point.
  void lower(Emitter &emit, const IterationSpace &space, const Work &work,
             LinearVariables &linear);

private:
  void
  emitLoop(Emitter &emit, const IterationSpace &space, const Work &work,
           function_ref<void(const IterationSpace::Iteration &, Round)> body);
  void moveBody(Emitter &emit, ValueRange inductionValues, Round round);

  omp::LoopNestOp loop;
  omp::SimdOp simd;
  Operation *scanWrapper;
  ModuleContext &context;
  /// The lanes that enter the loop's simd region: 1 if it has none.
  unsigned groupWidth = 1;
  unsigned lanes = 1;
  /// Whether the lanes go through the loop round by round, and whether memory
  /// is ordered between rounds.
  bool inRounds = false, ordersRounds = false;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_LANELOOP_H
