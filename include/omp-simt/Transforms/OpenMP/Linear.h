// The variables of `linear` clauses.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_LINEAR_H
#define OMP_SIMT_TRANSFORMS_OPENMP_LINEAR_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Transforms/Emitter.h"

namespace mlir::omp_simt {

class LinearVariables {
public:
  /// Before the loop: reads the values that its wrappers' variables start with.
  LinearVariables(Emitter &emit, omp::LoopNestOp loop);

  bool empty() const { return variables.empty(); }

  /// In the simd region: gives the body copies to use.
  void privatize(Emitter &emit);
  /// At the start of an iteration.
  void advance(Emitter &emit, Value logical, Value lastLogical) const;
  /// After the loop, in the simd region.
  void collect(Emitter &emit, unsigned groupWidth);
  /// After the region: whoever ran the last iteration updates the originals.
  void finish(Emitter &emit) const;

private:
  template <typename WrapperOp> void read(Emitter &emit, WrapperOp wrapper);

  struct Variable {
    Value original, step, start, copy, last;
  };
  omp::LoopNestOp loop;
  SmallVector<Variable> variables;
  Value ranLast, hasLast;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_LINEAR_H
