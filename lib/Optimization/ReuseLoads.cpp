// A load of what memory held at the launch may run earlier, past any store. It
// may not run later, so LLVM cannot be told that it is invariant.

#include "Optimization/LLVMPasses.h"

#include "Support/InitialTag.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MustExecute.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omp_simt;

bool omp_simt::isInitial(const LoadInst &load) {
  MDNode *tag = load.getMetadata(LLVMContext::MD_tbaa);
  auto *name =
      tag ? dyn_cast<MDString>(cast<MDNode>(tag->getOperand(1))->getOperand(0))
          : nullptr;
  return name && name->getString() == kInitialType;
}

namespace {

class Hoister {
public:
  Hoister(LoopInfo &loops, DominatorTree &dominators)
      : loops(loops), dominators(dominators) {}

  void hoist(LoadInst *load) {
    for (Loop *loop = loops.getLoopFor(load->getParent());
         loop && canLeave(load, *loop); loop = loop->getParentLoop()) {
      load->moveBefore(
          loop->getLoopPreheader()->getTerminator()->getIterator());
      load->updateLocationAfterHoist();
    }
  }

private:
  bool canLeave(LoadInst *load, Loop &loop) {
    if (!loop.getLoopPreheader())
      return false;
    auto [entry, isNew] = safety.try_emplace(&loop);
    if (isNew)
      entry->second.computeLoopSafetyInfo(&loop);
    bool changed = false;
    return entry->second.isGuaranteedToExecute(*load, &dominators, &loop) &&
           loop.makeLoopInvariant(load->getPointerOperand(), changed);
  }

  LoopInfo &loops;
  DominatorTree &dominators;
  std::map<Loop *, ICFLoopSafetyInfo> safety;
};

} // namespace

PreservedAnalyses ReuseLoadsPass::run(Function &function,
                                      FunctionAnalysisManager &analyses) {
  SmallVector<LoadInst *> loads;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      if (auto *load = dyn_cast<LoadInst>(&instruction);
          load && isInitial(*load))
        loads.push_back(load);
  if (loads.empty())
    return PreservedAnalyses::all();

  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  Hoister hoister(analyses.getResult<LoopAnalysis>(function), dominators);
  DenseMap<std::tuple<Value *, int64_t, Type *>, SmallVector<LoadInst *, 1>>
      available;
  for (LoadInst *load : loads) {
    hoister.hoist(load);
    int64_t offset = 0;
    Value *base = GetPointerBaseWithConstantOffset(
        load->getPointerOperand(), offset, function.getDataLayout());
    auto &same = available[{base, offset, load->getType()}];
    auto *earlier = find_if(same, [&](LoadInst *other) {
      return dominators.dominates(other, load);
    });
    if (earlier == same.end()) {
      same.push_back(load);
      continue;
    }
    combineMetadataForCSE(*earlier, load, /*DoesKMove=*/false);
    load->replaceAllUsesWith(*earlier);
    load->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
