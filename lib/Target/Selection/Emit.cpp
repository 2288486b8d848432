// Emits branches, and instructions for which LLVM has no intrinsic.

#include "Selection.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

static std::string getRegisterClass(Type *type) {
  if (type->isFloatTy())
    return "f";
  if (type->isDoubleTy())
    return "d";
  switch (type->isPointerTy() ? 64 : type->getIntegerBitWidth()) {
  case 1:
    return "b";
  case 16:
    return "h";
  case 32:
    return "r";
  case 64:
    return "l";
  default:
    return "q";
  }
}

Value *omp_simt::emitInstruction(IRBuilderBase &builder, const Twine &text,
                                 Type *result, ArrayRef<Value *> operands,
                                 Effects effects) {
  SmallVector<std::string> constraints;
  SmallVector<Type *> types;
  if (!result->isVoidTy())
    constraints.push_back("=" + getRegisterClass(result));
  for (Value *operand : operands) {
    types.push_back(operand->getType());
    constraints.push_back(getRegisterClass(operand->getType()));
  }
  if (effects == Effects::Memory)
    constraints.emplace_back("~{memory}");

  CallInst *call = builder.CreateCall(
      InlineAsm::get(FunctionType::get(result, types, /*isVarArg=*/false),
                     (text + ";").str(), join(constraints, ","),
                     /*hasSideEffects=*/effects == Effects::Memory),
      operands);
  call->setDoesNotThrow();
  if (effects == Effects::None) {
    call->setDoesNotAccessMemory();
    call->addFnAttr(Attribute::WillReturn);
  }
  return call;
}

Value *omp_simt::emitChoice(IRBuilderBase &builder, Value *condition,
                            function_ref<Value *()> ifTrue,
                            function_ref<Value *()> ifFalse) {
  Instruction *next = &*builder.GetInsertPoint();
  Instruction *trueEnd = nullptr;
  Instruction *falseEnd = nullptr;
  SplitBlockAndInsertIfThenElse(condition, next->getIterator(), &trueEnd,
                                &falseEnd);
  builder.SetInsertPoint(trueEnd);
  Value *trueValue = ifTrue();
  builder.SetInsertPoint(falseEnd);
  Value *falseValue = ifFalse();
  builder.SetInsertPoint(next);
  if (!trueValue || !falseValue)
    return nullptr;
  PHINode *result = builder.CreatePHI(trueValue->getType(), 2);
  result->addIncoming(trueValue, trueEnd->getParent());
  result->addIncoming(falseValue, falseEnd->getParent());
  return result;
}
