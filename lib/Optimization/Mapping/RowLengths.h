// How long the simd loops in a kernel's main loop are. An iteration of the main
// loop is called a row.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_MAPPING_ROWLENGTHS_H
#define OMP_SIMT_LIB_OPTIMIZATION_MAPPING_ROWLENGTHS_H

#include "MainLoop.h"
#include "Transforms/Dependences/DependenceTest.h"

namespace mlir::omp_simt {

/// The simd loops that get the lanes of a thread in `main`, fallbacks apart.
SmallVector<ForOp> findRowLoops(MainLoop main);

/// The ops of a row that compute the trip counts of its simd loops, where those
/// differ from row to row.
class LengthSlice {
public:
  /// Nothing if the ops cannot run apart from the rest of the row.
  static std::optional<LengthSlice> find(MainLoop main, const Aliases &aliases);

  /// The largest of the counts in row `index`, in 64 bits.
  Value emit(Emitter &emit, Value index) const;

  /// The loads of memory that a store of another type may overwrite.
  SmallVector<LLVM::LoadOp> perishable;
  /// Whether `test` can rule that out, for two rows or more.
  bool canTest(DependenceTest &test, ForOp loop, Subscripts &subscripts) const;

private:
  Value ownIndex;
  SmallVector<Operation *> ops;
  Values counts;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_MAPPING_ROWLENGTHS_H
