// Repairs of Clang's host code, so that a region that falls back gives the
// device's result.

#include "ImportClang.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static CallBase *findCall(Function &function, ArrayRef<StringRef> prefixes) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && any_of(prefixes, [&](StringRef prefix) {
          return call->getCalledOperand()->getName().starts_with(prefix);
        }))
      return call;
  return nullptr;
}

/// Those of libomp take a location, which may be null, and the thread's number.
static void callRuntime(Instruction *before, StringRef name,
                        unsigned zeros = 0) {
  IRBuilder<> builder(before);
  Module &code = *before->getModule();
  Value *location = Constant::getNullValue(builder.getPtrTy());
  SmallVector<Value *> arguments{
      location,
      builder.CreateCall(code.getOrInsertFunction("__kmpc_global_thread_num",
                                                  builder.getInt32Ty(),
                                                  builder.getPtrTy()),
                         location)};
  arguments.append(zeros, builder.getInt32(0));
  SmallVector<Type *> types(arguments.size(), builder.getInt32Ty());
  types.front() = builder.getPtrTy();
  builder.CreateCall(
      code.getOrInsertFunction(
          name, FunctionType::get(builder.getVoidTy(), types, false)),
      arguments);
}

void mlir::omp_simt::repairHostFallback(llvm::Module &code) {
  for (llvm::Function &region : code) {
    if (!region.getName().starts_with("__omp_offloading_") ||
        region.getName().contains('.'))
      continue;
    // Otherwise libomp takes what is left of an earlier league, and aborts.
    if (CallBase *teams = findCall(region, {"__kmpc_fork_teams"})) {
      if (!findCall(region, {"__kmpc_push_num_teams"}))
        callRuntime(teams, "__kmpc_push_num_teams", /*zeros=*/2);
      continue;
    }
    if (!findCall(region, {"__kmpc_for_static_init", "__kmpc_dispatch_init",
                           "__kmpc_single", "__kmpc_barrier", "__kmpc_mas",
                           "omp_get_thread_num", "omp_get_num_threads"}))
      continue;
    callRuntime(&*region.front().getFirstNonPHIOrDbgOrAlloca(),
                "__kmpc_serialized_parallel");
    for (BasicBlock &block : region)
      if (isa<ReturnInst>(block.getTerminator()))
        callRuntime(block.getTerminator(), "__kmpc_end_serialized_parallel");
  }
}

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
