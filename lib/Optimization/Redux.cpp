// Replaces the five rounds of a butterfly over a whole warp with `redux.sync`.

#include "omp-simt/Optimization/LLVMPasses.h"

#include "omp-simt/Runtime/LaunchInfo.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omp_simt;

static Intrinsic::ID getReduxFor(Value *combination) {
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(combination)) {
    if (extreme->isSigned())
      return extreme->isMin() ? Intrinsic::nvvm_redux_sync_min
                              : Intrinsic::nvvm_redux_sync_max;
    return extreme->isMin() ? Intrinsic::nvvm_redux_sync_umin
                            : Intrinsic::nvvm_redux_sync_umax;
  }
  switch (Operator::getOpcode(combination)) {
  case Instruction::Add:
    return Intrinsic::nvvm_redux_sync_add;
  case Instruction::And:
    return Intrinsic::nvvm_redux_sync_and;
  case Instruction::Or:
    return Intrinsic::nvvm_redux_sync_or;
  case Instruction::Xor:
    return Intrinsic::nvvm_redux_sync_xor;
  default:
    return Intrinsic::not_intrinsic;
  }
}

/// The shuffle, if `round` combines a value with a partner lane's.
static CallInst *getShuffle(Instruction &round) {
  for (unsigned side : {0, 1})
    if (Value *other = round.getOperand(side);
        other->hasOneUse() &&
        match(other, m_Intrinsic<Intrinsic::nvvm_shfl_sync_bfly_i32>(
                         m_AllOnes(), m_Specific(round.getOperand(1 - side)),
                         m_Power2(), m_SpecificInt(kWarpSize - 1))))
      return cast<CallInst>(other);
  return nullptr;
}

/// Replaces the butterfly that ends in `last`, if there is one.
static void replaceButterfly(Instruction &last) {
  Intrinsic::ID redux = getReduxFor(&last);
  if (redux == Intrinsic::not_intrinsic)
    return;
  SmallVector<Instruction *> parts;
  Value *value = &last;
  for (uint64_t missing = kWarpSize - 1; missing != 0;) {
    auto *round = dyn_cast<Instruction>(value);
    // An earlier round serves only the next one and its shuffle.
    if (!round || getReduxFor(round) != redux ||
        (round != &last && !round->hasNUses(2)))
      return;
    CallInst *shuffle = getShuffle(*round);
    uint64_t distance =
        shuffle ? cast<ConstantInt>(shuffle->getArgOperand(2))->getZExtValue()
                : 0;
    if (!(missing & distance) ||
        (!parts.empty() && shuffle->getParent() != parts[1]->getParent()))
      return;
    missing &= ~distance;
    parts.append({round, shuffle});
    value = shuffle->getArgOperand(1);
  }
  // All lanes reach the shuffles, but perhaps not the last combination.
  IRBuilder<> builder(parts[1]);
  last.replaceAllUsesWith(
      builder.CreateIntrinsic(redux, {value, builder.getInt32(~0U)}));
  for (Instruction *part : parts)
    part->eraseFromParent();
}

PreservedAnalyses ReduxPass::run(Function &function,
                                 FunctionAnalysisManager &) {
  for (BasicBlock &block : function)
    for (Instruction &instruction : make_early_inc_range(block))
      replaceButterfly(instruction);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
