// Makes the code before `teams` take effect once, before any team starts. Each
// block runs that code, and may start when others have ended. So the first
// block to arrive makes the accesses that matter, and leaves their results in
// the workspace for the others.

#include "Analysis/Aliases.h"
#include "Analysis/MemoryAccess.h"
#include "Analysis/PointerUses.h"
#include "TeamReductions.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::omp_simt;

// Words of the workspace's header.
static constexpr int64_t kArrivedOffset = 8, kReadyOffset = 16,
                         kResultsOffset = 24, kResultBytes = 8;
static constexpr size_t kMaxResults = 13;

namespace {

class Prologue {
public:
  Prologue(TeamsOp teams, const Footprints &footprints, Expansion &context)
      : teams(teams), kernel(cast<Function>(teams->getParentOp())),
        aliases(kernel, footprints), context(context) {}

  LogicalResult run();

private:
  struct Write {
    AccessedMemory memory;
    std::optional<int64_t> offset;
    bool operator==(const Write &) const = default;
  };
  enum class Hazard { None, Possible, Certain };

  SmallVector<Operation *> collectOps() const;
  bool writesShared(Operation *op) const;
  void addWrites(Operation *root);
  Hazard getHazard(Operation *op) const;
  void hoistClauses();
  bool canRunOnce(Operation *op) const;
  void runOnce(ArrayRef<Operation *> ops);

  TeamsOp teams;
  Function kernel;
  Aliases aliases;
  Expansion &context;
  PostDominanceInfo postDominance;
  SmallVector<Write> writes;
};

} // namespace

SmallVector<Operation *> Prologue::collectOps() const {
  DenseSet<Block *> later;
  for (Block *successor : teams->getBlock()->getSuccessors())
    later.insert_range(llvm::depth_first(successor));
  SmallVector<Operation *> ops;
  for (Operation &op : teams->getParentRegion()->getOps())
    if (op.getBlock() == teams->getBlock() ? op.isBeforeInBlock(teams)
                                           : !later.contains(op.getBlock()))
      ops.push_back(&op);
  return ops;
}

bool Prologue::writesShared(Operation *op) const {
  return llvm::any_of(aliases.footprints.getEffects(op), [&](auto &effect) {
    return effect.writes && !aliases.getMemory(effect).object.isLocal();
  });
}

void Prologue::addWrites(Operation *root) {
  root->walk([&](Operation *op) {
    for (const Effect &effect : aliases.footprints.getEffects(op)) {
      Write write{aliases.getMemory(effect),
                  effect.global ? 0
                                : aliases.getPointee(effect.address).offset};
      if (!effect.writes || write.memory.object.isLocal())
        continue;
      // Only the first few bytes of an object are told apart.
      if (write.offset > 4096)
        write.offset.reset();
      if (!llvm::is_contained(writes, write))
        writes.push_back(write);
    }
  });
}

/// Whether a block that runs `op` late could read what a team has written.
Prologue::Hazard Prologue::getHazard(Operation *op) const {
  Hazard hazard = Hazard::None;
  if (auto load = dyn_cast<LLVM::LoadOp>(op); load && load.getInvariant())
    return hazard;
  for (const Effect &effect : aliases.footprints.getEffects(op)) {
    AccessedMemory memory = aliases.getMemory(effect);
    std::optional<int64_t> offset = aliases.getPointee(effect.address).offset;
    if (effect.writes || memory.object.isLocal())
      continue;
    for (const Write &write : writes)
      if (offset && offset == write.offset && memory.object.isKnown() &&
          memory.object == write.memory.object)
        return Hazard::Certain;
      else if (aliases.mayOverlap(memory, write.memory))
        hazard = Hazard::Possible;
  }
  return hazard;
}

static bool givesChunkSize(Operation *op, int depth = 0) {
  constexpr int kMaxDepth = 16;
  return llvm::any_of(op->getUses(), [&](OpOperand &use) {
    auto chunks = dyn_cast<ChunksOp>(use.getOwner());
    return chunks ? chunks.getWorkers() == Workers::Teams &&
                        use.get() == chunks.getSize()
                  : depth < kMaxDepth && isPure(use.getOwner()) &&
                        givesChunkSize(use.getOwner(), depth + 1);
  });
}

/// Moves out of `teams` the loads for the clauses of its first loop, such as
/// `dist_schedule` and `linear`, which another team's iterations may overwrite.
void Prologue::hoistClauses() {
  // The ops that could come before `teams`, and whether they must.
  llvm::MapVector<Operation *, bool> movable;
  teams.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ForOp, ChunksOp>(op) || writesShared(op) || ordersMemory(op))
      return WalkResult::interrupt();
    Block *block = op->getBlock();
    if (!postDominance.postDominates(block, &block->getParent()->front()))
      return op->getNumRegions() ? WalkResult::interrupt()
                                 : WalkResult::advance();
    if (op->getNumRegions() != 0)
      return isa<ParallelOp, SimdOp>(op) ? WalkResult::advance()
                                         : WalkResult::interrupt();
    auto load = dyn_cast<LLVM::LoadOp>(op);
    bool isFree =
        load ? !isAtomicOrVolatile(op) &&
                   !aliases.getPointee(load.getAddr()).object.isLocal() &&
                   aliases.getPointee(load.getAddr()).object.isKnown() &&
                   !block->isReachable(block)
             : isPure(op) && isa<LLVM::LLVMDialect>(op->getDialect()) &&
                   !op->hasTrait<OpTrait::IsTerminator>();
    if (isFree && llvm::all_of(op->getOperands(), [&](Value operand) {
          return !teams->isAncestor(operand.getParentBlock()->getParentOp()) ||
                 movable.contains(operand.getDefiningOp());
        })) {
      Hazard hazard = getHazard(op);
      movable[op] = hazard == Hazard::Certain ||
                    (hazard == Hazard::Possible && givesChunkSize(op));
    }
    return WalkResult::advance();
  });
  for (auto [op, isNeeded] : llvm::reverse(movable))
    for (Value operand : op->getOperands())
      if (isNeeded && movable.contains(operand.getDefiningOp()))
        movable[operand.getDefiningOp()] = true;
  for (auto [op, isNeeded] : movable)
    if (isNeeded)
      op->moveBefore(teams);
}

bool Prologue::canRunOnce(Operation *op) const {
  auto fitsSlot = [&](Value result) {
    return result.use_empty() ||
           (context.layout.getTypeSize(result.getType()) <= kResultBytes &&
            !op->getBlock()->isReachable(op->getBlock()));
  };
  return op->getNumRegions() == 0 && llvm::all_of(op->getResults(), fitsSlot) &&
         llvm::none_of(aliases.footprints.getEffects(op), [&](auto &effect) {
           MemoryObject object = aliases.getMemory(effect).object;
           return effect.writes &&
                  (object.isLocal() ||
                   (!object.isKnown() &&
                    llvm::any_of(op->getOperands(), [&](Value operand) {
                      return aliases.getPointee(operand).object.isLocal();
                    })));
         });
}

void Prologue::runOnce(ArrayRef<Operation *> ops) {
  StringRef scope = context.target.deviceScope;
  Emitter emit(&kernel.getBody().front().front());
  emit.setLoc(teams.getLoc());
  Value isFirst = emit.isZero(emit.make<LLVM::AtomicRMWOp>(
      LLVM::AtomicBinOp::xchg, getWorkspace(emit, kArrivedOffset), emit.i64(1),
      LLVM::AtomicOrdering::monotonic, scope));
  emit.ifThen(emit.negate(isFirst), [&] {
    emit.make<WaitOp>(getWorkspace(emit, kReadyOffset), emit.i64(1), scope);
  });

  int64_t end = kResultsOffset;
  for (Operation *op : ops) {
    Emitter at(op);
    auto move = [&] {
      op->moveBefore(at.getInsertionBlock(), at.getInsertionPoint());
    };
    if (op->use_empty()) {
      at.ifThen(isFirst, move);
      continue;
    }
    Value result = op->getResult(0), slot = getWorkspace(at, end);
    end += kResultBytes;
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(result.getUses()));
    Values merged = at.ifElse(
        isFirst,
        [&] {
          move();
          at.store(result, slot);
          return Values{result};
        },
        [&] { return Values{at.load(result.getType(), slot)}; });
    for (OpOperand *use : uses)
      use->set(merged.front());
  }

  emit.setInsertionPoint(teams);
  emit.ifThen(isFirst, [&] {
    emit.storeRelease(emit.i64(1), getWorkspace(emit, kReadyOffset), scope);
  });
  // Only the last block runs what follows `teams`.
  emit.setInsertionPointAfter(teams);
  for (int64_t offset = kArrivedOffset; offset < end; offset += kResultBytes)
    emit.store(emit.i64(0), getWorkspace(emit, offset));
}

LogicalResult Prologue::run() {
  bool isPrivate = kernel->hasAttr(kPrivatePrologueAttr);
  bool alwaysRunsTeams =
      postDominance.postDominates(teams->getBlock(), &kernel.getBody().front());
  // A launcher that ignores the record would pass no workspace.
  bool hasWorkspace = kernel->hasAttr(kManagedLaunchAttr);
  addWrites(teams);
  hoistClauses();

  SmallVector<Operation *> ops = collectOps();
  DenseSet<Operation *> effects;
  for (Operation *op : ops) {
    auto isLocal = [&](Value operand) {
      return aliases.getPointee(operand).object.isLocal();
    };
    // A call may also print.
    bool isCall = isa<LLVM::CallOp>(op) && !isAllocation(op) && !isHint(op) &&
                  llvm::none_of(op->getOperands(), isLocal) &&
                  llvm::any_of(getMemoryAccesses(op, aliases.footprints.calls),
                               [](auto access) { return access.writes; });
    if (!isPrivate && (isCall || writesShared(op))) {
      effects.insert(op);
      addWrites(op);
    }
    hasWorkspace |= effects.contains(op) || getHazard(op) == Hazard::Certain;
  }

  SmallVector<Operation *> once;
  size_t results = 0;
  for (Operation *op : ops) {
    Hazard hazard = effects.contains(op) ? Hazard::Certain : getHazard(op);
    if (hazard == Hazard::None)
      continue;
    bool isPossible = alwaysRunsTeams && canRunOnce(op) &&
                      results + !op->use_empty() <= kMaxResults;
    if (isPossible && hasWorkspace) {
      once.push_back(op);
      results += !op->use_empty();
    } else if (isPrivate && !canRunOnce(op)) {
      // It makes a private copy, from an original that no team can name.
      continue;
    } else if (hazard == Hazard::Certain) {
      return op->emitError("every block runs the code before 'teams', and this "
                           "access cannot be left to one of them");
    } else {
      emitWarning(op->getLoc(), "every block reads this before 'teams', "
                                "perhaps after a team has overwritten it; "
                                "give the kernel's pointers 'llvm.noalias'")
          << (hasWorkspace ? "" : ", or the kernel 'omp_simt.managed_launch'");
    }
  }
  if (!once.empty())
    runOnce(once);
  return success();
}

LogicalResult mlir::omp_simt::runProloguesOnce(Expansion &context) {
  Calls calls(context.module);
  Footprints footprints(calls, context.layout);
  for (Function kernel : calls.getBottomUp())
    if (auto all = kernel.getOps<TeamsOp>();
        !all.empty() &&
        failed(Prologue(*all.begin(), footprints, context).run()))
      return failure();
  return success();
}
