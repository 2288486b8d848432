// The one alias analysis. Two accesses may overlap unless a fact says that they
// cannot.

#ifndef OMP_SIMT_LIB_ANALYSIS_ALIASES_H
#define OMP_SIMT_LIB_ANALYSIS_ALIASES_H

#include "Analysis/Footprints.h"
#include "Analysis/MemoryObject.h"

namespace mlir::omp_simt {

/// An address, as far as it is known.
struct Pointee {
  MemoryObject object;
  std::optional<int64_t> offset;

  bool operator==(const Pointee &) const = default;
};

/// Enough of an access to tell it apart from others.
struct AccessedMemory {
  MemoryObject object;
  LLVM::TBAATagAttr tag;

  bool operator==(const AccessedMemory &) const = default;
};

/// Finds what each pointer of a function points to, also through the variables
/// that hold it. It does not look at the order of ops.
class Aliases {
public:
  Aliases(Function function, const Footprints &footprints);

  Pointee getPointee(Value address) const;
  AccessedMemory getMemory(const Effect &effect) const;
  bool mayOverlap(const AccessedMemory &lhs, const AccessedMemory &rhs) const;
  /// Whether `read` may give what `write` has put there. If they only overlap,
  /// the write gives the memory another type, and so comes later.
  bool maySee(const AccessedMemory &read, const AccessedMemory &write) const;
  /// Whether an access must stay after an `earlier` one, if either writes.
  bool mustFollow(const AccessedMemory &later, bool writes,
                  const AccessedMemory &earlier) const {
    return writes ? mayOverlap(later, earlier) : maySee(later, earlier);
  }
  /// Whether a pointer of unknown origin may point into `object`.
  bool isExposed(const MemoryObject &object) const;

  const Footprints &footprints;

private:
  /// Nothing for a pointer that is null, or that has not been reached yet.
  using State = std::optional<Pointee>;
  /// The pointers in a value, in the order of their offsets.
  using States = SmallVector<State, 1>;
  /// Bytes of a local variable, and what a pointer in them may point to.
  struct Slot {
    int64_t begin, end;
    State state;
  };

  MemoryObject getObject(LLVM::GlobalOp global) const;
  bool mayOverlap(const MemoryObject &lhs, const MemoryObject &rhs) const;
  void visit(Operation *op);
  bool visitComputation(Operation *op);
  bool visitAccess(Operation *op);
  void visitCopy(Operation *op);
  void visitOpaque(Operation *op);

  ArrayRef<int64_t> getPointerOffsets(Type type);
  States get(Value value);
  void set(Value value, ArrayRef<State> states);
  void setUnknown(Value value);
  void join(State &state, const State &other);
  void expose(const State &state);

  State read(const Pointee &address, int64_t offset, LLVM::TBAATagAttr tag);
  void write(const Pointee &address, int64_t offset,
             std::optional<int64_t> bytes, const State &state,
             LLVM::TBAATagAttr tag);
  bool seesWrite(const AccessedMemory &memory) const;

  Function function;
  /// The root that stands for the workspace.
  Value workspace;
  DenseMap<Value, States> values;
  DenseMap<Value, SmallVector<Slot, 0>> contents;
  /// The writes that `contents` does not have.
  SmallVector<AccessedMemory> writes;
  DenseSet<Value> exposed;
  DenseMap<Type, std::vector<int64_t>> pointerOffsets;
  bool changed = false, knowsNothing = false;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_ANALYSIS_ALIASES_H
