// Lowers parallel regions, and hands the answers to queries to callees.

#include "omp-simt/Transforms/OpenMP/ReductionTrees.h"
#include "omp-simt/Transforms/Passes.h"
#include "omp-simt/Transforms/Privatization.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_LOWERPARALLELPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

static constexpr unsigned kQueryCount = getMaxEnumValForQueryKind() + 1;

/// Gives every function that needs them one parameter per query, and asks the
/// queries at its calls. Returns those functions.
static FunctionSet passQueries(ModuleOp module) {
  Calls calls(module);
  FunctionSet functions = calls.getWithCallers([](Function function) {
    return containsOp<QueryOp, omp::ParallelOp>(function);
  });
  functions.remove_if(isEntryPoint);
  for (auto call : collectOps<LLVM::CallOp>(module)) {
    if (!functions.contains(calls.getDefinedCallee(call)))
      continue;
    Emitter emit(call);
    Values answers;
    for (unsigned kind = 0; kind < kQueryCount; ++kind)
      answers.push_back(query(emit, static_cast<QueryKind>(kind)));
    prependArguments(call, answers);
  }
  Type i32 = IntegerType::get(module.getContext(), 32);
  for (Function function : functions)
    insertParameters(function, 0, SmallVector<Type>(kQueryCount, i32));
  return functions;
}

static Value getRequestedSize(Emitter &emit, omp::ParallelOp op,
                              const Team &team) {
  if (team.isSerial() || team.getStaticSize() || team.isWholeBlock())
    return team.getSize(emit);
  Value size = query(emit, QueryKind::ThreadLimit);
  if (op.getNumThreads())
    size = emit.umin(size, toCount(emit, op.getNumThreads()));
  if (op.getIfExpr())
    size = emit.select(op.getIfExpr(), size, emit.i32(1));
  return size;
}

static void lowerParallel(omp::ParallelOp op, ModuleContext &context) {
  Emitter emit(op);
  Team team = Team::of(op);
  Value size = getRequestedSize(emit, op, team);
  team.setSize(size);
  Value level = emit.add(query(emit, QueryKind::Level), emit.i32(1));
  answerQueries(op.getRegion(), [&](Emitter &at, QueryKind kind) -> Value {
    if (kind == QueryKind::ThreadNum)
      return team.getThreadNum(at);
    if (kind == QueryKind::NumThreads ||
        (kind == QueryKind::OuterNumThreads && !team.isSerial()))
      return size;
    return kind == QueryKind::Level ? level : Value();
  });

  ThreadReductions reductions;
  auto runThread = [&] {
    StackFrame frame(emit);
    PrivateCopies privates(emit, op, context.symbols);
    SmallVector<ReductionCopy> copies = privatizeReductions(emit, op, context);
    if (op.getPrivateNeedsBarrier())
      team.barrier(emit);
    emit.moveRegion(op.getRegion());
    reductions.start(emit, copies, team, context);
    privates.release(emit);
    frame.release(emit);
  };
  if (team.isSerial())
    return runThread();

  emit.make<ParallelEnterOp>();
  emit.ifThen(team.isWholeBlock() ? emit.boolean(true)
                                  : emit.ult(team.getThreadNum(emit), size),
              runThread);
  emit.make<ParallelExitOp>();
  reductions.finish(emit);
}

namespace {

struct LowerParallel
    : mlir::omp_simt::impl::LowerParallelPassBase<LowerParallel> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    for (Function function : module.getOps<Function>())
      if (containsOp<omp::ParallelOp>(function) &&
          failed(checkSpecialized(function)))
        return signalPassFailure();

    ModuleContext context(module);
    FunctionSet callees = passQueries(module);
    for (Operation *op : collectBackwards(module, [](Operation *op) {
           return isa<omp::ParallelOp>(op) && op->getParentOfType<Function>();
         })) {
      lowerParallel(cast<omp::ParallelOp>(op), context);
      op->erase();
    }
    for (Function function : callees)
      answerQueries(function.getBody(), [&](Emitter &, QueryKind kind) {
        return function.getArgument(static_cast<unsigned>(kind));
      });
  }
};

} // namespace
