// The attributes in which a front end states what its language guarantees.
// SimtBase.td gives their meanings.

#ifndef OMP_SIMT_DIALECT_SIMTFACTS_H
#define OMP_SIMT_DIALECT_SIMTFACTS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::omp_simt {

inline constexpr StringLiteral kTakesThreadLimitAttr =
    "omp_simt.takes_thread_limit";
inline constexpr StringLiteral kPrivatePrologueAttr =
    "omp_simt.private_prologue";
inline constexpr StringLiteral kHostVariableAttr = "omp_simt.host_variable";
inline constexpr StringLiteral kDisjointAttr = "omp_simt.disjoint";
inline constexpr StringLiteral kLastIterationAttr = "omp_simt.last_iteration";
inline constexpr StringLiteral kFillsAttr = "omp_simt.fills";
inline constexpr StringLiteral kArrayAttr = "omp_simt.array";
inline constexpr StringLiteral kMemoryAttr = "omp_simt.memory";
inline constexpr StringLiteral kMemRefAttr = "omp_simt.memref";
/// How the name of the TBAA root of C's types starts.
inline constexpr StringLiteral kEffectiveTypesRoot = "omp_simt.effective_types";

/// Whether `omp_simt.memref` can describe it.
bool hasKnownAddresses(MemRefType type);

/// The contents of `omp_simt.memory`.
struct MemoryFacts {
  /// Offsets in a descriptor.
  struct Array {
    int64_t data = 0, elementBytes = 0;
    SmallVector<int64_t, 3> extents, strides;

    /// The end of the last of these fields.
    int64_t getEnd() const;
  };

  unsigned exclusive = 0, distinct = 0;
  std::optional<Array> array;

  /// Nothing if `attribute` is null or not well-formed.
  static std::optional<MemoryFacts> of(Attribute attribute);
  Attribute toAttribute(MLIRContext *context) const;
};

/// The contents of `omp_simt.array`.
struct ArrayFacts {
  FlatSymbolRefAttr element;
  int64_t data = 0;
  ArrayRef<int64_t> extents, strides;
  std::optional<ArrayRef<int64_t>> shape;

  /// Nothing if `recipe` has no well-formed attribute.
  static std::optional<ArrayFacts> of(Operation *recipe);
  void attachTo(Operation *recipe) const;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_DIALECT_SIMTFACTS_H
