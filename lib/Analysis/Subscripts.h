// The integers and addresses in a region as polynomials.

#ifndef OMP_SIMT_LIB_ANALYSIS_SUBSCRIPTS_H
#define OMP_SIMT_LIB_ANALYSIS_SUBSCRIPTS_H

#include "Analysis/LastWrites.h"
#include "Analysis/Polynomial.h"

#include <deque>

namespace mlir::omp_simt {

class ForOp;
class InductionOp;

/// A value that is no sum or product of others. An integer stands for its
/// signed value, and equal computations are the same symbol.
struct Symbol {
  enum class Kind {
    /// `value`, which is defined outside the scope.
    Outside,
    /// The same, as an unsigned number.
    Unsigned,
    /// The result `value` of a pure op, for `operands`.
    Computed,
    /// The same for an `omp_simt.trip_count`, as an unsigned number.
    Trips,
    /// A value like `value`, loaded from `operands[0]`.
    Loaded,
    /// The number of a loop's iteration.
    Counter,
    /// `value`, of which nothing is known.
    Opaque
  };

  Kind kind;
  Value value;
  std::vector<Polynomial> operands;
  /// It is the same throughout one run of the scope, and in all lanes.
  bool isInvariant = false;
  /// For a counter: its invariant last value, and if that holds only there, the
  /// first block of its loop's body.
  std::optional<Polynomial> last;
  Block *body = nullptr;
  /// For a load: what it reads.
  Pointee source;
  LLVM::TBAATagAttr tag;
  /// For a load: a later store in the scope may overwrite that.
  bool isPerishable = false;
  /// All that have been found to be this symbol, `value` among them.
  SmallVector<Value, 1> values;
};

class Subscripts {
public:
  /// `scope` runs its regions once.
  Subscripts(Operation *scope, const Aliases &aliases);

  /// Sees through the variables that the scope sets, and through copies.
  Polynomial evaluate(Value value);
  Polynomial evaluateUnsigned(Value value);
  /// The counters that tell the iterations of `loop` apart, outermost first.
  SmallVector<unsigned, 2> getCounters(ForOp loop);
  /// A new counter from 0 to `last`.
  unsigned addCounter(const Polynomial &last);

  const Symbol &operator[](unsigned symbol) const { return symbols[symbol]; }
  bool isInvariant(const Polynomial &polynomial) const;
  /// The last value of `symbol` when `op` runs, if it is a counter with one.
  std::optional<Polynomial> getLast(unsigned symbol, Operation *op);
  /// The counter of the loop whose body starts at `block`, or null.
  const Symbol *getCounterOfBody(Block *block);

  Operation *const scope;
  const Aliases &aliases;
  LastWrites writes;

private:
  Polynomial compute(Value value);
  std::optional<Polynomial> evaluateTrips(OpResult count);
  Polynomial evaluateAddress(LLVM::GEPOp gep);
  Polynomial evaluateInduction(InductionOp op, unsigned index);
  Polynomial evaluateArgument(BlockArgument argument);
  std::optional<Polynomial> getStep(Value next, Value current, int depth = 0);
  unsigned getCounter(Block *header);
  Polynomial evaluateLoad(Value loaded, Operation *at, Value address,
                          int64_t offset);
  Value findStored(Value loaded);
  Polynomial getSymbol(Symbol symbol, const void *first,
                       const void *second = nullptr);
  Polynomial getOpaque(Value value);

  DominanceInfo dominance;
  std::deque<Symbol> symbols;
  std::map<std::tuple<Symbol::Kind, const void *, const void *, const void *,
                      std::vector<Polynomial>>,
           unsigned>
      numbers;
  DenseMap<Value, Polynomial> values;
  DenseMap<Operation *, SmallVector<unsigned, 2>> loopCounters;
  DenseMap<Block *, unsigned> headerCounters;
  unsigned depth = 0;
};

/// Whether `address` is at a known place in a variable that exists only once.
bool isInFixedVariable(const Pointee &address);

/// The value of `type` that was put in `whole` at `offset`, or null.
Value findMember(Value whole, int64_t offset, Type type,
                 const DataLayout &layout);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_ANALYSIS_SUBSCRIPTS_H
