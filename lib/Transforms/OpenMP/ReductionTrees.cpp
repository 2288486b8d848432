// Combines the private copies of lanes and of threads, in a fixed order.

#include "omp-simt/Transforms/OpenMP/ReductionTrees.h"

using namespace mlir;
using namespace mlir::omp_simt;
using ::omp_simt::kMaxBlockSize;
using Shape = Reduction::Shape;

/// Leaves the combination of lanes 0, `first`, 2 * `first`, ... in lane 0.
static Value butterfly(Emitter &emit, const Reduction &reduction, Value value,
                       unsigned first, unsigned lanes, IntegerAttr width) {
  for (unsigned distance = first; distance < lanes; distance *= 2) {
    Value other =
        emit.make<ShuffleXorOp>(value, emit.i32(distance), Value(), width);
    value = reduction.combine(emit, value, other);
  }
  return value;
}

Value mlir::omp_simt::combineOverLanes(Emitter &emit,
                                       const Reduction &reduction, Value value,
                                       unsigned lanes) {
  value = butterfly(emit, reduction, value, 1, lanes, nullptr);
  if (lanes == 1 || reduction.isCommutative())
    return value;
  return emit.make<ShuffleIdxOp>(value, emit.i32(0), Value(), IntegerAttr());
}

/// Runs `body` with each element of a copy and the address of the original's.
static void forEachElement(Emitter &emit, const ReductionCopy &item,
                           function_ref<void(Value, Value)> body) {
  const Reduction &reduction = item.reduction;
  Value count = reduction.getCount(emit, item.copy);
  emit.ifThen(emit.negate(emit.isZero(count)), [&] {
    emit.repeat(count, [&](Value index) {
      body(emit.load(reduction.getElementType(),
                     reduction.getElementAddress(emit, item.copy, index)),
           reduction.getElementAddress(emit, reduction.getOriginal(), index));
    });
  });
}

LaneReductions::LaneReductions(Emitter &emit, ArrayRef<ReductionCopy> copies,
                               unsigned lanes) {
  for (const ReductionCopy &item : copies) {
    const Reduction &reduction = item.reduction;
    auto combineWhole = [&] {
      reduction.combineInto(emit, reduction.getOriginal(), item.copy);
    };
    if (lanes == 1) {
      combineWhole();
    } else if (reduction.getShape() == Shape::Scalar) {
      Value own = emit.load(reduction.getElementType(), item.copy);
      totals.emplace_back(reduction,
                          combineOverLanes(emit, reduction, own, lanes));
    } else if (reduction.getShape() == Shape::Array) {
      // A lane may still be reading the original to initialize its copy.
      emit.make<BarrierOp>();
      forEachElement(emit, item, [&](Value own, Value original) {
        Value total = butterfly(emit, reduction, own, 1, lanes, nullptr);
        emit.ifThen(emit.isZero(emit.make<LaneIdOp>()),
                    [&] { reduction.accumulate(emit, original, total); });
      });
    } else {
      emit.repeat(emit.i32(lanes), [&](Value turn) {
        emit.ifThen(emit.make<OrderedTurnOp>(turn, Value(), IntegerAttr()),
                    combineWhole);
      });
    }
    reduction.release(emit, item.copy);
  }
}

void LaneReductions::finish(Emitter &emit) const {
  for (const auto &[reduction, total] : totals)
    reduction.accumulate(emit, reduction.getOriginal(), total);
}

/// For a warp of which only the first `active` lanes belong to the team.
static Value combineOverPartialWarp(Emitter &emit, const Reduction &reduction,
                                    Value value, Value lane, Value active,
                                    unsigned first) {
  Value mask = emit.lowBits(active);
  for (unsigned distance = first; distance < kWarpSize; distance *= 2) {
    Value partner = emit.add(lane, emit.i32(distance));
    Value exists = emit.ult(partner, active);
    Value other =
        emit.make<ShuffleIdxOp>(value, emit.select(exists, partner, lane), mask,
                                emit.getI32IntegerAttr(kWarpSize));
    value =
        emit.ifElse(
                exists,
                [&] { return Values{reduction.combine(emit, value, other)}; },
                [&] { return Values{value}; })
            .front();
  }
  return value;
}

WarpTotals::WarpTotals(Emitter &emit, const Reduction &reduction, Value value,
                       const Team &team, ModuleContext &context)
    : reduction(reduction), team(team) {
  unsigned lanes = team.getLanes();
  unsigned mostLanes =
      team.getStaticSize().value_or(kMaxBlockSize / lanes) * lanes;
  Type type = reduction.getElementType();
  global = createTeamShared(
      context.getTable(), "warp_totals",
      LLVM::LLVMArrayType::get(type, llvm::divideCeil(mostLanes, kWarpSize)));
  Value size = team.getSize(emit);

  onEachLane(emit, lanes, [&] {
    Value blockLane = getBlockLane(emit, lanes);
    Value lane = emit.bitAnd(blockLane, emit.i32(kWarpSize - 1));
    if (lanes == kWarpSize ||
        (team.getStaticSize() && mostLanes % kWarpSize == 0)) {
      value = butterfly(emit, reduction, value, lanes, kWarpSize,
                        emit.getI32IntegerAttr(kWarpSize));
    } else {
      Value fromHere =
          emit.sub(emit.mul(size, emit.i32(lanes)), emit.sub(blockLane, lane));
      value = combineOverPartialWarp(emit, reduction, value, lane,
                                     emit.umin(fromHere, emit.i32(kWarpSize)),
                                     lanes);
    }
    emit.ifThen(emit.isZero(lane), [&] {
      Value warp = emit.udiv(blockLane, emit.i32(kWarpSize));
      emit.store(value,
                 emit.elementAddress(getAddress(emit, global), type, warp));
    });
  });
}

Value WarpTotals::gather(Emitter &emit) const {
  Type type = reduction.getElementType();
  Value slots = getAddress(emit, global);
  Value lastLane = emit.sub(
      emit.mul(team.getSize(emit), emit.i32(team.getLanes())), emit.i32(1));
  Value lastWarp = emit.udiv(lastLane, emit.i32(kWarpSize));
  Value first = emit.load(type, slots);
  auto combineRest = [&]() -> Values {
    Values last = emit.doWhile(
        {emit.i32(1), first}, [&](ValueRange state) -> Emitter::LoopStep {
          Value next =
              emit.load(type, emit.elementAddress(slots, type, state[0]));
          Value total = reduction.combine(emit, state[1], next);
          return {emit.ult(state[0], lastWarp),
                  {emit.add(state[0], emit.i32(1)), total}};
        });
    return {last[1]};
  };
  return emit
      .ifElse(
          emit.isZero(lastWarp), [&] { return Values{first}; }, combineRest)
      .front();
}

void ThreadReductions::start(Emitter &emit, ArrayRef<ReductionCopy> copies,
                             const Team &team, ModuleContext &context) {
  for (const ReductionCopy &item : copies) {
    const Reduction &reduction = item.reduction;
    auto combineWhole = [&] {
      reduction.combineInto(emit, reduction.getOriginal(), item.copy);
    };
    if (team.isSerial()) {
      combineWhole();
    } else if (reduction.getShape() == Shape::Scalar) {
      totals.emplace_back(emit, reduction,
                          emit.load(reduction.getElementType(), item.copy),
                          team, context);
    } else if (reduction.getShape() == Shape::Array) {
      forEachElement(emit, item, [&](Value own, Value original) {
        WarpTotals element(emit, reduction, own, team, context);
        team.barrier(emit);
        team.onFirstThread(emit, [&] {
          reduction.accumulate(emit, original, element.gather(emit));
        });
        team.barrier(emit);
      });
    } else {
      emit.repeat(team.getSize(emit), [&](Value turn) {
        team.barrier(emit);
        emit.ifThen(emit.eq(turn, team.getThreadNum(emit)), combineWhole);
      });
    }
    reduction.release(emit, item.copy);
  }
}

void ThreadReductions::finish(Emitter &emit) const {
  for (const WarpTotals &total : totals) {
    const Reduction &reduction = total.getReduction();
    reduction.accumulate(emit, reduction.getOriginal(), total.gather(emit));
  }
}

void mlir::omp_simt::finishWorksharing(Emitter &emit,
                                       ArrayRef<ReductionCopy> copies,
                                       const Team &team, bool nowait,
                                       ModuleContext &context) {
  if (!copies.empty()) {
    ThreadReductions reductions;
    reductions.start(emit, copies, team, context);
    team.barrier(emit);
    team.onFirstThread(emit, [&] { reductions.finish(emit); });
  }
  if (!nowait || !copies.empty())
    team.barrier(emit);
}
