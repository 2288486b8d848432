// The innermost part of every OpenMP loop: the one that runs its body.

#include "omp-simt/Transforms/OpenMP/LaneLoop.h"

#include "omp-simt/Analysis/SimdWidth.h"
#include "omp-simt/Transforms/OpenMP/Ordered.h"
#include "omp-simt/Transforms/OpenMP/ReductionTrees.h"
#include "omp-simt/Transforms/Privatization.h"

using namespace mlir;
using namespace mlir::omp_simt;
using Iteration = IterationSpace::Iteration;

LaneLoop::LaneLoop(omp::LoopNestOp loop, Operation *scanWrapper,
                   ModuleContext &context)
    : loop(loop), simd(dyn_cast<omp::SimdOp>(loop->getParentOp())),
      scanWrapper(scanWrapper), context(context) {
  if (!simd || simd->hasAttr(kSerialAttr))
    return;
  groupWidth = getGroupWidth(simd).value_or(1);
  lanes = std::min(groupWidth, getSafeWidth(simd).lanes);
  ordersRounds =
      lanes > 1 &&
      (simd.getSafelen() ||
       containsOp<omp::OrderedRegionOp, BarrierOp, OrderedTurnOp>(loop));
  inRounds = ordersRounds || (lanes > 1 && scanWrapper) ||
             (groupWidth > 1 && containsOp<GroupOpInterface>(loop));
}

void LaneLoop::emitLoop(Emitter &emit, const IterationSpace &space,
                        const Work &work,
                        function_ref<void(const Iteration &, Round)> body) {
  Value zero = emit.i32(0);
  Value lane = groupWidth > 1 ? emit.make<LaneIdOp>() : zero;
  Value used = emit.i32(lanes);
  if (lanes > 1 && simd.getIfExpr())
    used = emit.select(simd.getIfExpr(), used, emit.i32(1));

  Value offset = inRounds ? zero : lane, stride = used;
  for (Share share : llvm::reverse(work.shares)) {
    offset = emit.add(emit.mul(share.index, stride), offset);
    stride = emit.mul(stride, share.count);
  }

  // `remaining` counts from the round's first iteration.
  auto getRound = [&](Value remaining) -> Round {
    Value lastLane =
        emit.umin(remaining, emit.zextOrTrunc(emit.sub(used, emit.i32(1)),
                                              remaining.getType()));
    Value count =
        emit.add(emit.zextOrTrunc(lastLane, lane.getType()), emit.i32(1));
    return {lane, count, emit.lowBits(count)};
  };

  bool isOfLanes = work.shares.empty() && lanes > 1;
  bool isFree = !ordersRounds && !work.nextOrdered &&
                getConstant(used) == groupWidth && space.canMark(work.range) &&
                !containsOp<LaneIdOp, GroupOpInterface>(loop);
  if (isFree && isOfLanes)
    return space.forEachMarked(
        emit, lane, stride, ::omp_simt::Workers::Lanes,
        [&](const Iteration &iteration) {
          if (!scanWrapper)
            return body(iteration, {});
          Value rest = iteration.remaining;
          body(iteration, getRound(emit.add(
                              rest, emit.zextOrTrunc(lane, rest.getType()))));
        });
  if (isFree && work.workers && !scanWrapper)
    return space.forEachMarked(
        emit, offset, stride, *work.workers,
        [&](const Iteration &iteration) { body(iteration, {}); });

  if (!inRounds) {
    Value isUsed = getConstant(used) == groupWidth ? emit.boolean(true)
                                                   : emit.ult(lane, used);
    return emit.ifThen(isUsed, [&] {
      space.forEach(emit, work.range, offset, stride, zero,
                    [&](const Iteration &iteration) { body(iteration, {}); });
    });
  }

  space.forEach(emit, work.range, offset, stride, lane,
                [&](const Iteration &iteration) {
                  Round round = getRound(iteration.remaining);
                  emit.ifThen(emit.ult(lane, round.count),
                              [&] { body(iteration, round); });
                  if (ordersRounds)
                    emit.make<BarrierOp>();
                });
}

void LaneLoop::moveBody(Emitter &emit, ValueRange inductionValues,
                        Round round) {
  bool growsStack = false;
  loop.walk([&](Operation *op) {
    if (auto group = dyn_cast<GroupOpInterface>(op);
        group && round.mask && !group.getMask())
      group.getMaskMutable().assign(round.mask);
    if (auto variable = dyn_cast<LLVM::AllocaOp>(op))
      growsStack |= !getConstant(variable.getArraySize());
  });
  std::optional<StackFrame> frame;
  if (growsStack)
    frame.emplace(emit);
  emit.moveRegion(loop.getRegion(), inductionValues);
  if (frame)
    frame->release(emit);
}

void LaneLoop::lower(Emitter &emit, const IterationSpace &space,
                     const Work &work, LinearVariables &linear) {
  std::optional<Scan> scan;
  std::optional<LaneReductions> reductions;

  auto runIteration = [&](const Iteration &iteration, Round round) {
    linear.advance(emit, iteration.logical, space.getAll().span);
    if (scan)
      scan->lowerIteration(emit, loop, round, lanes);
    // One lane of one thread meets `ordered` regions in order by itself.
    if (containsOp<omp::OrderedRegionOp>(loop) || work.nextOrdered)
      lowerOrderedRegions(emit, loop, [&](Emitter &at, auto body) {
        if (work.nextOrdered)
          takeTurnOfThread(at, work.nextOrdered, iteration.logical, body);
        else if (lanes > 1)
          takeTurnOfLane(at, round, body);
        else
          body();
      });
    moveBody(emit, iteration.inductionValues, round);
  };

  onEachLane(emit, groupWidth, [&] {
    StackFrame frame(emit);
    std::optional<PrivateCopies> privates;
    SmallVector<ReductionCopy> copies;
    if (simd)
      privates.emplace(emit, simd, context.symbols);
    if (scanWrapper)
      scan.emplace(emit, scanWrapper, context);
    if (simd && simd != scanWrapper)
      copies = privatizeReductions(emit, simd, context);
    linear.privatize(emit);
    // The last iteration may write an original that another lane still reads.
    if (groupWidth > 1 && privates->readsOriginals())
      emit.make<BarrierOp>();

    emitLoop(emit, space, work, runIteration);

    linear.collect(emit, groupWidth);
    if (scan)
      scan->collect(emit, groupWidth);
    reductions.emplace(emit, copies, groupWidth);
    if (privates)
      privates->release(emit);
    frame.release(emit);
  });

  reductions->finish(emit);
  if (scan)
    scan->finish(emit);
  linear.finish(emit);
}
