// Lowers the constructs that pick, order or wait for the threads of a team.

#include "omp-simt/Transforms/OpenMP/ReductionTrees.h"
#include "omp-simt/Transforms/Passes.h"
#include "omp-simt/Transforms/Privatization.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_LOWERSYNCHRONIZATIONPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// Runs the region of `op` here, with its private variables.
static void runInPlace(Emitter &emit, Operation *op, ModuleContext &context) {
  StackFrame frame(emit);
  PrivateCopies privates(emit, op, context.symbols);
  if (isa<omp::BlockArgOpenMPOpInterface>(op))
    reduceInPlace(op);
  emit.moveRegion(op->getRegion(0));
  privates.release(emit);
  frame.release(emit);
}

/// The first thread publishes the address of each variable, and the others copy
/// from there.
static void copyPrivate(Emitter &emit, omp::SingleOp op, const Team &team,
                        ModuleContext &context) {
  Type pointer = emit.getPointerType();
  for (auto [variable, name] :
       llvm::zip_equal(op.getCopyprivateVars(), *op.getCopyprivateSyms())) {
    Value source = getAddress(
        emit, createTeamShared(context.getTable(), "copyprivate", pointer));
    team.onFirstThread(emit, [&] { emit.store(variable, source); });
    team.barrier(emit);
    emit.ifThen(emit.negate(emit.isZero(team.getThreadNum(emit))), [&] {
      auto copy = context.symbols.lookupNearestSymbolFrom<Function>(
          op, cast<SymbolRefAttr>(name));
      emit.make<LLVM::CallOp>(copy,
                              ValueRange{variable, emit.load(pointer, source)});
    });
  }
}

static void lowerSingle(Emitter &emit, omp::SingleOp op,
                        ModuleContext &context) {
  Team team = Team::of(op);
  team.onFirstThread(emit, [&] { runInPlace(emit, op, context); });
  bool copies = !op.getCopyprivateVars().empty() && !team.isSerial();
  if (copies)
    copyPrivate(emit, op, team, context);
  if (copies || !op.getNowait())
    team.barrier(emit);
}

static void lowerMasked(Emitter &emit, Operation *op, Value filter,
                        ModuleContext &context) {
  Value thread = Team::of(op).getThreadNum(emit);
  Value isChosen = filter ? emit.eq(emit.zextOrTrunc(thread, emit.getI64Type()),
                                    emit.sextOrTrunc(filter, emit.getI64Type()))
                          : emit.isZero(thread);
  emit.ifThen(isChosen, [&] { runInPlace(emit, op, context); });
}

static void lowerSections(Emitter &emit, omp::SectionsOp op,
                          ModuleContext &context) {
  Team team = Team::of(op);
  StackFrame frame(emit);
  PrivateCopies privates(emit, op, context.symbols);
  SmallVector<ReductionCopy> reductions =
      privatizeReductions(emit, op, context);
  if (op.getPrivateNeedsBarrier())
    team.barrier(emit);

  // Each section repeats the arguments of the construct.
  Values arguments(privates.getCopies());
  for (const ReductionCopy &item : reductions)
    arguments.push_back(item.copy);
  Value thread = team.getThreadNum(emit), size = team.getSize(emit);
  for (auto [index, section] :
       llvm::enumerate(op.getRegion().getOps<omp::SectionOp>()))
    emit.ifThen(emit.eq(thread, emit.urem(emit.i32(index), size)),
                [&] { emit.moveRegion(section.getRegion(), arguments); });

  finishWorksharing(emit, reductions, team, op.getNowait(), context);
  privates.release(emit);
  frame.release(emit);
}

/// One lock per name, for the whole device.
static LLVM::GlobalOp getLock(omp::CriticalOp op, ModuleContext &context) {
  std::string name = ("critical_lock_" + op.getName().value_or("")).str();
  SymbolTable &table = context.getTable();
  if (auto lock = table.lookup<LLVM::GlobalOp>(name))
    return lock;
  OpBuilder builder(op.getContext());
  auto lock = LLVM::GlobalOp::create(
      builder, builder.getUnknownLoc(), builder.getI32Type(),
      /*isConstant=*/false, LLVM::Linkage::Internal, name,
      builder.getI32IntegerAttr(0));
  table.insert(lock, context.module.getBody()->begin());
  return lock;
}

static void lowerCritical(Emitter &emit, omp::CriticalOp op,
                          ModuleContext &context) {
  Value lock = getAddress(emit, getLock(op, context));
  emit.doWhile({}, [&](ValueRange) -> Emitter::LoopStep {
    Value wasHeld = emit.make<LLVM::AtomicRMWOp>(
        LLVM::AtomicBinOp::xchg, lock, emit.i32(1),
        LLVM::AtomicOrdering::acquire, getSyncScopeName(SyncScope::Device));
    return {emit.negate(emit.isZero(wasHeld)), {}};
  });
  runInPlace(emit, op, context);
  storeRelease(emit, emit.i32(0), lock, SyncScope::Device);
}

/// Returns whether `op` is one of this pass's constructs.
static bool lower(Operation *op, ModuleContext &context) {
  Emitter emit(op);
  bool isLowered = true;
  TypeSwitch<Operation *>(op)
      .Case([&](omp::BarrierOp) { Team::of(op).barrier(emit); })
      .Case([&](omp::FlushOp) {
        emit.make<LLVM::FenceOp>(LLVM::AtomicOrdering::seq_cst,
                                 getSyncScopeName(SyncScope::Device));
      })
      .Case([&](omp::SingleOp single) { lowerSingle(emit, single, context); })
      .Case([&](omp::MasterOp) { lowerMasked(emit, op, Value(), context); })
      .Case([&](omp::MaskedOp masked) {
        lowerMasked(emit, op, masked.getFilteredThreadId(), context);
      })
      .Case([&](omp::SectionsOp sections) {
        lowerSections(emit, sections, context);
      })
      .Case([&](omp::CriticalOp critical) {
        lowerCritical(emit, critical, context);
      })
      // What is left of `ordered` is in loops that run in order anyway.
      .Case<omp::TaskOp, omp::TaskgroupOp, omp::OrderedRegionOp>(
          [&](Operation *) { runInPlace(emit, op, context); })
      // Every task has finished, and cancellation is off.
      .Case<omp::OrderedOp, omp::TaskwaitOp, omp::TaskyieldOp, omp::CancelOp,
            omp::CancellationPointOp>([](Operation *) {})
      .Default([&](Operation *) { isLowered = false; });
  return isLowered;
}

namespace {

struct LowerSynchronization
    : mlir::omp_simt::impl::LowerSynchronizationPassBase<LowerSynchronization> {
  void runOnOperation() override {
    ModuleContext context(getOperation());
    for (Function function :
         llvm::to_vector(getOperation().getOps<Function>())) {
      SmallVector<Operation *> constructs =
          collectBackwards(function, [](Operation *op) {
            return isa_and_present<omp::OpenMPDialect>(op->getDialect()) &&
                   !op->hasTrait<OpTrait::IsTerminator>();
          });
      if (!constructs.empty() && failed(checkSpecialized(function)))
        return signalPassFailure();
      for (Operation *op : constructs)
        if (lower(op, context))
          op->erase();
    }
  }
};

} // namespace
