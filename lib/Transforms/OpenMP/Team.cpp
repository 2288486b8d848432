// What the lowerings of all OpenMP constructs need.

#include "omp-simt/Transforms/OpenMP/Team.h"

#include "omp-simt/Target/Conventions.h"

using namespace mlir;
using namespace mlir::omp_simt;

void mlir::omp_simt::answerQueries(
    Region &region, function_ref<Value(Emitter &, QueryKind)> answer) {
  SmallVector<QueryOp> queries;
  region.walk([&](QueryOp op) { queries.push_back(op); });
  for (QueryOp op : queries) {
    Emitter emit(op);
    if (Value value = answer(emit, op.getKind())) {
      op.replaceAllUsesWith(value);
      op.erase();
    }
  }
}

Value mlir::omp_simt::toCount(Emitter &emit, Value clause) {
  if (std::optional<int64_t> known = getConstant(clause))
    return emit.i32(std::clamp<int64_t>(*known, 1, INT32_MAX));
  if (clause.getType().getIntOrFloatBitWidth() < 32)
    clause = emit.sextOrTrunc(clause, emit.getI32Type());
  Value positive = emit.make<LLVM::SMaxOp>(clause, emit.like(clause, 1));
  return emit.zextOrTrunc(emit.umin(positive, emit.like(clause, INT32_MAX)),
                          emit.getI32Type());
}

Team Team::ofBlock(Function kernel) {
  Team team;
  LaunchInfo info = getLaunchInfo(kernel);
  team.lanes = info.lanes;
  team.serial = !info.has(LaunchInfo::HasParallel);
  team.wholeBlock = true;
  if (info.blockSize)
    team.staticSize = info.blockSize / info.lanes;
  return team;
}

Team Team::of(Operation *construct) {
  auto function = construct->getParentOfType<Function>();
  auto parallel = isa<omp::ParallelOp>(construct)
                      ? cast<omp::ParallelOp>(construct)
                      : construct->getParentOfType<omp::ParallelOp>();
  if (construct->hasAttr(kSerialAttr) || !parallel || !isKernel(function)) {
    Team team;
    team.lanes = getGroupWidth(function).value_or(1);
    team.serial = construct->hasAttr(kSerialAttr);
    return team;
  }

  Team team = ofBlock(function);
  auto teams = parallel->getParentOfType<omp::TeamsOp>();
  for (Value bound : std::initializer_list<Value>{
           parallel.getNumThreads(), parallel.getIfExpr(),
           teams ? teams.getThreadLimit() : Value()}) {
    if (!bound)
      continue;
    std::optional<int64_t> known = getConstant(bound);
    if (!known || !team.staticSize || bound.getType().isInteger(1)) {
      team.staticSize.reset();
      team.wholeBlock = false;
    } else if (*known < *team.staticSize) {
      team.staticSize = *known;
      team.wholeBlock = false;
    }
  }
  return team;
}

Value Team::getSize(Emitter &emit) const {
  if (serial)
    return emit.i32(1);
  if (staticSize)
    return emit.i32(*staticSize);
  if (wholeBlock)
    return emit.make<GroupCountOp>();
  return size ? size : query(emit, QueryKind::NumThreads);
}

Value Team::getThreadNum(Emitter &emit) const {
  return serial ? emit.i32(0) : emit.make<GroupIdOp>();
}

void Team::barrier(Emitter &emit) const {
  if (!serial)
    emit.make<TeamBarrierOp>(wholeBlock ? Value() : getSize(emit));
}

void Team::onFirstThread(Emitter &emit, function_ref<void()> body) const {
  if (serial)
    return body();
  emit.ifThen(emit.isZero(getThreadNum(emit)), body);
}

Value mlir::omp_simt::getBlockLane(Emitter &emit, unsigned lanes) {
  Value group = emit.make<GroupIdOp>();
  if (lanes == 1)
    return group;
  Value first = emit.mul(group, emit.i32(lanes));
  return emit.add(first, emit.make<LaneIdOp>());
}

void mlir::omp_simt::onEachLane(Emitter &emit, unsigned lanes,
                                function_ref<void()> body) {
  if (lanes > 1)
    emit.make<SimdEnterOp>();
  body();
  if (lanes > 1)
    emit.make<SimdExitOp>();
}

StringRef mlir::omp_simt::getSyncScopeName(SyncScope scope) {
  return scope == SyncScope::Block ? kBlockScope : kDeviceScope;
}

template <typename AccessOp>
static void makeAtomic(AccessOp access, Type type,
                       LLVM::AtomicOrdering ordering, SyncScope scope) {
  access.setOrdering(ordering);
  access.setSyncscope(getSyncScopeName(scope));
  access.setAlignment(type.getIntOrFloatBitWidth() / 8);
}

void mlir::omp_simt::storeRelease(Emitter &emit, Value value, Value address,
                                  SyncScope scope) {
  makeAtomic(emit.make<LLVM::StoreOp>(value, address), value.getType(),
             LLVM::AtomicOrdering::release, scope);
}

void mlir::omp_simt::waitFor(Emitter &emit, Value address, Value expected,
                             SyncScope scope) {
  emit.doWhile({}, [&](ValueRange) -> Emitter::LoopStep {
    auto seen = emit.make<LLVM::LoadOp>(expected.getType(), address);
    makeAtomic(seen, expected.getType(), LLVM::AtomicOrdering::acquire, scope);
    return {emit.ne(seen, expected), {}};
  });
}
