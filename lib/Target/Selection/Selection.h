// LLVM passes that choose PTX instructions where the back end falls short.

#ifndef OMP_SIMT_LIB_TARGET_SELECTION_SELECTION_H
#define OMP_SIMT_LIB_TARGET_SELECTION_SELECTION_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace omp_simt {

inline bool isKernelFunction(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::PTX_Kernel;
}

enum class Effects { None, Memory };

/// Emits one PTX instruction. In `text`, `$0` is the result if there is one,
/// and the operands follow.
llvm::Value *emitInstruction(llvm::IRBuilderBase &builder,
                             const llvm::Twine &text, llvm::Type *result,
                             llvm::ArrayRef<llvm::Value *> operands,
                             Effects effects = Effects::None);

/// `condition ? ifTrue() : ifFalse()` as branches; null if they return null.
/// Splits the block at the insertion point, which must be an instruction.
llvm::Value *emitChoice(llvm::IRBuilderBase &builder, llvm::Value *condition,
                        llvm::function_ref<llvm::Value *()> ifTrue,
                        llvm::function_ref<llvm::Value *()> ifFalse);

/// Makes atomics on a lane's own memory plain, so that it can be promoted.
struct PrivateAtomicsPass : llvm::PassInfoMixin<PrivateAtomicsPass> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Selects `atom` and `red` with their ordering, scope and state space.
struct SelectAtomicsPass : llvm::PassInfoMixin<SelectAtomicsPass> {
  explicit SelectAtomicsPass(unsigned capability) : capability(capability) {}
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }

  unsigned capability;
};

/// Selects `testp` and other instructions that the back end passes over.
struct SelectArithmeticPass : llvm::PassInfoMixin<SelectArithmeticPass> {
  explicit SelectArithmeticPass(unsigned capability) : capability(capability) {}
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }

  unsigned capability;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_TARGET_SELECTION_SELECTION_H
