// `ordered` regions, for lanes and for threads.

#include "omp-simt/Transforms/OpenMP/Ordered.h"

using namespace mlir;
using namespace mlir::omp_simt;

void mlir::omp_simt::lowerOrderedRegions(Emitter &emit, omp::LoopNestOp loop,
                                         TakeTurn takeTurn) {
  Value hadTurn = emit.variable(emit.getI1Type());
  emit.store(emit.boolean(false), hadTurn);
  for (auto region : collectOps<omp::OrderedRegionOp>(loop)) {
    Emitter at(region);
    takeTurn(at, [&] { at.moveRegion(region.getRegion()); });
    at.store(at.boolean(true), hadTurn);
    region.erase();
  }
  for (auto yield : llvm::to_vector(loop.getRegion().getOps<omp::YieldOp>())) {
    Emitter at(yield);
    at.ifThen(at.negate(at.load(at.getI1Type(), hadTurn)),
              [&] { takeTurn(at, [] {}); });
  }
}

void mlir::omp_simt::takeTurnOfLane(Emitter &emit, Round round,
                                    function_ref<void()> body) {
  // Lanes that wait in different regions still meet, barrier by barrier.
  emit.repeat(round.count, [&](Value turn) {
    emit.ifThen(emit.make<OrderedTurnOp>(turn, round.mask, IntegerAttr()),
                body);
  });
}

void mlir::omp_simt::takeTurnOfThread(Emitter &emit, Value next,
                                      Value iteration,
                                      function_ref<void()> body) {
  iteration = emit.zextOrTrunc(iteration, emit.getI64Type());
  waitFor(emit, next, iteration, SyncScope::Block);
  body();
  storeRelease(emit, emit.add(iteration, emit.i64(1)), next, SyncScope::Block);
}
