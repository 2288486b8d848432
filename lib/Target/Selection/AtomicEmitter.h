// The PTX for atomic accesses to one address in global or shared memory.

#ifndef OMP_SIMT_LIB_TARGET_SELECTION_ATOMICEMITTER_H
#define OMP_SIMT_LIB_TARGET_SELECTION_ATOMICEMITTER_H

#include "llvm/IR/IRBuilder.h"

namespace omp_simt {

struct AtomicAccess {
  llvm::Value *address;
  /// The address space that `address` is known to point into, or generic.
  unsigned space;
  llvm::Align alignment;
  llvm::AtomicOrdering ordering;
  llvm::SyncScope::ID scope;
};

/// Each method emits before the builder's insertion point, which must be an
/// instruction, and may split its block. Values are integers, except where
/// `AtomicRMWInst` allows others.
class AtomicEmitter {
public:
  AtomicEmitter(llvm::IRBuilderBase &builder, const AtomicAccess &access,
                unsigned capability)
      : builder(builder), access(access), capability(capability) {}

  /// Whether one load or store instruction can access a `type`.
  bool isRegular(llvm::Type *type) const;

  llvm::Value *read(llvm::IntegerType *type);

  /// Returns the old value; null is allowed if it is not `needed`.
  llvm::Value *readModifyWrite(llvm::AtomicRMWInst::BinOp kind,
                               llvm::Value *operand, bool needed);

  /// Returns the old value.
  llvm::Value *compareAndSwap(llvm::Value *expected, llvm::Value *desired);

private:
  llvm::StringRef getNativeOperation(llvm::AtomicRMWInst::BinOp kind,
                                     llvm::Type *type) const;
  llvm::Value *emitNative(llvm::StringRef operation,
                          llvm::ArrayRef<llvm::Value *> operands, bool needed);
  llvm::Value *
  emitLoop(llvm::IntegerType *type, bool mayNotChange,
           llvm::function_ref<llvm::Value *(llvm::Value *)> update);
  llvm::Value *
  updateByte(bool mayNotChange,
             llvm::function_ref<llvm::Value *(llvm::Value *)> update);
  AtomicEmitter forEnclosingWord() const;
  llvm::Value *getShiftInWord() const;
  llvm::Value *compareAndSwapLocked(llvm::Value *expected,
                                    llvm::Value *desired);

  llvm::IRBuilderBase &builder;
  AtomicAccess access;
  unsigned capability;
};

/// The integer type of the size of `type`.
inline llvm::IntegerType *getBitsType(llvm::IRBuilderBase &builder,
                                      llvm::Type *type) {
  return builder.getIntNTy(
      builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(type));
}

/// Adds the constant `step` for each lane that is here, with one atomic for
/// all that have the same address. `add` emits it, for an amount.
llvm::Value *
emitPerWarpAdd(llvm::IRBuilderBase &builder, llvm::Value *address,
               llvm::Value *step, bool needed,
               llvm::function_ref<llvm::Value *(llvm::Value *)> add);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_TARGET_SELECTION_ATOMICEMITTER_H
