// The start and the end of the loop markers' life in LLVM IR.

#include "omp-simt/Optimization/LLVMPasses.h"

#include "SharedLoop.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace omp_simt;

PreservedAnalyses DeclareLoopMarkersPass::run(Function &function,
                                              FunctionAnalysisManager &) const {
  for (Instruction &instruction : instructions(function)) {
    bool isIteration = asMarker(&instruction, kIterationMarker);
    if (!isIteration && !asMarker(&instruction, kVariableMarker))
      continue;
    auto &marker = cast<CallInst>(instruction);
    marker.setDoesNotAccessMemory();
    marker.setDoesNotThrow();
    marker.addFnAttr(Attribute::WillReturn);
    if (isIteration && forbidsCopies)
      marker.setCannotDuplicate();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

static Value *emitVariable(CallInst &marker) {
  Value *iteration = marker.getArgOperand(0), *lower = marker.getArgOperand(1),
        *step = marker.getArgOperand(2);
  // Counting up from a constant that is not negative, no term can overflow.
  auto isNatural = [](Value *value) {
    auto *constant = dyn_cast<ConstantInt>(value);
    return constant && !constant->isNegative();
  };
  bool isExact = isNatural(lower) && isNatural(step);
  IRBuilder<> builder(&marker);
  Value *distance = builder.CreateMul(iteration, step, "", isExact, isExact);
  return builder.CreateAdd(distance, lower, "", isExact, isExact);
}

PreservedAnalyses DropLoopMarkersPass::run(Function &function,
                                           FunctionAnalysisManager &) {
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    if (CallInst *marker = asMarker(&instruction, kIterationMarker))
      marker->replaceAllUsesWith(marker->getArgOperand(0));
    else if (CallInst *variable = asMarker(&instruction, kVariableMarker))
      variable->replaceAllUsesWith(emitVariable(*variable));
    else
      continue;
    instruction.eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
