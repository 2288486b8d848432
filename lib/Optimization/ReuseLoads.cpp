// Takes loads back past the stores whose types they cannot see: out of loops,
// and to earlier loads of the same place. Nothing moves the other way.

#include "Optimization/EffectiveTypes.h"
#include "Optimization/LLVMPasses.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/MustExecute.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace omp_simt;

namespace {

struct Read {
  LoadInst *load;
  /// The last write that it may see, or where several meet.
  MemoryAccess *source;
};

class Hoister {
public:
  Hoister(LoopInfo &loops, DominatorTree &dominators)
      : loops(loops), dominators(dominators) {}

  void hoist(const Read &read) {
    for (Loop *loop = loops.getLoopFor(read.load->getParent());
         loop && canLeave(read, *loop); loop = loop->getParentLoop()) {
      read.load->moveBefore(
          loop->getLoopPreheader()->getTerminator()->getIterator());
      read.load->updateLocationAfterHoist();
    }
  }

private:
  bool canLeave(const Read &read, Loop &loop) {
    if (!loop.getLoopPreheader() || loop.contains(read.source->getBlock()))
      return false;
    auto [entry, isNew] = safety.try_emplace(&loop);
    if (isNew)
      entry->second.computeLoopSafetyInfo(&loop);
    bool changed = false;
    return entry->second.isGuaranteedToExecute(*read.load, &dominators,
                                               &loop) &&
           loop.makeLoopInvariant(read.load->getPointerOperand(), changed);
  }

  LoopInfo &loops;
  DominatorTree &dominators;
  std::map<Loop *, ICFLoopSafetyInfo> safety;
};

} // namespace

PreservedAnalyses ReuseLoadsPass::run(Function &function,
                                      FunctionAnalysisManager &analyses) {
  RevealedTypes types(function);
  if (types.empty())
    return PreservedAnalyses::all();
  auto &dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  MemorySSA memory(function, &analyses.getResult<AAManager>(function),
                   &dominators);
  SmallVector<Read> reads;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      if (auto *load = dyn_cast<LoadInst>(&instruction);
          load && load->isSimple())
        reads.push_back(
            {load, memory.getWalker()->getClobberingMemoryAccess(load)});

  Hoister hoister(analyses.getResult<LoopAnalysis>(function), dominators);
  const DataLayout &layout = function.getDataLayout();
  DenseMap<std::tuple<Value *, int64_t, Type *, MemoryAccess *>,
           SmallVector<LoadInst *, 1>>
      available;
  for (const Read &read : reads) {
    hoister.hoist(read);
    int64_t offset = 0;
    Value *base = GetPointerBaseWithConstantOffset(
        read.load->getPointerOperand(), offset, layout);
    auto &same = available[{base, offset, read.load->getType(), read.source}];
    auto *earlier = find_if(same, [&](LoadInst *other) {
      return dominators.dominates(other, read.load);
    });
    if (earlier == same.end()) {
      same.push_back(read.load);
      continue;
    }
    combineMetadataForCSE(*earlier, read.load, /*DoesKMove=*/false);
    read.load->replaceAllUsesWith(*earlier);
    read.load->eraseFromParent();
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
