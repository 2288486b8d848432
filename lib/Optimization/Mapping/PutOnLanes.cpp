// Makes simd loops of sequential ones, where that is provably the same.

#include "Independence.h"
#include "RaiseLoops.h"
#include "Steps.h"
#include "Transforms/Dependences/RuntimeChecks.h"

#include "Analysis/SimdWidth.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::omp_simt;

static LogicalResult makeSimd(ForOp loop, const Aliases &aliases) {
  Emitter emit(loop);
  auto simd = emit.make<SimdOp>(TypeRange(), IntegerAttr());
  emit.buildRegion(simd.getBody(), {}, [&](ValueRange) {
    loop->moveBefore(emit.getInsertionBlock(), emit.getInsertionPoint());
    return Values();
  });
  Subscripts subscripts(simd, aliases);
  DependenceTest test(loop, subscripts);
  test.invariants.allowPerishable();
  if (!areIndependent(loop, subscripts, test)) {
    loop->moveBefore(simd);
    simd.erase();
    return failure();
  }
  loop.setWorkers(Workers::Lanes);
  if (test.conditions.size() == 0)
    return success();
  emit.setInsertionPoint(simd);
  Value holds = emitChecks(emit, test.conditions, test.invariants);
  IRMapping copies;
  chooseBetween(holds, simd, simd->clone(copies));
  limitToOneLane(copies.lookup(loop.getOperation()), "its arrays overlap");
  return success();
}

/// Whether `region` has a call or a loop in which all lanes would do the same.
static bool hasSequentialWork(Region &region, const Calls &calls) {
  auto hasLanes = [](Operation &op) {
    return isa<SimdOp>(op) || containsOp<SimdOp>(&op);
  };
  for (auto scc = llvm::scc_begin(&region); !scc.isAtEnd(); ++scc)
    if (scc.hasCycle() && llvm::none_of(*scc, [&](Block *block) {
          return llvm::any_of(*block, hasLanes);
        }))
      return true;
  return llvm::any_of(region.getOps(), [&](Operation &op) {
    return calls.getDefinedCallee(&op) ||
           (isa<ForOp>(op) &&
            (!hasLanes(op) || hasSequentialWork(op.getRegion(0), calls)));
  });
}

LogicalResult mlir::omp_simt::putOnLanes(Function kernel,
                                         const Footprints &footprints) {
  bool isSequential = !containsOp<TeamsOp, ParallelOp>(kernel);
  std::optional<MainLoop> main = MainLoop::find(kernel);
  if (!isSequential &&
      (!main || !main->parallel || main->loop.isSharedBy(Workers::Lanes)))
    return failure();
  Region &body = isSequential ? kernel.getBody() : main->loop.getBody();
  bool costsNoThreads = isSequential || containsOp<SimdOp>(kernel);
  promoteScalars(body);
  raiseLoops(body, footprints);

  Aliases aliases(kernel, footprints);
  Subscripts subscripts(isSequential ? kernel : main->getScope(), aliases);
  SmallVector<ForOp> loops;
  body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<SimdOp, ParallelOp>(op))
      return WalkResult::skip();
    auto loop = dyn_cast<ForOp>(op);
    if (!loop || loop.getWorkers() != Workers::None ||
        loop.getNumResults() != 0 || containsOp<SimdOp>(loop) ||
        findFastestCounter(loop, subscripts) !=
            subscripts.getCounters(loop).back())
      return WalkResult::advance();
    loops.push_back(loop);
    return WalkResult::skip();
  });
  bool hasChanged = false;
  for (ForOp loop : llvm::reverse(loops))
    hasChanged |= succeeded(makeSimd(loop, aliases));
  return success(hasChanged && (costsNoThreads ||
                                !hasSequentialWork(body, footprints.calls)));
}
