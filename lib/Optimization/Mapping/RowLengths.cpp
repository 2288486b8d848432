// Slices backwards from the trip counts of a row's simd loops.

#include "RowLengths.h"

#include "Analysis/LastWrites.h"
#include "Analysis/MemoryAccess.h"
#include "omp-simt/Dialect/SimtAttributes.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// A slice is run several times for each row.
static constexpr size_t kMaxSliceOps = 256;

SmallVector<ForOp> mlir::omp_simt::findRowLoops(MainLoop main) {
  SmallVector<ForOp> loops;
  main.loop.getBody().walk<WalkOrder::PreOrder>([&](SimdOp simd) {
    for (auto loop : simd.getBody().getOps<ForOp>())
      if (loop.isSharedBy(Workers::Lanes) && !loop->hasAttr(kFallbackAttr))
        loops.push_back(loop);
    return WalkResult::skip();
  });
  return loops;
}

std::optional<LengthSlice> LengthSlice::find(MainLoop main,
                                             const Aliases &aliases) {
  Block &entry = main.loop.getBody().front();
  LastWrites writes(main.loop, aliases);
  LengthSlice slice;
  slice.ownIndex = main.loop.getIndex();
  SetVector<Operation *> needed;
  // Every row runs its first block, so those ops are safe to run early.
  auto need = [&](Value value) {
    Operation *op = value.getDefiningOp();
    if (value == slice.ownIndex ||
        !main.loop.getBody().isAncestor(value.getParentRegion()))
      return true;
    if (op)
      needed.insert(op);
    return op && op->getBlock() == &entry;
  };
  for (ForOp loop : findRowLoops(main)) {
    if (!need(loop.getTrips()))
      return std::nullopt;
    slice.counts.push_back(loop.getTrips());
  }
  for (Operation &op : llvm::reverse(entry)) {
    // An assertion may be what keeps a later load in bounds.
    if (!needed.contains(&op) && (slice.ops.empty() || !isa<AssertOp>(op))) {
      if (!slice.ops.empty() &&
          (isa<LLVM::CallOp>(op) || op.getNumRegions() != 0))
        return std::nullopt;
      continue;
    }
    auto load = dyn_cast<LLVM::LoadOp>(op);
    bool isRepeatable = isa<AssertOp>(op) || isMemoryEffectFree(&op);
    if (load) {
      AccessedMemory memory{aliases.getPointee(load.getAddr()).object,
                            getTypeTag(load)};
      isRepeatable = !isAtomicOrVolatile(load) && !writes.maySeeWrite(memory);
      if (writes.isWritten(memory))
        slice.perishable.push_back(load);
    }
    if (!isRepeatable || slice.ops.size() == kMaxSliceOps ||
        !llvm::all_of(op.getOperands(), need))
      return std::nullopt;
    slice.ops.push_back(&op);
  }
  std::ranges::reverse(slice.ops);
  return slice;
}

/// It would be a race for a row to overwrite what another reads.
bool LengthSlice::canTest(DependenceTest &test, ForOp loop,
                          Subscripts &subscripts) const {
  const Aliases &aliases = subscripts.aliases;
  SmallVector<Access, 0> reads;
  for (LLVM::LoadOp load : perishable)
    if (!subscripts.isInvariant(subscripts.evaluate(load.getAddr())))
      reads.push_back(Access::of(
          load, aliases.footprints.getEffects(load).front(), subscripts));
  auto visit = [&](Operation *op) {
    for (const Effect &effect : aliases.footprints.getEffects(op))
      for (const Access &read : reads)
        if (effect.writes &&
            aliases.mayOverlap(aliases.getMemory(effect), read.memory) &&
            test.runInIteration(read, Access::of(op, effect, subscripts)) ==
                DependenceTest::Answer::Maybe)
          return WalkResult::interrupt();
    return WalkResult::advance();
  };
  return !loop.walk(visit).wasInterrupted();
}

Value LengthSlice::emit(Emitter &emit, Value index) const {
  IRMapping values;
  values.map(ownIndex, index);
  for (Operation *op : ops)
    emit.clone(*op, values);
  Value longest;
  for (Value count : counts) {
    Value length = emit.widen(values.lookupOrDefault(count));
    longest = longest ? emit.umax(longest, length) : length;
  }
  return longest;
}
