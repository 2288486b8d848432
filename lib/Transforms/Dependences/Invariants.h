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
  /// The same for a value that is only right if `areKnown`: one of its uses has
  /// a condition that cannot be told before the region.
  bool canTry(const Polynomial &polynomial);
  /// As a 64-bit integer. Each call must be dominated by those before.
  Value emit(Emitter &emit, const Polynomial &polynomial);

  /// For the values that have been emitted. Null if they always are.
  Value areKnown;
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
  struct Plan {
    /// It is computed if one of these holds, or if there are none.
    SmallVector<Guards, 1> alternatives;
    /// It may be needed without that; or so may one that it is computed from.
    bool hasOtherUse = false, isDoubtful = false;
  };
  void evaluateAll();
  std::optional<Plan> makePlan(const Symbol &symbol);
  Guards findGuards(Operation *op);
  bool isReadable(const Symbol &load) const;
  bool canTry(unsigned symbol);
  Value emitSymbol(Emitter &emit, unsigned number);
  Value emitAs(Emitter &emit, const Polynomial &polynomial, Type type);

  Subscripts &subscripts;
  bool allowsPerishable = false, hasEvaluatedAll = false, skipsSingle = false;
  DominanceInfo dominance;
  PostDominanceInfo postDominance;
  /// The ops that follow one that may end the kernel.
  DenseSet<Operation *> late;
  std::map<unsigned, std::optional<Plan>> plans;
  DenseMap<unsigned, Value> symbols;
  std::map<Polynomial, Value> sums;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_INVARIANTS_H
