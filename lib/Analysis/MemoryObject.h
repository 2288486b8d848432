// The memory that an access may reach, and whether two such parts overlap.

#ifndef OMP_SIMT_LIB_ANALYSIS_MEMORYOBJECT_H
#define OMP_SIMT_LIB_ANALYSIS_MEMORYOBJECT_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::omp_simt {

/// What is reached from a parameter, a global or an allocation by following
/// `depth` pointers, all of which are older than the function's call.
struct MemoryObject {
  /// What else may reach the memory.
  enum class Kind {
    /// The object may be any memory.
    Unknown,
    /// Any pointer, and any other object but those below.
    Plain,
    /// Any pointer, but it is no other `Distinct` object.
    Distinct,
    /// Nothing that has another root, if either writes it.
    Exclusive,
    /// The same, and the function or its team allocates it.
    Local
  };

  Kind kind = Kind::Unknown;
  /// The root: one of these.
  Value value;
  LLVM::GlobalOp global;
  unsigned depth = 0;

  static MemoryObject of(Value parameter, unsigned depth);
  static MemoryObject of(LLVM::GlobalOp global, unsigned depth);
  static MemoryObject ofAllocation(Value address) {
    return {Kind::Local, address, nullptr, 0};
  }

  bool isKnown() const { return kind != Kind::Unknown; }
  bool isLocal() const { return kind == Kind::Local; }
  bool isConstant() const;
  const void *getRoot() const;
  /// Its root's `omp_simt.memory`, or null.
  Attribute getFacts() const;
  /// Null unless it is the array of a memref that a kernel takes.
  MemRefType getMemRefType() const;
  /// What the pointers in it pointed to when the function was called.
  MemoryObject getPointee() const;
  /// For two known objects.
  bool mayOverlap(const MemoryObject &other) const;

  bool operator==(const MemoryObject &other) const {
    return getRoot() == other.getRoot() && depth == other.depth;
  }
};

/// The type-based alias tag of `op`, if it has just one.
LLVM::TBAATagAttr getTypeTag(Operation *op);
bool haveDisjointTypes(LLVM::TBAATagAttr lhs, LLVM::TBAATagAttr rhs);
/// Whether it is one of C's, which a store gives to memory of any other.
bool isEffectiveType(LLVM::TBAATagAttr tag);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_ANALYSIS_MEMORYOBJECT_H
