// Computes before a region what its loops would compute in each iteration.

#ifndef OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H
#define OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H

#include "Analysis/Subscripts.h"
#include "Support/Emitter.h"
#include "omp-simt/Dialect/SimtOps.h"

namespace mlir::omp_simt {

class Invariants {
public:
  explicit Invariants(Subscripts &subscripts);

  /// For a caller whose early loads come before the stores of their own thread.
  /// Those of other threads could overwrite what all iterations read only in a
  /// race, or if there is just one: the values are then zero.
  void allowPerishable() { allowsPerishable = true; }

  /// Whether that is safe, even where the loop itself would not get there.
  bool canEmit(const Polynomial &polynomial);
  /// As a 64-bit integer. Each call must be dominated by those before.
  Value emit(Emitter &emit, const Polynomial &polynomial);

  /// The perishable loads that have been emitted.
  SmallVector<LLVM::LoadOp> perishable;

private:
  /// The op runs, with the same operands, if none of these is negative.
  using Guards = std::vector<Polynomial>;
  std::optional<Guards> findGuards(const Symbol &symbol);
  std::optional<Guards> findGuards(Operation *op, bool isPerishable);
  bool isReadable(const Symbol &load) const;
  bool canEmit(unsigned symbol);
  Value emitSymbol(Emitter &emit, unsigned number);
  Value emitAs(Emitter &emit, const Polynomial &polynomial, Type type);

  Subscripts &subscripts;
  bool allowsPerishable = false;
  DominanceInfo dominance;
  PostDominanceInfo postDominance;
  /// The ops that follow one that may end the kernel.
  DenseSet<Operation *> late;
  DenseMap<unsigned, std::optional<Guards>> guards;
  DenseMap<unsigned, Value> symbols;
  std::map<Polynomial, Value> sums;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H
