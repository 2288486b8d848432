// One item of a reduction clause.

#ifndef OMP_SIMT_TRANSFORMS_OPENMP_REDUCTION_H
#define OMP_SIMT_TRANSFORMS_OPENMP_REDUCTION_H

#include "omp-simt/Transforms/OpenMP/Team.h"

namespace mlir::omp_simt {

class Reduction {
public:
  enum class Shape {
    /// One value, small enough to shuffle.
    Scalar,
    /// A Fortran array, whose elements are combined one by one.
    Array,
    /// Only the recipe knows its layout, so copies are combined in turns.
    Opaque
  };

  /// The items of the reduction clause of `construct`.
  static SmallVector<Reduction, 1> collect(Operation *construct,
                                           ModuleContext &context);

  Shape getShape() const { return shape; }
  Value getOriginal() const { return original; }
  /// Makes the construct's region use `copy`.
  void bind(Value copy) const { argument.replaceAllUsesWith(copy); }

  /// Allocates a copy that holds the initial value.
  Value createCopy(Emitter &emit) const;
  void release(Emitter &emit, Value copy) const;
  /// Combines two whole variables.
  void combineInto(Emitter &emit, Value variable, Value copy) const;

  // The rest is for scalars and arrays.

  Type getElementType() const { return elementType; }
  Value combine(Emitter &emit, Value lhs, Value rhs) const;
  /// Combines `value` into the element at `address`.
  void accumulate(Emitter &emit, Value address, Value value) const;
  /// Whether `combine` gives the same bits with its operands swapped.
  bool isCommutative() const;

  /// For an array of integers, the atomic update that combines an element.
  std::optional<LLVM::AtomicBinOp> getAtomicKind() const;
  /// For an array: like `createCopy`, but `fill` stores the given initial value
  /// in the copy's elements, if all have the same.
  Value createCopy(Emitter &emit,
                   function_ref<void(Value copy, Value initial)> fill) const;

  std::optional<uint64_t> getStaticCount() const { return staticCount; }
  /// The number of elements, in 64 bits.
  Value getCount(Emitter &emit, Value variable) const;
  Value getElementAddress(Emitter &emit, Value variable, Value index) const;

private:
  void classify(const DataLayout &layout);
  bool classifyArray(LLVM::LLVMStructType type);
  Value loadDimension(Emitter &emit, Value variable, int32_t dimension,
                      int32_t field) const;

  mutable omp::DeclareReductionOp recipe;
  Value original;
  mutable BlockArgument argument;
  bool byReference = false;
  Shape shape = Shape::Opaque;
  Type elementType;
  std::optional<uint64_t> staticCount;

  // An array: its descriptor, and the part of the recipe's loop that combines
  // two elements.
  LLVM::LLVMStructType descriptorType;
  int32_t rank = 0;
  SmallVector<Operation *> elementOps;
  Value lhsElement, rhsElement, combinedElement;
};

/// The atomic update that does what `op` does to 32- or 64-bit integers.
std::optional<LLVM::AtomicBinOp> getAtomicKind(Operation *op);

/// A reduction with its private copy.
struct ReductionCopy {
  Reduction reduction;
  Value copy;
};
SmallVector<ReductionCopy> privatizeReductions(Emitter &emit,
                                               Operation *construct,
                                               ModuleContext &context);

/// For a construct that one thread runs: its region uses the variables
/// themselves.
void reduceInPlace(Operation *construct);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_OPENMP_REDUCTION_H
