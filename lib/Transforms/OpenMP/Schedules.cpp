// Ways to divide a range of iterations between teams or threads.

#include "omp-simt/Transforms/OpenMP/Schedules.h"

#include "omp-simt/Transforms/OpenMP/Team.h"

using namespace mlir;
using namespace mlir::omp_simt;

void mlir::omp_simt::forOwnBlock(Emitter &emit, IterationRange range,
                                 Share share, ChunkBody body) {
  Type type = range.span.getType();
  Value index = emit.zextOrTrunc(share.index, type);
  Value count = emit.zextOrTrunc(share.count, type);
  // Workers up to `lastLong` take `quotient + 1` iterations, the rest one less.
  Value quotient = emit.udiv(range.span, count);
  Value lastLong = emit.urem(range.span, count);
  Value isLong = emit.ule(index, lastLong);
  emit.ifThen(emit.bitOr(isLong, emit.negate(emit.isZero(quotient))), [&] {
    Value one = emit.constant(type, 1);
    Value before = emit.add(emit.mul(index, quotient),
                            emit.umin(index, emit.add(lastLong, one)));
    body({emit.add(range.first, before),
          emit.select(isLong, quotient, emit.sub(quotient, one))});
  });
}

/// The part of `range` that starts at `start` and has at most `size`
/// iterations.
static IterationRange getChunk(Emitter &emit, IterationRange range, Value start,
                               Value size) {
  Type type = range.span.getType();
  start = emit.zextOrTrunc(start, type);
  Value span = emit.zextOrTrunc(emit.sub(size, emit.like(size, 1)), type);
  return {emit.add(range.first, start),
          emit.umin(span, emit.sub(range.span, start))};
}

void mlir::omp_simt::forOwnChunks(Emitter &emit, IterationRange range,
                                  Share share, Value size, ChunkBody body) {
  size = emit.zextOrTrunc(size, range.span.getType());
  forEachStrided(emit, emit.udiv(range.span, size), share.index, share.count,
                 [&](Value chunk) {
                   body(getChunk(emit, range, emit.mul(chunk, size), size));
                 });
}

static Value claim(Emitter &emit, Value counter, Value iterations) {
  return emit.make<LLVM::AtomicRMWOp>(
      LLVM::AtomicBinOp::add, counter, iterations,
      LLVM::AtomicOrdering::monotonic, getSyncScopeName(SyncScope::Block));
}

/// Claims chunks until none is left.
static void forClaimedChunks(Emitter &emit, IterationRange range, Value counter,
                             function_ref<Value(Value span)> getSize,
                             ChunkBody body) {
  Value span = emit.zextOrTrunc(range.span, emit.getI64Type());
  emit.doWhile({}, [&](ValueRange) -> Emitter::LoopStep {
    Value size = getSize(span);
    Value start = claim(emit, counter, size);
    Value hasChunk = emit.ule(start, span);
    emit.ifThen(hasChunk, [&] { body(getChunk(emit, range, start, size)); });
    return {hasChunk, {}};
  });
}

void mlir::omp_simt::forDynamicChunks(Emitter &emit, IterationRange range,
                                      Value counter, Value size,
                                      ChunkBody body) {
  size = emit.zextOrTrunc(size, emit.getI64Type());
  forClaimedChunks(emit, range, counter, [&](Value) { return size; }, body);
}

void mlir::omp_simt::forGuidedChunks(Emitter &emit, IterationRange range,
                                     Value counter, Value workers, Value size,
                                     ChunkBody body) {
  Type type = emit.getI64Type();
  auto getSize = [&](Value span) {
    // All workers may see the same count, so each takes half of its share.
    Value left =
        emit.make<LLVM::USubSat>(span, claim(emit, counter, emit.i64(0)));
    Value parts = emit.mul(emit.zextOrTrunc(workers, type), emit.i64(2));
    return emit.umax(emit.udiv(left, parts), emit.zextOrTrunc(size, type));
  };
  forClaimedChunks(emit, range, counter, getSize, body);
}
