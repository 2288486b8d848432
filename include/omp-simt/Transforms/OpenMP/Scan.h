// Inclusive and exclusive scans.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_SCAN_H
#define OMP_SIMT_TRANSFORMS_OPENMP_SCAN_H

#include "omp-simt/Transforms/OpenMP/Reduction.h"

namespace mlir::omp_simt {

/// The lanes that have an iteration in one round of a simd loop: the first
/// `count`. With one lane all three are null.
struct Round {
  Value lane, count, mask;
};

/// Whether the reductions of `wrapper` have the `inscan` modifier.
bool hasScan(Operation *wrapper);

/// Checks the scan of `loop`, and orders its body so that the phase that
/// updates the variables comes before the one that uses them.
LogicalResult prepareScan(omp::LoopNestOp loop, Operation *wrapper,
                          ModuleContext &context);

/// Each round scans its lanes by shuffles, on top of the total so far.
class Scan {
public:
  /// Before the loop, in its simd region.
  Scan(Emitter &emit, Operation *wrapper, ModuleContext &context);

  /// At the start of an iteration. Replaces the `omp.scan` in `loop`.
  void lowerIteration(Emitter &emit, omp::LoopNestOp loop, Round round,
                      unsigned lanes) const;
  /// After the loop, in its simd region.
  void collect(Emitter &emit, unsigned groupWidth);
  /// After the region.
  void finish(Emitter &emit) const;

private:
  struct Item {
    Reduction reduction;
    Value copy, initial, carry, total;
  };
  SmallVector<Item> items;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_SCAN_H
