// Computes before a region what its loops would compute in each iteration.

#ifndef OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H
#define OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H

#include "Analysis/Subscripts.h"
#include "Support/Emitter.h"
#include "omp-simt/Dialect/SimtOps.h"

#include <set>

namespace mlir::omp_simt {

class Invariants {
public:
  explicit Invariants(Subscripts &subscripts);

  /// For a caller whose early loads come before the stores of their own thread.
  /// Another thread could overwrite what all iterations read only in a race, or
  /// if there is just one iteration, which therefore counts as none.
  void allowPerishable() { allowsPerishable = true; }

  /// Whether that is safe, even where the loop itself would not get there.
  bool canEmit(const Polynomial &polynomial);
  /// As a 64-bit integer. Each call must be dominated by those before.
  Value emit(Emitter &emit, const Polynomial &polynomial);

  /// The perishable loads that have been emitted.
  SmallVector<LLVM::LoadOp> perishable;
  /// Whether a value that has been emitted is zero for such a single iteration.
  bool hasSkippedSingle = false;

private:
  /// An op runs only if none of these is negative.
  struct Guards {
    std::set<Polynomial> all;
    /// It then does run.
    bool areEnough = true;
  };
  /// A symbol is needed if one of these holds, and is then safe to compute.
  using Alternatives = SmallVector<Guards, 1>;
  void evaluateAll();
  std::optional<Alternatives> findAlternatives(const Symbol &symbol);
  Guards findGuards(Operation *op);
  bool isReadable(const Symbol &load) const;
  bool canEmit(unsigned symbol);
  Value emitSymbol(Emitter &emit, unsigned number);
  Value emitAs(Emitter &emit, const Polynomial &polynomial, Type type);

  Subscripts &subscripts;
  bool allowsPerishable = false, hasEvaluatedAll = false, skipsSingle = false;
  DominanceInfo dominance;
  PostDominanceInfo postDominance;
  /// The ops that follow one that may end the kernel.
  DenseSet<Operation *> late;
  DenseMap<unsigned, std::optional<Alternatives>> guards;
  DenseMap<unsigned, Value> symbols;
  std::map<Polynomial, Value> sums;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H
