// Lowers `omp.teams`, and answers the queries that no construct has.

#include "mlir/IR/RegionGraphTraits.h"
#include "omp-simt/Analysis/MemoryAccess.h"
#include "omp-simt/Transforms/OpenMP/IterationSpace.h"
#include "omp-simt/Transforms/OpenMP/TeamReductions.h"
#include "omp-simt/Transforms/Passes.h"
#include "omp-simt/Transforms/Privatization.h"
#include "llvm/ADT/DepthFirstIterator.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_LOWERTEAMSPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;
using ::omp_simt::kMaxGridThreads;

/// Whether every block may run `op` for itself. Opaque calls that get nothing
/// but the kernel's own variables are how front ends initialize those.
static bool isRepeatable(Operation *op, const Calls &calls) {
  auto isOwn = [](Value address) {
    Operation *base = getBaseAddress(address).getDefiningOp();
    return isa_and_present<LLVM::AllocaOp>(base);
  };
  return llvm::all_of(getMemoryAccesses(op, calls), [&](MemoryAccess access) {
    if (!access.writes)
      return true;
    if (!access.address)
      return isa<LLVM::CallOp>(op) && llvm::any_of(op->getOperands(), isOwn);
    // An address that was loaded may be that of a private array.
    return isOwn(access.address) ||
           getBaseAddress(access.address).getDefiningOp<LLVM::LoadOp>();
  });
}

/// Returns whether code with effects follows `teams`.
static FailureOr<bool> checkSurroundings(omp::TeamsOp teams,
                                         const Calls &calls) {
  DenseSet<Block *> later;
  for (Block *successor : teams->getBlock()->getSuccessors())
    later.insert_range(llvm::depth_first(successor));
  if (later.contains(teams->getBlock()))
    return teams.emitError("'teams' cannot be in a loop");

  // Fortran allows no statement there: all that is there makes private copies.
  bool isFromFortran = teams->getParentOfType<Function>().getName().starts_with(
      "__omp_offloading_");
  bool hasEffectsAfter = false;
  for (Operation &op : teams->getParentRegion()->getOps()) {
    if (&op == teams)
      continue;
    if (isa<omp::TeamsOp>(op))
      return op.emitError("a target region can have only one 'teams'");
    bool isAfter = op.getBlock() == teams->getBlock()
                       ? teams->isBeforeInBlock(&op)
                       : later.contains(op.getBlock());
    if (isAfter)
      hasEffectsAfter |=
          isa<AssertOp>(op) ||
          llvm::any_of(getMemoryAccesses(&op, calls),
                       [](auto access) { return access.writes; });
    else if (!isFromFortran && !isRepeatable(&op, calls))
      return op.emitError("a target region that has 'teams' can write only its "
                          "own variables before that construct");
  }
  return hasEffectsAfter;
}

namespace {

class TeamsLowering {
public:
  TeamsLowering(omp::TeamsOp op, ModuleContext &context)
      : op(op), kernel(cast<Function>(op->getParentOp())), context(context),
        reductions(kernel, context), emit(op) {}

  void run(bool hasEffectsAfter) {
    emit.make<TeamsEnterOp>();
    StackFrame frame(emit);
    SmallVector<ReductionCopy> totals;
    for (const Reduction &reduction : Reduction::collect(op, context))
      totals.push_back({reduction, Value()});
    if (Value count = getRequestedCount())
      loopOverTeams(count, totals);
    else
      runTeam(emit.make<BlockIdOp>(), emit.make<BlockCountOp>(), totals);
    reductions.start(emit, totals);
    frame.release(emit);
    emit.make<TeamsExitOp>();

    if (hasEffectsAfter || reductions.needsLastBlock())
      continueInLastBlock(emit);
    reductions.finish(emit);
    op.erase();
  }

private:
  /// Null if each block is to be a team.
  Value getRequestedCount() {
    Value count;
    if (Value clause = op.getNumTeamsUpper()) {
      int64_t most = kMaxGridThreads / getLaunchInfo(kernel).maxBlockSize;
      count = emit.umin(toCount(emit, clause), emit.i32(most));
    }
    if (!op.getIfExpr())
      return count;
    return emit.select(op.getIfExpr(),
                       count ? count : emit.make<BlockCountOp>(), emit.i32(1));
  }

  /// The grid may be smaller than `num_teams` asks for, or larger.
  void loopOverTeams(Value count, MutableArrayRef<ReductionCopy> totals) {
    for (ReductionCopy &total : totals)
      total.copy = reductions.createCopy(emit, total.reduction);
    forEachStrided(emit, emit.sub(count, emit.i32(1)), emit.make<BlockIdOp>(),
                   emit.make<BlockCountOp>(), [&](Value number) {
                     StackFrame frame(emit);
                     SmallVector<ReductionCopy> copies(totals);
                     runTeam(number, count, copies);
                     for (auto [total, own] : llvm::zip(totals, copies)) {
                       own.reduction.combineInto(emit, total.copy, own.copy);
                       own.reduction.release(emit, own.copy);
                     }
                     frame.release(emit);
                   });
  }

  void runTeam(Value number, Value count,
               MutableArrayRef<ReductionCopy> copies) {
    Value limit;
    if (op.getThreadLimit())
      limit = emit.umin(toCount(emit, op.getThreadLimit()),
                        emit.make<GroupCountOp>());
    answerQueries(op.getRegion(), [&](Emitter &, QueryKind kind) {
      if (kind == QueryKind::TeamNum)
        return number;
      if (kind == QueryKind::NumTeams)
        return count;
      return kind == QueryKind::ThreadLimit ? limit : Value();
    });
    PrivateCopies privates(emit, op, context.symbols);
    for (ReductionCopy &item : copies) {
      item.copy = reductions.createCopy(emit, item.reduction);
      item.reduction.bind(item.copy);
    }
    emit.moveRegion(op.getRegion());
    privates.release(emit);
  }

  omp::TeamsOp op;
  Function kernel;
  ModuleContext &context;
  TeamReductions reductions;
  Emitter emit;
};

} // namespace

static void answerOutermostQueries(Function function) {
  answerQueries(function.getBody(),
                [&](Emitter &emit, QueryKind kind) -> Value {
                  if (kind == QueryKind::ThreadLimit && isKernel(function))
                    return emit.make<GroupCountOp>();
                  return emit.i32(kind != QueryKind::TeamNum &&
                                  kind != QueryKind::ThreadNum &&
                                  kind != QueryKind::Level);
                });
}

namespace {

struct LowerTeams : mlir::omp_simt::impl::LowerTeamsPassBase<LowerTeams> {
  void runOnOperation() override {
    ModuleContext context(getOperation());
    Calls calls(getOperation());
    for (Function function : llvm::to_vector(getOperation().getOps<Function>()))
      if (isEntryPoint(function) && failed(lower(function, context, calls)))
        return signalPassFailure();
    eraseUnreachableFunctions(getOperation());
  }

  static LogicalResult lower(Function function, ModuleContext &context,
                             const Calls &calls) {
    if (auto all = function.getOps<omp::TeamsOp>(); !all.empty()) {
      FailureOr<bool> hasEffectsAfter = checkSurroundings(*all.begin(), calls);
      if (failed(hasEffectsAfter) || failed(checkSpecialized(function)))
        return failure();
      TeamsLowering(*all.begin(), context).run(*hasEffectsAfter);
    }
    answerOutermostQueries(function);
    return success();
  }
};

} // namespace
