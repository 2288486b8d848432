// Combines the private copies of teams, in a fixed order.

#include "omp-simt/Transforms/OpenMP/TeamReductions.h"

#include "omp-simt/Analysis/PointerUses.h"
#include "omp-simt/Transforms/OpenMP/IterationSpace.h"
#include "omp-simt/Transforms/OpenMP/ReductionTrees.h"

using namespace mlir;
using namespace mlir::omp_simt;
using ::omp_simt::kWorkspaceHeaderBytes;
using Shape = Reduction::Shape;

static constexpr uint64_t kMaxStoredBytes = 32768;
/// Reductions of arrays cost time per block, so more blocks than this lose.
static constexpr uint32_t kMaxBlocksForArrays = 512,
                          kMaxBlocksForAtomics = 2048;
// Words of the workspace's header.
static constexpr int64_t kFinishedOffset = 0, kTurnOffset = 128;

static Value getWorkspace(Emitter &emit, int64_t offset) {
  return emit.byteAddress(emit.make<WorkspaceOp>().getAddress(),
                          emit.i64(offset));
}

void mlir::omp_simt::continueInLastBlock(Emitter &emit) {
  Value last = emit.sub(emit.make<BlockCountOp>(), emit.i32(1));
  // The last block wraps the counter back to zero.
  Value finished = emit.make<LLVM::AtomicRMWOp>(
      LLVM::AtomicBinOp::uinc_wrap, getWorkspace(emit, kFinishedOffset), last,
      LLVM::AtomicOrdering::acq_rel, getSyncScopeName(SyncScope::Device));
  emit.returnUnless(emit.eq(finished, last));
}

/// Runs `body` in the code of each thread of the block.
static void onEachThread(Emitter &emit, const Team &team,
                         function_ref<void()> body) {
  if (!team.isSerial())
    emit.make<ParallelEnterOp>();
  body();
  if (!team.isSerial())
    emit.make<ParallelExitOp>();
}

/// Shares out 0 to `count` - 1 between the CUDA threads of the block.
static void forOwnIndices(Emitter &emit, const Team &team, Value count,
                          function_ref<void(Value)> body) {
  unsigned lanes = team.getLanes();
  Value stride = emit.mul(team.getSize(emit), emit.i32(lanes));
  emit.ifThen(emit.negate(emit.isZero(count)), [&] {
    forEachStrided(emit, emit.sub(count, emit.like(count, 1)),
                   getBlockLane(emit, lanes), stride, body);
  });
}

void TeamReductions::forEachOnBlock(Emitter &emit, Value count,
                                    function_ref<void(Value)> body) const {
  onEachThread(emit, team, [&] {
    onEachLane(emit, team.getLanes(),
               [&] { forOwnIndices(emit, team, count, body); });
  });
}

void TeamReductions::forEachElement(
    Emitter &emit, const ReductionCopy &item,
    function_ref<void(Value, Value)> body) const {
  const Reduction &reduction = item.reduction;
  forEachOnBlock(emit, reduction.getCount(emit, item.copy), [&](Value index) {
    Value own = emit.load(reduction.getElementType(),
                          reduction.getElementAddress(emit, item.copy, index));
    body(own,
         reduction.getElementAddress(emit, reduction.getOriginal(), index));
  });
}

Value TeamReductions::createCopy(Emitter &emit,
                                 const Reduction &reduction) const {
  if (reduction.getShape() != Shape::Array)
    return reduction.createCopy(emit);
  return reduction.createCopy(emit, [&](Value copy, Value initial) {
    forEachOnBlock(emit, reduction.getCount(emit, copy), [&](Value index) {
      emit.store(initial, reduction.getElementAddress(emit, copy, index));
    });
  });
}

void TeamReductions::store(Emitter &emit, const ReductionCopy &item) {
  const Reduction &reduction = item.reduction;
  Type type = reduction.getElementType();
  uint64_t count = *reduction.getStaticCount();
  Value earlier = emit.mul(emit.widen(emit.make<BlockCountOp>()),
                           emit.i64(getLaunchInfo(kernel).reductionBytes));
  Value copies =
      emit.byteAddress(getWorkspace(emit, kWorkspaceHeaderBytes), earlier);
  updateLaunchInfo(kernel, [&](LaunchInfo &info) {
    info.reductionBytes +=
        llvm::alignTo(count * getAllocationSize(type, context.layout), 32);
  });
  stored.push_back({reduction, copies});

  Value first = emit.mul(emit.widen(emit.make<BlockIdOp>()), emit.i64(count));
  auto storeElement = [&](Value index) {
    emit.store(
        emit.load(type, reduction.getElementAddress(emit, item.copy, index)),
        emit.elementAddress(copies, type, emit.add(first, index)));
  };
  if (reduction.getShape() == Shape::Scalar)
    storeElement(emit.i64(0));
  else
    forEachOnBlock(emit, emit.i64(count), storeElement);
}

void TeamReductions::combineInTurns(Emitter &emit,
                                    ArrayRef<ReductionCopy> copies) const {
  Value turn = getWorkspace(emit, kTurnOffset);
  Value block = emit.make<BlockIdOp>();
  waitFor(emit, turn, block, SyncScope::Device);
  for (const ReductionCopy &item : copies) {
    const Reduction &reduction = item.reduction;
    if (reduction.getShape() == Shape::Opaque)
      reduction.combineInto(emit, reduction.getOriginal(), item.copy);
    else
      forEachElement(emit, item, [&](Value own, Value original) {
        reduction.accumulate(emit, original, own);
      });
  }
  Value next =
      emit.urem(emit.add(block, emit.i32(1)), emit.make<BlockCountOp>());
  storeRelease(emit, next, turn, SyncScope::Device);
}

void TeamReductions::start(Emitter &emit, ArrayRef<ReductionCopy> copies) {
  SmallVector<ReductionCopy> inTurns;
  for (const ReductionCopy &item : copies) {
    const Reduction &reduction = item.reduction;
    std::optional<uint64_t> count = reduction.getStaticCount();
    std::optional<LLVM::AtomicBinOp> kind = reduction.getAtomicKind();
    if (kind)
      forEachElement(emit, item, [&](Value own, Value original) {
        emit.make<LLVM::AtomicRMWOp>(*kind, original, own,
                                     LLVM::AtomicOrdering::monotonic,
                                     getSyncScopeName(SyncScope::Device));
      });
    else if (count && *count * getAllocationSize(reduction.getElementType(),
                                                 context.layout) <=
                          kMaxStoredBytes)
      store(emit, item);
    else
      inTurns.push_back(item);
    if (reduction.getShape() != Shape::Scalar)
      updateLaunchInfo(kernel, [&](LaunchInfo &info) {
        uint32_t most = kind ? kMaxBlocksForAtomics : kMaxBlocksForArrays;
        info.maxGridSize =
            info.maxGridSize ? std::min(info.maxGridSize, most) : most;
      });
  }
  if (!inTurns.empty())
    combineInTurns(emit, inTurns);
  for (const auto &[reduction, copy] : copies)
    reduction.release(emit, copy);
}

void TeamReductions::finishScalar(Emitter &emit, const Stored &item) const {
  const Reduction &reduction = item.reduction;
  Type type = reduction.getElementType();
  Value total;
  std::optional<WarpTotals> warps;
  onEachThread(emit, team, [&] {
    onEachLane(emit, team.getLanes(), [&] {
      Value own = reduction.createCopy(emit);
      forOwnIndices(emit, team, emit.make<BlockCountOp>(), [&](Value block) {
        reduction.accumulate(
            emit, own,
            emit.load(type, emit.elementAddress(item.copies, type, block)));
      });
      total = combineOverLanes(emit, reduction, emit.load(type, own),
                               team.getLanes());
      reduction.release(emit, own);
    });
    if (!team.isSerial())
      warps.emplace(emit, reduction, total, team, context);
  });
  reduction.accumulate(emit, reduction.getOriginal(),
                       warps ? warps->gather(emit) : total);
}

void TeamReductions::finishArray(Emitter &emit, const Stored &item) const {
  const Reduction &reduction = item.reduction;
  Type type = reduction.getElementType();
  Value count = emit.i64(*reduction.getStaticCount());
  forEachOnBlock(emit, count, [&](Value index) {
    Value original =
        reduction.getElementAddress(emit, reduction.getOriginal(), index);
    Value total = emit.variable(type);
    emit.store(emit.load(type, original), total);
    emit.repeat(emit.widen(emit.make<BlockCountOp>()), [&](Value block) {
      Value position = emit.add(emit.mul(block, count), index);
      reduction.accumulate(
          emit, total,
          emit.load(type, emit.elementAddress(item.copies, type, position)));
    });
    emit.store(emit.load(type, total), original);
  });
}

void TeamReductions::finish(Emitter &emit) const {
  for (const Stored &item : stored) {
    if (item.reduction.getShape() == Shape::Scalar)
      finishScalar(emit, item);
    else
      finishArray(emit, item);
  }
}
