// On the host, Flang's code for `teams` hangs, aborts in libomp, or runs each
// iteration in every team. The launch of a kernel is read off the same ops, so
// they have to stay.

#include "Analysis/Calls.h"
#include "Loops.h"
#include "Repairs.h"
#include "Support/Emitter.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// Only a plain static schedule divides `distribute parallel do` between teams,
/// and that fails an assertion if the region gets one thread. So one team runs
/// the loop, with another schedule.
static void repairSharedLoop(omp::WsloopOp loop) {
  auto distribute = dyn_cast<omp::DistributeOp>(loop->getParentOp());
  if (!distribute)
    return;
  distribute.setDistScheduleStatic(false);
  distribute.getDistScheduleChunkSizeMutable().clear();
  auto teams = loop->getParentOfType<omp::TeamsOp>();
  // A procedure cannot tell the teams that call it to be one.
  if (!teams) {
    loop.removeScheduleKindAttr();
    loop.removeScheduleModAttr();
    loop.getScheduleChunkMutable().clear();
    return;
  }
  makeOneTeam(teams);
  if (!loop.getScheduleChunk() &&
      loop.getScheduleKind() != omp::ClauseScheduleKind::Dynamic)
    loop.setScheduleKind(omp::ClauseScheduleKind::Guided);
}

/// Clones a region of a reduction's recipe, and returns what it yields.
static Value apply(Emitter &emit, Region &region, ValueRange arguments) {
  if (region.empty())
    return {};
  IRMapping values;
  values.map(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    emit.clone(op, values);
  ValueRange results = region.front().getTerminator()->getOperands();
  return results.empty() ? Value() : values.lookupOrDefault(results.front());
}

static void lockOtherTeams(Emitter &emit, SymbolTable &symbols) {
  constexpr StringLiteral kLock = "teams reduction";
  if (!symbols.lookup(kLock)) {
    OpBuilder detached(emit.getContext());
    symbols.insert(
        omp::CriticalDeclareOp::create(detached, emit.getLoc(), kLock));
  }
  emit.createBlock(&emit.make<omp::CriticalOp>(
                            FlatSymbolRefAttr::get(emit.getContext(), kLock))
                        .getRegion());
  emit.setInsertionPoint(emit.make<omp::TerminatorOp>());
}

/// The barrier of Flang's reduction waits for threads that do not come, so each
/// team adds its own result. The launch allows no lock beside a `distribute`.
static void lowerReductions(omp::TeamsOp teams, SymbolTable &symbols) {
  if (teams.getReductionVars().empty())
    return;
  bool isAlone = containsOp<omp::DistributeOp>(teams);
  if (isAlone)
    makeOneTeam(teams);
  auto copies =
      cast<omp::BlockArgOpenMPOpInterface>(*teams).getReductionBlockArgs();
  for (auto [original, argument, name] : llvm::zip_equal(
           teams.getReductionVars(), copies,
           teams.getReductionSymsAttr().getAsRange<SymbolRefAttr>())) {
    auto recipe =
        symbols.lookup<omp::DeclareReductionOp>(name.getLeafReference());
    Emitter emit(&teams.getRegion().front().front());
    Value copy = apply(emit, recipe.getAllocRegion(), {});
    bool isByValue = !copy;
    auto read = [&](Value variable) -> Value {
      return isByValue ? emit.make<fir::LoadOp>(variable) : variable;
    };
    auto write = [&](Value value, Value variable) {
      if (isByValue)
        emit.make<fir::StoreOp>(value, variable);
    };
    if (isByValue)
      copy = emit.make<fir::AllocaOp>(recipe.getType());
    write(apply(emit, recipe.getInitializerRegion(), {read(original), copy}),
          copy);
    argument.replaceAllUsesWith(copy);
    for (auto end : teams.getRegion().getOps<omp::TerminatorOp>()) {
      emit.setInsertionPoint(end);
      if (!isAlone)
        lockOtherTeams(emit, symbols);
      write(apply(emit, recipe.getReductionRegion(),
                  {read(original), read(copy)}),
            original);
      apply(emit, recipe.getCleanupRegion(), read(copy));
    }
  }
  reduceInPlace(teams);
}

/// Flang takes a loop that is all of a `teams` for one whose bounds the launch
/// has, and crashes if it has not. Another directive beside it prevents that.
static void hideLoopFromLaunch(omp::DistributeOp distribute) {
  auto loop = cast<omp::LoopNestOp>(distribute.getWrappedLoop());
  auto teams = distribute->getParentOfType<omp::TeamsOp>();
  if (teams && !isForLaunch(loop.getLoopSteps().front()))
    Emitter(&teams.getRegion().front().front())
        .make<omp::FlushOp>(ValueRange());
}

/// A `loop bind(parallel)` outside any `parallel` would wait for the team's
/// idle threads.
static void leaveIdleThreads(omp::WsloopOp loop) {
  auto teams = loop->getParentOfType<omp::TeamsOp>();
  auto parallel = loop->getParentOfType<omp::ParallelOp>();
  if (!teams || (parallel && teams->isAncestor(parallel)))
    return;
  Emitter emit(loop);
  omp::ParallelOperands clauses;
  clauses.ifExpr = emit.boolean(false);
  emit.createBlock(&emit.make<omp::ParallelOp>(clauses).getRegion());
  loop->moveBefore(emit.make<omp::TerminatorOp>());
}

void mlir::omp_simt::repairHostTeams(ModuleOp module) {
  module.walk(repairSharedLoop);
  SymbolTable symbols(module);
  for (auto teams : collectOps<omp::TeamsOp>(module))
    lowerReductions(teams, symbols);
  module.walk(hideLoopFromLaunch);
  module.walk(leaveIdleThreads);
}
