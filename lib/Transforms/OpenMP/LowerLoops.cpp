// Shares out the iterations of a loop between teams and threads.

#include "omp-simt/Analysis/Scopes.h"
#include "omp-simt/Analysis/SimdWidth.h"
#include "omp-simt/Optimization/Passes.h"
#include "omp-simt/Transforms/OpenMP/LaneLoop.h"
#include "omp-simt/Transforms/OpenMP/ParallelReductions.h"
#include "omp-simt/Transforms/OpenMP/ReductionTrees.h"
#include "omp-simt/Transforms/Passes.h"
#include "omp-simt/Transforms/Privatization.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_LOWERLOOPSPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;
using Schedule = omp::ClauseScheduleKind;

namespace {

/// What must be known of a loop before those in and around it change.
struct LoopFacts {
  /// A simd loop in the sequential code of a team with several threads.
  bool isSimdOfTeam = false;
  bool callsOrderedRegion = false;
  /// Its parallel region has no other construct and no branch.
  bool fillsParallelRegion = false;
};

class LoopLowering {
public:
  LoopLowering(omp::LoopNestOp loop, LoopFacts facts, ModuleContext &context);
  LogicalResult run(bool remarks);

private:
  Schedule chooseSchedule();
  void explain();
  void recordShape(Function kernel);
  Value createCounter();
  void shareAmongTeams(Work work);
  void shareAmongThreads(Work work);
  void runOnLanes(const Work &work);

  omp::LoopNestOp loop;
  LoopFacts facts;
  ModuleContext &context;
  omp::DistributeOp distribute;
  omp::WsloopOp wsloop;
  omp::SimdOp simd;
  Operation *outermost = nullptr, *scanWrapper = nullptr;
  /// The wrappers around `simd`, outermost first.
  SmallVector<Operation *> wrappers;

  Team team;
  Schedule schedule = Schedule::Auto;
  /// Why one thread takes all iterations, if it does.
  StringRef oneThreadReason;
  bool keepsReductionsRepeatable = false;

  Emitter emit;
  std::optional<LaneLoop> laneLoop;
  std::optional<IterationSpace> space;
  std::optional<LinearVariables> linear;
};

} // namespace

LoopLowering::LoopLowering(omp::LoopNestOp loop, LoopFacts facts,
                           ModuleContext &context)
    : loop(loop), facts(facts), context(context), emit(loop) {
  SmallVector<omp::LoopWrapperInterface> innermostFirst;
  loop.gatherWrappers(innermostFirst);
  for (Operation *wrapper : llvm::reverse(innermostFirst)) {
    if (auto op = dyn_cast<omp::DistributeOp>(wrapper))
      distribute = op;
    if (auto op = dyn_cast<omp::WsloopOp>(wrapper))
      wsloop = op;
    if (hasScan(wrapper))
      scanWrapper = wrapper;
    if (auto op = dyn_cast<omp::SimdOp>(wrapper))
      simd = op;
    else
      wrappers.push_back(wrapper);
  }
  outermost = innermostFirst.back();
  emit.setInsertionPoint(outermost);

  if (simd && facts.callsOrderedRegion)
    limitToOneLane(simd, "a function that it calls has an ordered region");
  laneLoop.emplace(loop, scanWrapper, context);
  if (wsloop) {
    team = Team::of(wsloop);
    schedule = chooseSchedule();
  }
}

static bool contributesToReduction(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto clauses = dyn_cast<omp::BlockArgOpenMPOpInterface>(op);
        clauses && clauses.numReductionBlockArgs() != 0)
      return true;
  return false;
}

Schedule LoopLowering::chooseSchedule() {
  if (scanWrapper)
    oneThreadReason = "it has a scan";
  else if (wsloop.getOrdered() > 0U)
    oneThreadReason = "its iterations wait for each other";
  else if (wsloop.getOrdered() && (simd || facts.callsOrderedRegion))
    oneThreadReason = "its ordered region is in a simd loop or in a call";

  Schedule kind = wsloop.getScheduleKind().value_or(Schedule::Auto);
  if (kind == Schedule::Static && wsloop.getScheduleChunk() && !simd &&
      getConstant(wsloop.getScheduleChunk()) == 1 && !distribute)
    return Schedule::Auto;
  if (kind != Schedule::Dynamic && kind != Schedule::Guided)
    return kind == Schedule::Static ? kind : Schedule::Auto;
  // Who runs an iteration decides how a sum rounds.
  keepsReductionsRepeatable = contributesToReduction(wsloop);
  if (!keepsReductionsRepeatable)
    return kind;
  return wsloop.getScheduleChunk() ? Schedule::Static : Schedule::Auto;
}

void LoopLowering::explain() {
  Location loc = outermost->getLoc();
  if (!simd) {
    emitRemark(loc, "loop runs on 1 lane of each thread: it is no simd loop");
  } else if (simd->hasAttr(kSerialAttr)) {
    emitRemark(loc, "simd loop runs on 1 lane: it is inside another simd loop");
  } else {
    unsigned lanes = laneLoop->getLanes();
    SimdWidth safe = getSafeWidth(simd), preferred = getPreferredWidth(simd);
    std::string reason = "that is the width of its kernel";
    if (lanes == preferred.lanes)
      reason = preferred.reason;
    else if (lanes == safe.lanes)
      reason = safe.reason;
    InFlightDiagnostic remark = emitRemark(loc, "simd loop runs on ");
    remark << lanes << (lanes == 1 ? " lane: " : " lanes: ") << reason;
    if (lanes > 1 && simd.getIfExpr() && !getConstant(simd.getIfExpr()))
      remark << "; on 1 lane when its if clause is false";
  }
  if (wsloop && !team.isSerial() && !oneThreadReason.empty())
    emitRemark(loc, "loop runs on one thread: ") << oneThreadReason;
  else if (keepsReductionsRepeatable)
    emitRemark(loc, "chunks are dealt out in turn, not claimed, so that the "
                    "reduction gives the same bits on every run");
}

void LoopLowering::recordShape(Function kernel) {
  auto constantChunk = [](Value chunk) {
    return std::clamp<int64_t>(getConstant(chunk).value_or(0), 0, 1 << 20);
  };
  updateLaunchInfo(kernel, [&](LaunchInfo &info) {
    unsigned lanes = laneLoop->getLanes();
    info.iterationsPerTeam =
        constantChunk(distribute.getDistScheduleChunkSize());
    info.iterationsPerThread = 0;
    if (info.iterationsPerTeam)
      return;
    if (wsloop)
      info.iterationsPerThread =
          std::max<unsigned>(lanes, constantChunk(wsloop.getScheduleChunk()));
    else
      info.iterationsPerTeam = lanes;
    if (auto factor = loop->getAttrOfType<IntegerAttr>(kCoarsenedAttr))
      info.iterationsPerThread *= factor.getInt();
  });
}

void LoopLowering::runOnLanes(const Work &work) {
  auto run = [&] { laneLoop->lower(emit, *space, work, *linear); };
  if (!facts.isSimdOfTeam)
    return run();
  emit.make<ParallelEnterOp>();
  emit.ifThen(emit.isZero(emit.make<GroupIdOp>()), run);
  emit.make<ParallelExitOp>();
}

/// A 64-bit word of the team, set to zero once no thread uses it any more.
Value LoopLowering::createCounter() {
  Value counter =
      getAddress(emit, createTeamShared(context.getTable(), "loop_counter",
                                        emit.getI64Type()));
  team.barrier(emit);
  team.onFirstThread(emit, [&] { emit.store(emit.i64(0), counter); });
  team.barrier(emit);
  return counter;
}

void LoopLowering::shareAmongThreads(Work work) {
  if (!wsloop || team.isSerial())
    return runOnLanes(work);
  if (!oneThreadReason.empty())
    return team.onFirstThread(emit, [&] { runOnLanes(work); });

  if (wsloop.getOrdered())
    work.nextOrdered = createCounter();
  Share share{team.getThreadNum(emit), team.getSize(emit)};
  if (schedule == Schedule::Auto) {
    if (facts.fillsParallelRegion && !wsloop.getScheduleKind() &&
        team.getLanes() == laneLoop->getLanes())
      work.workers = work.shares.empty() ? ::omp_simt::Workers::Block
                                         : ::omp_simt::Workers::Grid;
    work.shares.push_back(share);
    return runOnLanes(work);
  }

  IterationRange range = work.range;
  auto runChunk = [&](IterationRange chunk) {
    work.range = chunk;
    runOnLanes(work);
  };
  if (schedule == Schedule::Static && !wsloop.getScheduleChunk())
    return forOwnBlock(emit, range, share, runChunk);

  Value lanes = emit.i32(laneLoop->getLanes());
  Value size = wsloop.getScheduleChunk()
                   ? toCount(emit, wsloop.getScheduleChunk())
                   : lanes;
  if (wsloop.getScheduleSimd()) {
    Value rounds = emit.udiv(emit.sub(size, emit.i32(1)), lanes);
    size = emit.mul(emit.add(rounds, emit.i32(1)), lanes);
  }
  if (schedule == Schedule::Static)
    forOwnChunks(emit, range, share, size, runChunk);
  else if (schedule == Schedule::Dynamic)
    forDynamicChunks(emit, range, createCounter(), size, runChunk);
  else
    forGuidedChunks(emit, range, createCounter(), share.count, size, runChunk);
}

void LoopLowering::shareAmongTeams(Work work) {
  if (!distribute)
    return shareAmongThreads(work);
  Share share{query(emit, QueryKind::TeamNum),
              query(emit, QueryKind::NumTeams)};
  auto runChunk = [&](IterationRange chunk) { shareAmongThreads({chunk}); };
  if (Value size = distribute.getDistScheduleChunkSize())
    return forOwnChunks(emit, work.range, share, toCount(emit, size), runChunk);
  if (distribute.getDistScheduleStatic() || schedule != Schedule::Auto)
    return forOwnBlock(emit, work.range, share, runChunk);
  work.shares.push_back(share);
  shareAmongThreads(work);
}

LogicalResult LoopLowering::run(bool remarks) {
  if (distribute && (scanWrapper || (wsloop && wsloop.getOrdered())))
    return outermost->emitError("a loop that is distributed over teams cannot "
                                "have a scan or be ordered");
  if (scanWrapper && failed(prepareScan(loop, scanWrapper, context)))
    return failure();
  if (remarks)
    explain();
  if (auto function = loop->getParentOfType<Function>();
      distribute && isKernel(function))
    recordShape(function);

  StackFrame frame(emit);
  SmallVector<PrivateCopies> privates;
  SmallVector<ReductionCopy> reductions;
  for (Operation *wrapper : wrappers) {
    privates.emplace_back(emit, wrapper, context.symbols);
    if (wrapper == wsloop && !hasScan(wrapper))
      reductions = privatizeReductions(emit, wrapper, context);
    else if (wrapper != scanWrapper)
      reduceInPlace(wrapper);
  }
  space.emplace(emit, loop);
  linear.emplace(emit, loop);
  // The last iteration writes originals that other threads start from.
  if (wsloop && (wsloop.getPrivateNeedsBarrier() || !linear->empty()))
    team.barrier(emit);

  emit.ifThen(space->isNonEmpty(), [&] { shareAmongTeams({space->getAll()}); });

  if (wsloop)
    finishWorksharing(emit, reductions, team, wsloop.getNowait(), context);
  for (const PrivateCopies &copies : privates)
    copies.release(emit);
  frame.release(emit);
  if (auto parallel = dyn_cast<omp::ParallelOp>(outermost->getParentOp()))
    parallel.setComposite(false);
  outermost->erase();
  return success();
}

static bool fillsParallelRegion(Operation *loop) {
  while (isa<omp::LoopWrapperInterface>(loop->getParentOp()))
    loop = loop->getParentOp();
  return isa<omp::ParallelOp>(loop->getParentOp()) &&
         loop->getParentRegion()->hasOneBlock() &&
         llvm::all_of(*loop->getBlock(), [&](Operation &op) {
           return &op == loop || op.getNumRegions() == 0;
         });
}

static bool hasOrphanedOrderedRegion(Function function) {
  return llvm::any_of(collectOps<omp::OrderedRegionOp>(function), [](auto op) {
    return !op->template getParentOfType<omp::LoopNestOp>();
  });
}

namespace {

struct LowerLoops : mlir::omp_simt::impl::LowerLoopsPassBase<LowerLoops> {
  using Base::Base;

  void runOnOperation() override {
    ModuleContext context(getOperation());
    Calls calls(getOperation());
    FunctionSet ordered = calls.getWithCallers(hasOrphanedOrderedRegion);
    for (Function function : llvm::to_vector(getOperation().getOps<Function>()))
      if (containsOp<omp::LoopNestOp>(function) &&
          failed(lower(function, context, calls, ordered)))
        return signalPassFailure();
  }

  LogicalResult lower(Function function, ModuleContext &context,
                      const Calls &calls, const FunctionSet &ordered) {
    if (failed(checkSpecialized(function)))
      return failure();
    moveLoopReductionsToParallel(function);
    FailureOr<Scopes> scopes = Scopes::compute(function);
    if (failed(scopes))
      return failure();
    SmallVector<std::pair<omp::LoopNestOp, LoopFacts>> loops;
    for (auto loop : collectOps<omp::LoopNestOp>(function)) {
      LoopFacts facts;
      Operation *wrapper = loop->getParentOp();
      facts.isSimdOfTeam =
          isa<omp::SimdOp>(wrapper) && scopes->getLevel(wrapper) == Level::Team;
      facts.callsOrderedRegion =
          !ordered.empty() &&
          llvm::any_of(collectOps<LLVM::CallOp>(loop), [&](Operation *call) {
            return ordered.contains(calls.getDefinedCallee(call));
          });
      facts.fillsParallelRegion = fillsParallelRegion(loop);
      loops.emplace_back(loop, facts);
    }
    for (auto [loop, facts] : loops)
      if (failed(LoopLowering(loop, facts, context).run(remarks)))
        return failure();
    return success();
  }
};

} // namespace
