// Turns calls of `printf` into calls of the driver's `vprintf`.

#include "Stages.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

/// `vprintf` reads the arguments from a buffer, each aligned to its size.
static Value *packArguments(IRBuilder<> &builder, CallInst &call) {
  SmallVector<Value *> values;
  for (Value *value : drop_begin(call.args())) {
    // C's promotions, which a front end for another language may not make.
    Type *type = value->getType();
    if (type->isFloatingPointTy())
      value = builder.CreateFPCast(value, builder.getDoubleTy());
    else if (type->isIntegerTy() && type->getIntegerBitWidth() < 32)
      value = builder.CreateIntCast(value, builder.getInt32Ty(),
                                    /*isSigned=*/!type->isIntegerTy(1));
    values.push_back(value);
  }
  if (values.empty())
    return ConstantPointerNull::get(builder.getPtrTy());

  StructType *layout = StructType::get(
      call.getContext(),
      map_to_vector(values, [](Value *value) { return value->getType(); }));
  BasicBlock &entry = call.getFunction()->getEntryBlock();
  Value *buffer = IRBuilder<>(&entry, entry.begin()).CreateAlloca(layout);
  for (auto [index, value] : enumerate(values))
    builder.CreateStore(value, builder.CreateStructGEP(layout, buffer, index));
  return buffer;
}

void mlir::omp_simt::lowerPrintf(Module &module) {
  Function *callee = module.getFunction("printf");
  if (!callee || !callee->isDeclaration())
    return;
  for (User *user : make_early_inc_range(callee->users())) {
    // Any other use is reported later, as one of an undefined function.
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledOperand() != callee || call->arg_empty())
      continue;
    IRBuilder<> builder(call);
    llvm::Type *pointer = builder.getPtrTy();
    if (call->getArgOperand(0)->getType() != pointer ||
        !(call->use_empty() || call->getType()->isIntegerTy(32)))
      continue;
    CallInst *result = builder.CreateCall(
        module.getOrInsertFunction("vprintf", builder.getInt32Ty(), pointer,
                                   pointer),
        {call->getArgOperand(0), packArguments(builder, *call)});
    if (!call->use_empty())
      call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}
