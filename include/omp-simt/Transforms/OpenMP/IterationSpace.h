// The logical iterations of a loop nest, and loops over parts of them.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_ITERATIONSPACE_H
#define OMP_SIMT_TRANSFORMS_OPENMP_ITERATIONSPACE_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Optimization/LoopMarkers.h"
#include "omp-simt/Transforms/Emitter.h"

namespace mlir::omp_simt {

/// Logical iterations `first` to `first + span`. Counting from the last
/// iteration, not past it, lets a loop cover its whole type.
struct IterationRange {
  Value first, span;
};

/// Runs `body` for `offset`, `offset + stride`, ... up to `span`, with no
/// overflow. `offset` and `stride` are 32-bit and at most `kMaxGridThreads`.
void forEachStrided(Emitter &emit, Value span, Value offset, Value stride,
                    function_ref<void(Value)> body);

/// Emits one of the markers of LoopMarkers.h, on operands of 32 or 64 bits. In
/// `instruction`, `{0}` stands for the width of the first.
Value emitMarker(Emitter &emit, StringRef name, ValueRange operands,
                 const char *instruction = "mov.b{0} $0, $1;");

class IterationSpace {
public:
  /// Emits the computation of the trip count.
  IterationSpace(Emitter &emit, omp::LoopNestOp loop);

  Value isNonEmpty() const { return nonEmpty; }
  /// All iterations, if there are any.
  IterationRange getAll() const { return all; }

  struct Iteration {
    Value logical;
    /// How many iterations of the range follow the one at `offset`.
    Value remaining;
    Values inductionValues;
  };
  /// Like `forEachStrided`, over `range`. Each visited iteration is `lead`
  /// further on than the one that decides whether the loop continues, so that
  /// the lanes of a round stay together.
  void forEach(Emitter &emit, IterationRange range, Value offset, Value stride,
               Value lead, function_ref<void(const Iteration &)> body) const;

  /// Whether `range` is the whole space, and an iteration's number gives its
  /// induction values without a real division.
  bool canMark(IterationRange range) const;
  /// Like `forEach`, with markers that let LLVM deal the iterations out anew.
  void forEachMarked(Emitter &emit, Value offset, Value stride,
                     ::omp_simt::Workers workers,
                     function_ref<void(const Iteration &)> body) const;

private:
  struct Dimension {
    Value lower, step;
    /// The number of its last iteration, in at least 32 bits.
    Value last;
  };

  /// Such a loop's iteration numbers leave the top bit of their type free.
  bool countsUpFromNatural() const;
  Values split(Emitter &emit, Value logical) const;
  Values getPosition(Emitter &emit, Value logical) const;
  Values getDistance(Emitter &emit, Value stride, Value isNeeded) const;
  Values advance(Emitter &emit, ValueRange position, ValueRange distance,
                 Value stride) const;
  Values getInductionValues(Emitter &emit, ValueRange position) const;

  SmallVector<Dimension> dimensions;
  Value nonEmpty;
  IterationRange all;
  /// A thread of such a nest seldom runs twice, so it divides each time.
  bool isCoarsened;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_ITERATIONSPACE_H
