// Keeps workers from racing on variables that lack a `private` clause.

#include "Analysis/MemoryAccess.h"
#include "Analysis/SimdWidth.h"
#include "Support/Emitter.h"
#include "Support/Stage.h"
#include "Temporaries.h"
#include "omp-simt/Transforms/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_ISOLATESCRATCHPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// The loop in which threads share out iterations around `op`, if it runs only
/// once in `home`.
static ForOp findSharedLoop(Operation *op, Region *home) {
  ForOp found;
  for (op = op->getParentOp(); home->isAncestor(op->getParentRegion());
       op = op->getParentOp())
    if (auto loop = dyn_cast<ForOp>(op))
      found = loop;
  if (!found || !found.isSharedBy(Workers::Threads))
    return nullptr;
  unsigned regions = 0;
  for (op = found; home->isAncestor(op->getParentRegion());
       op = op->getParentOp()) {
    regions += isa<ParallelOp>(op);
    if (op->getBlock()->isReachable(op->getBlock()))
      return nullptr;
  }
  return regions == 1 ? found : nullptr;
}

/// No thread can rely on another's store to a scalar that only one such loop
/// reads, if that is among the `unordered`, so each worker may have its own.
static void giveToWorkers(LLVM::AllocaOp variable,
                          const DenseSet<Operation *> &unordered) {
  Type type = variable.getElemType();
  ForOp loop;
  SmallVector<LLVM::StoreOp> stores;
  for (Operation *user : variable->getUsers()) {
    auto store = dyn_cast<LLVM::StoreOp>(user);
    auto load = dyn_cast<LLVM::LoadOp>(user);
    if (isAtomicOrVolatile(user) ||
        !(store ? store.getValue().getType() == type &&
                      store.getValue() != variable
                : load && load.getType() == type))
      return;
    if (store) {
      stores.push_back(store);
      continue;
    }
    ForOp around = findSharedLoop(load, variable->getParentRegion());
    if (!around || (loop && around != loop))
      return;
    loop = around;
  }
  auto isInLoop = [&](Operation *op) { return loop->isAncestor(op); };
  if (!unordered.contains(loop) || llvm::none_of(stores, isInLoop))
    return;
  // Another thread could be at such a store when this one takes its copy.
  auto parallel = loop->getParentOfType<ParallelOp>();
  if (llvm::any_of(stores, [&](Operation *store) {
        return !isInLoop(store) && parallel->isAncestor(store);
      }))
    return;
  Emitter emit(loop);
  Value own = emit.variable(type);
  own.getDefiningOp()->setDiscardableAttrs(
      variable->getDiscardableAttrDictionary());
  emit.store(emit.load(type, variable), own);
  variable.getResult().replaceUsesWithIf(
      own, [&](OpOperand &use) { return isInLoop(use.getOwner()); });
}

static void limitReusingLoops(ArrayRef<ForOp> loops, const Aliases &aliases,
                              const DenseSet<Value> &temporaries) {
  for (ForOp loop : loops) {
    Subscripts subscripts(loop->getParentOp(), aliases);
    if (std::optional<std::string> name =
            findReuse(loop, subscripts, temporaries))
      limitToOneLane(loop, "its iterations write and read " + *name +
                               ", which is not private");
  }
}

namespace {

struct IsolateScratch
    : mlir::omp_simt::impl::IsolateScratchPassBase<IsolateScratch> {
  void runOnModule() override {
    Calls calls(getOperation());
    DataLayout layout(getOperation());
    DenseSet<Operation *> unordered;
    getOperation().walk([&](ForOp loop) {
      if (loop.isSharedBy(Workers::Threads) && !mayWait(loop, calls))
        unordered.insert(loop);
    });
    for (auto variable : collectOps<LLVM::AllocaOp>(getOperation()))
      if (!isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(
              variable.getElemType()))
        giveToWorkers(variable, unordered);

    auto select = [](Function function) {
      SmallVector<ForOp> loops(collectOps<ForOp>(function));
      llvm::erase_if(
          loops, [](ForOp loop) { return !loop.isSharedBy(Workers::Lanes); });
      return loops;
    };
    forEachWithLaneLoops(calls, layout, select, limitReusingLoops);
  }
};

} // namespace
