// Keeps the host's version of a simd loop right.

#include "ImportClang.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

void mlir::omp_simt::keepStackDependences(llvm::Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store || !store->hasMetadata(LLVMContext::MD_access_group))
      continue;
    SmallVector<const llvm::Value *> objects;
    getUnderlyingObjects(store->getPointerOperand(), objects);
    if (any_of(objects, IsaPred<AllocaInst>))
      store->setMetadata(LLVMContext::MD_access_group, nullptr);
  }
}
