// Combines the private copies of lanes and of threads, in a fixed order.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_REDUCTIONTREES_H
#define OMP_SIMT_TRANSFORMS_OPENMP_REDUCTIONTREES_H

#include "omp-simt/Transforms/OpenMP/Reduction.h"

namespace mlir::omp_simt {

/// In a simd region: combines `value` over the group. All lanes get the same
/// result.
Value combineOverLanes(Emitter &emit, const Reduction &reduction, Value value,
                       unsigned lanes);

/// The reductions of a simd loop. Scalars reach their variables only after the
/// region, so that those can stay in registers.
class LaneReductions {
public:
  /// In the simd region.
  LaneReductions(Emitter &emit, ArrayRef<ReductionCopy> copies, unsigned lanes);
  /// After it.
  void finish(Emitter &emit) const;

private:
  SmallVector<std::pair<Reduction, Value>> totals;
};

/// One value per warp of a team, in shared memory.
class WarpTotals {
public:
  /// In a thread's code: combines `value` over each warp and stores that.
  WarpTotals(Emitter &emit, const Reduction &reduction, Value value,
             const Team &team, ModuleContext &context);
  /// After a barrier: combines the warps' values.
  Value gather(Emitter &emit) const;

  const Reduction &getReduction() const { return reduction; }

private:
  Reduction reduction;
  Team team;
  LLVM::GlobalOp global;
};

/// The reductions of a parallel region or of a worksharing construct.
class ThreadReductions {
public:
  /// In the code of each thread of `team`.
  void start(Emitter &emit, ArrayRef<ReductionCopy> copies, const Team &team,
             ModuleContext &context);
  /// After a barrier, once per team.
  void finish(Emitter &emit) const;

private:
  SmallVector<WarpTotals> totals;
};

/// Ends a worksharing construct: completes its reductions and, unless `nowait`
/// and there are none, waits for the team.
void finishWorksharing(Emitter &emit, ArrayRef<ReductionCopy> copies,
                       const Team &team, bool nowait, ModuleContext &context);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_REDUCTIONTREES_H
