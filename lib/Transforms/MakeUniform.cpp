// Makes code that several lanes run redundantly take effect once.

#include "Analysis/PointerUses.h"
#include "Support/ModuleEditing.h"
#include "Support/Stage.h"
#include "Transforms/Barriers.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/Passes.h"
#include "llvm/ADT/SCCIterator.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_MAKEUNIFORMPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

class Uniformizer {
public:
  Uniformizer(Function function, const Scopes &scopes, const Calls &calls,
              const FunctionSet &synchronizing)
      : function(function), scopes(scopes), calls(calls),
        synchronizing(synchronizing) {}

  LogicalResult run() {
    findPollingBlocks();
    for (Operation *op : llvm::to_vector(
             llvm::make_pointer_range(function.getBody().getOps()))) {
      Level level = scopes.getLevel(op);
      if (!scopes.isRedundant(level))
        continue;
      if (failed(check(op, level)))
        return failure();
      if (auto once = dyn_cast<OnceOp>(op))
        once.setTeam(level == Level::Team);
      else if (mustRunOnce(op))
        runOnce(op, level);
    }
    return success();
  }

private:
  LogicalResult check(Operation *op, Level level) const {
    if (isa<SimdEnterOp>(op) && level == Level::Team)
      return op->emitOpError("must be in a parallel region, since its kernel "
                             "has one");
    if (getGroupWidth(op) != 1U && !isa<BarrierOp>(op) &&
        isa<LaneIdOp, GroupOpInterface>(op))
      return op->emitOpError("tells lanes apart, so it must be in a simd loop "
                             "or region");
    return success();
  }

  /// A plain load in a loop that flushes or takes a lock may be waiting for
  /// another thread's store, which some lanes would see before the others.
  void findPollingBlocks() {
    auto synchronizes = [&](Operation &op) {
      return scopes.isRedundant(scopes.getLevel(&op)) &&
             (ordersMemory(&op) ||
              synchronizing.contains(calls.getDefinedCallee(&op)));
    };
    // The loop may be in the caller.
    bool isCallee = !isKernel(function) && synchronizing.contains(function);
    for (auto scc = llvm::scc_begin(&function.getBody()); !scc.isAtEnd(); ++scc)
      if (isCallee || (scc.hasCycle() && llvm::any_of(*scc, [&](Block *block) {
                         return llvm::any_of(*block, synchronizes);
                       })))
        polling.insert_range(*scc);
  }

  bool mustRunOnce(Operation *op) const {
    if (calls.getDefinedCallee(op))
      return false;
    SmallVector<MemoryAccess, 2> accesses = getVisibleAccesses(op, calls);
    if (accesses.empty())
      return false;
    if (llvm::any_of(accesses, [](auto access) { return access.writes; }))
      return true;
    return isa<LLVM::LoadOp>(op) &&
           (isAtomicOrVolatile(op) || polling.contains(op->getBlock()));
  }

  static void runOnce(Operation *op, Level level) {
    Values used;
    llvm::copy_if(op->getResults(), std::back_inserter(used),
                  [](Value result) { return !result.use_empty(); });
    // LLVM would hoist the load of a global to the lanes that have not acquired
    // it.
    if (auto load = dyn_cast<LLVM::LoadOp>(op);
        load && !isAtomicOrVolatile(op) &&
        getBaseAddress(load.getAddr()).getDefiningOp<LLVM::AddressOfOp>())
      load.setVolatile_(true);
    Emitter emit(op);
    auto once =
        emit.make<OnceOp>(ValueRange(used).getTypes(), level == Level::Team);
    for (auto [result, broadcast] : llvm::zip(used, once.getResults()))
      result.replaceAllUsesWith(broadcast);
    Block *body = emit.createBlock(&once.getRegion());
    op->moveBefore(body, body->end());
    emit.make<YieldOp>(used);
  }

  Function function;
  const Scopes &scopes;
  const Calls &calls;
  const FunctionSet &synchronizing;
  DenseSet<Block *> polling;
};

} // namespace

/// LLVM takes `noalias` to mean that no barrier can change the memory, and
/// believes stated effects over the barriers that it finds.
static void dropSingleThreadPromises(Function function,
                                     PointerUseAnalysis &pointers) {
  function.removeMemoryEffectsAttr();
  StringRef name = LLVM::LLVMDialect::getNoAliasAttrName();
  for (BlockArgument argument : function.getArguments()) {
    if (!function.getArgAttr(argument.getArgNumber(), name))
      continue;
    PointerUses uses = pointers.getUses(argument);
    if (!isKernel(function) || uses.escapes || uses.isWritten())
      function.removeArgAttr(argument.getArgNumber(), name);
  }
}

namespace {

struct MakeUniform : mlir::omp_simt::impl::MakeUniformPassBase<MakeUniform> {
  using Base::Base;

  void runOnModule() override {
    if (failed(lower()))
      signalPassFailure();
  }

  LogicalResult lower() {
    Calls calls(getOperation());
    FunctionSet synchronizing = findSynchronizing(calls);
    DataLayout layout(getOperation());
    Footprints footprints(calls, layout);
    for (Function function : calls.getBottomUp())
      if (failed(lower(function, footprints, synchronizing)))
        return failure();

    PointerUseAnalysis pointers(calls, layout);
    for (Function function : calls.getWithCallers([&](Function function) {
           return synchronizing.contains(function) ||
                  containsOp<BarrierOp, OrderedTurnOp, TeamBarrierOp, OnceOp>(
                      function);
         }))
      dropSingleThreadPromises(function, pointers);
    setConvention(getOperation(), Convention::Uniform);
    return success();
  }

  LogicalResult lower(Function function, const Footprints &footprints,
                      const FunctionSet &synchronizing) {
    Scopes before(function);
    if (failed(checkSpecialized(function)) ||
        (once &&
         failed(Uniformizer(function, before, footprints.calls, synchronizing)
                    .run())))
      return failure();
    for (Level level : {Level::Team, Level::Thread}) {
      if (!barriers || !before.isRedundant(level) ||
          getEntryLevel(function) > level)
        continue;
      placeBarriers(function, level, footprints, Scopes(function));
    }
    return success();
  }
};

} // namespace
