// The kernels whose mapping is the compiler's to choose, and their loop.

#include "MainLoop.h"

#include "Analysis/LastWrites.h"
#include "Analysis/MemoryAccess.h"
#include "Analysis/PointerUses.h"
#include "omp-simt/Dialect/SimtAttributes.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// Kernels are copied to try a mapping, and some analyses of it are quadratic.
static constexpr size_t kMaxOps = 8192;
/// A further copy of more than this in each thread is no longer cheap.
static constexpr uint64_t kMaxPrivateBytes = 2048;

static bool revealsMapping(Operation *op, bool isInKernel, const Calls &calls) {
  if (ordersMemory(op) || isa<LLVM::InlineAsmOp, LLVM::CallIntrinsicOp>(op))
    return true;
  return TypeSwitch<Operation *, bool>(op)
      .Case([](TeamsOp teams) { return bool(teams.getCondition()); })
      .Case([&](ParallelOp parallel) {
        return !isInKernel || parallel->getNumOperands() != 0;
      })
      .Case([&](ForOp loop) {
        return loop.getRoundRobin() || loop.getFirst() || loop.getCoarsened() ||
               (!isInKernel &&
                loop.isSharedBy(Workers::Teams | Workers::Threads));
      })
      .Case([&](AccumulateOp item) {
        return !isInKernel && item.getWorkers() != Workers::Lanes;
      })
      .Case([&](RegionBarrierOp) { return !isInKernel; })
      .Case<SimdOp, TripCountOp, InductionOp, ReduceOp, ScanOp, YieldOp,
            AssertOp, ExpectTripsOp>([](Operation *) { return false; })
      .Case([&](LLVM::CallOp call) {
        StringRef name = call.getCallee().value_or("omp_");
        return !calls.getDefinedCallee(op) &&
               (name.starts_with("omp_") || name.starts_with("llvm.nvvm."));
      })
      .Case([&](LLVM::AddressOfOp address) {
        return address.getType().getAddressSpace() ==
               TargetInfo::of(op).sharedAddressSpace;
      })
      .Case<LLVM::LoadOp, LLVM::StoreOp>(
          [](auto access) { return access.getVolatile_(); })
      .Default([](Operation *other) {
        return !isa<LLVM::LLVMDialect>(other->getDialect());
      });
}

bool mlir::omp_simt::ignoresMapping(Function kernel, const Calls &calls) {
  if (!isKernel(kernel) || !kernel->hasAttr(kManagedLaunchAttr) ||
      getEntryLevel(kernel) || getLaunchInfo(kernel).blockSize)
    return false;
  size_t ops = 0;
  return llvm::none_of(calls.getReachable(kernel), [&](Function function) {
    return calls.isRecursive(function) ||
           function
               .walk([&](Operation *op) {
                 return WalkResult(
                     failure(++ops > kMaxOps ||
                             revealsMapping(op, function == kernel, calls)));
               })
               .wasInterrupted();
  });
}

/// The only construct that stands directly in `parent`, if no loop repeats it.
static Operation *getOnlyConstruct(Operation *parent) {
  Operation *only = nullptr;
  for (Operation &op : parent->getRegion(0).getOps()) {
    if (op.getNumRegions() == 0 || isa<AccumulateOp, ReduceOp>(op))
      continue;
    if (only)
      return nullptr;
    only = &op;
  }
  return only && !only->getBlock()->isReachable(only->getBlock()) ? only
                                                                  : nullptr;
}

std::optional<MainLoop> MainLoop::find(Function kernel) {
  MainLoop found{.kernel = kernel};
  Operation *op = getOnlyConstruct(kernel);
  found.teams = dyn_cast_if_present<TeamsOp>(op);
  if (found.teams)
    op = getOnlyConstruct(op);
  found.parallel = dyn_cast_if_present<ParallelOp>(op);
  if (found.parallel)
    op = getOnlyConstruct(op);
  if (isa_and_present<SimdOp>(op))
    op = getOnlyConstruct(op);
  found.loop = dyn_cast_if_present<ForOp>(op);
  return found.loop ? std::optional(found) : std::nullopt;
}

SmallVector<AccumulateOp> MainLoop::getReductions() {
  return llvm::filter_to_vector(
      collectOps<AccumulateOp>(kernel),
      [&](AccumulateOp item) { return !loop->isAncestor(item); });
}

/// Whether `op` is a call that takes memory which the launcher must plan for.
static bool allocates(Operation *op, const Calls &calls) {
  auto isMalloc = [](Operation *call) {
    return isa<LLVM::CallOp>(call) && isAllocation(call);
  };
  Function callee = calls.getDefinedCallee(op);
  return callee ? llvm::any_of(calls.getReachable(callee),
                               [&](Function reached) {
                                 return growsStack(reached) ||
                                        llvm::any_of(
                                            collectOps<LLVM::CallOp>(reached),
                                            isMalloc);
                               })
                : isMalloc(op);
}

/// Whether workers may wait for each other before they start the loop.
static bool mayWaitBefore(MainLoop main) {
  Operation *scope = isa<SimdOp>(main.getScope()) ? main.getScope() : main.loop;
  auto comesBefore = [&](RegionBarrierOp barrier) {
    Block *block = barrier->getBlock();
    return block == scope->getBlock() ? barrier->isBeforeInBlock(scope)
                                      : block->isReachable(scope->getBlock());
  };
  return llvm::any_of(scope->getParentRegion()->getOps<RegionBarrierOp>(),
                      comesBefore);
}

bool MainLoop::isSelfContained(const Aliases &aliases) {
  LastWrites writes(loop, aliases), allWrites(kernel, aliases);
  Operation *worker = parallel ? parallel.getOperation()
                      : teams  ? teams.getOperation()
                               : loop;
  // A store in the loop to what this reads before would be a race.
  Operation *concurrent = teams && !teams.getNumTeams() ? teams.getOperation()
                          : mayWaitBefore(*this) ? nullptr
                                                 : parallel.getOperation();
  uint64_t bytes = 0;
  auto isHarmless = [&](Operation *op) {
    if (auto variable = dyn_cast<LLVM::AllocaOp>(op)) {
      bytes += getStaticSize(variable, aliases.footprints.layout)
                   .value_or(kMaxPrivateBytes + 1);
      // Workers that share a variable must pass nothing through it.
      return bytes <= kMaxPrivateBytes && !op->hasAttr(kFreshAttr) &&
             (worker->isAncestor(op) ||
              !writes.isWritten({MemoryObject::ofAllocation(variable), {}}) ||
              llvm::all_of(op->getUsers(), [&](Operation *user) {
                return isPlainAccess(user, variable) &&
                       (isa<LLVM::StoreOp>(user) || loop->isAncestor(user));
              }));
    }
    if (auto item = dyn_cast<AccumulateOp>(op); item && !loop->isAncestor(op))
      return !item.getArray();
    if (loop->isAncestor(op))
      return true;
    if (isAtomicOrVolatile(op) ||
        (isa<LLVM::CallOp>(op) &&
         !getMemoryAccesses(op, aliases.footprints.calls).empty()))
      return false;
    return llvm::all_of(aliases.footprints.getEffects(op), [&](auto &effect) {
      AccessedMemory memory = aliases.getMemory(effect);
      return memory.object.isLocal() ||
             (!effect.writes && (concurrent && concurrent->isAncestor(op)
                                     ? !allWrites.maySeeWrite(memory)
                                     : !allWrites.isWritten(memory)));
    });
  };
  auto visit = [&](Operation *op) {
    return WalkResult(
        success(isHarmless(op) && !allocates(op, aliases.footprints.calls)));
  };
  return !kernel.walk(visit).wasInterrupted();
}

void MainLoop::expectTrips(Value trips) {
  kernel.walk([](ExpectTripsOp op) { op.erase(); });
  Emitter emit(loop);
  if (trips)
    emit.setInsertionPointAfterValue(trips);
  emit.make<ExpectTripsOp>(emit.widen(trips ? trips : loop.getTrips()));
}

InductionOp mlir::omp_simt::getNestInduction(ForOp loop) {
  auto trips = loop.getTrips().getDefiningOp<TripCountOp>();
  auto induction = loop.getIndex().hasOneUse()
                       ? dyn_cast<InductionOp>(*loop.getIndex().user_begin())
                       : nullptr;
  bool isFree = !loop.getRoundRobin() && !loop.getSafelen() &&
                !loop.getCondition() && !loop.getFirst() &&
                !loop.getCoarsened();
  return isFree && trips && induction && trips.getNumResults() > 1 &&
                 loop.getTrips() == trips.getResult(0) &&
                 induction.getIndex() == loop.getIndex() &&
                 llvm::equal(induction.getLower(), trips.getLower()) &&
                 llvm::equal(induction.getStep(), trips.getStep()) &&
                 llvm::equal(induction.getInner(),
                             trips.getResults().drop_front())
             ? induction
             : nullptr;
}

/// Who asks for one thread expects the order of the source.
static bool asksForOneThread(ForOp loop) {
  auto teams = loop->getParentOfType<TeamsOp>();
  auto parallel = loop->getParentOfType<ParallelOp>();
  auto isOne = [](Value count) { return count && getConstant(count) == 1; };
  return (teams && isOne(teams.getThreadLimit())) ||
         (parallel &&
          (parallel.getCondition() || isOne(parallel.getNumThreads())));
}

InductionOp mlir::omp_simt::getFreeNest(ForOp loop) {
  return bitEnumContainsAll(loop.getWorkers(),
                            Workers::Teams | Workers::Threads) &&
                 !asksForOneThread(loop)
             ? getNestInduction(loop)
             : nullptr;
}

bool mlir::omp_simt::isAllocatedIn(const MemoryObject &object, Operation *op) {
  return object.isLocal() && op->isAncestor(object.value.getDefiningOp());
}

bool mlir::omp_simt::isPlainAccess(Operation *op, LLVM::AllocaOp variable) {
  auto store = dyn_cast<LLVM::StoreOp>(op);
  Value value = store                   ? store.getValue()
                : isa<LLVM::LoadOp>(op) ? op->getResult(0)
                                        : Value();
  return value && value != variable && !isAtomicOrVolatile(op) &&
         value.getType() == variable.getElemType();
}
