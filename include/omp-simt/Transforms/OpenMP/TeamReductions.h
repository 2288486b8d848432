// Combines the private copies of teams, in a fixed order.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_TEAMREDUCTIONS_H
#define OMP_SIMT_TRANSFORMS_OPENMP_TEAMREDUCTIONS_H

#include "omp-simt/Transforms/OpenMP/Reduction.h"

namespace mlir::omp_simt {

/// Each block leaves its copy in the workspace, and the last to finish combines
/// them. Arrays of integers are combined atomically instead, and blocks take
/// turns with other copies whose size is unknown or large.
class TeamReductions {
public:
  TeamReductions(Function kernel, ModuleContext &context)
      : kernel(kernel), team(Team::ofBlock(kernel)), context(context) {}

  /// A team's copy, which the whole block initializes if it is an array.
  Value createCopy(Emitter &emit, const Reduction &reduction) const;

  /// In every block.
  void start(Emitter &emit, ArrayRef<ReductionCopy> copies);
  bool needsLastBlock() const { return !stored.empty(); }
  /// In the last block.
  void finish(Emitter &emit) const;

private:
  struct Stored {
    Reduction reduction;
    /// The copies of all blocks, one after another.
    Value copies;
  };

  void store(Emitter &emit, const ReductionCopy &item);
  /// Runs `body` with each element of a copy and the address of the original's.
  void forEachElement(Emitter &emit, const ReductionCopy &item,
                      function_ref<void(Value, Value)> body) const;
  void combineInTurns(Emitter &emit, ArrayRef<ReductionCopy> copies) const;
  void forEachOnBlock(Emitter &emit, Value count,
                      function_ref<void(Value)> body) const;
  void finishScalar(Emitter &emit, const Stored &item) const;
  void finishArray(Emitter &emit, const Stored &item) const;

  Function kernel;
  Team team;
  ModuleContext &context;
  SmallVector<Stored> stored;
};

/// Lets every block but the last to get here return. That one sees what all
/// have stored.
void continueInLastBlock(Emitter &emit);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_TEAMREDUCTIONS_H
