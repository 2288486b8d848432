// Places the barriers that redundantly executed code needs.

#include "Transforms/Barriers.h"

#include "Analysis/Aliases.h"
#include "Support/Emitter.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <bitset>

using namespace mlir;
using namespace mlir::omp_simt;

SmallVector<MemoryAccess, 2>
mlir::omp_simt::getVisibleAccesses(Operation *op, const Calls &calls) {
  SmallVector<MemoryAccess, 2> accesses = getMemoryAccesses(op, calls);
  llvm::erase_if(accesses, [](MemoryAccess access) {
    return access.address &&
           getBaseAddress(access.address).getDefiningOp<LaneAllocOp>();
  });
  return accesses;
}

namespace {

/// Accesses that conflict with the same others.
struct AccessKind {
  /// Empty for all memory.
  std::optional<AccessedMemory> memory;
  bool writes;
  bool isByFirstLane;

  bool operator==(const AccessKind &) const = default;
  bool mustFollow(const AccessKind &earlier, const Aliases &aliases) const {
    if (!(writes || earlier.writes) || (isByFirstLane && earlier.isByFirstLane))
      return false;
    return !memory || !earlier.memory ||
           aliases.mustFollow(*memory, writes, *earlier.memory);
  }
};

/// Further kinds count as writes to any memory, which keeps the work linear.
constexpr size_t kMaxKinds = 256;
constexpr size_t kAnyWrite = 0;
using KindSet = std::bitset<kMaxKinds>;

class BarrierPlacer {
public:
  BarrierPlacer(Function function, Level level, const Footprints &footprints,
                const Scopes &scopes)
      : function(function), level(level), calls(footprints.calls),
        aliases(function, footprints), scopes(scopes) {
    addKind({std::nullopt, /*writes=*/true, /*isByFirstLane=*/false});
  }

  void run() {
    function.walk([&](Operation *op) { collect(op); });
    propagate();
    for (Operation *op : barriers) {
      Emitter emit(op);
      if (level == Level::Team)
        emit.make<TeamBarrierOp>();
      else
        emit.make<BarrierOp>();
    }
  }

private:
  size_t addKind(AccessKind kind) {
    size_t index = llvm::find(kinds, kind) - kinds.begin();
    if (index < kinds.size())
      return index;
    if (index == kMaxKinds)
      return kAnyWrite;
    kinds.push_back(kind);
    conflicts.emplace_back();
    for (auto [other, known] : llvm::enumerate(kinds)) {
      conflicts[index][other] = kind.mustFollow(known, aliases);
      conflicts[other][index] = known.mustFollow(kind, aliases);
    }
    return index;
  }

  /// A region of a deeper level counts as one op: the one that starts it.
  void collect(Operation *op) {
    const Scope *scope = scopes.getScope(op);
    if (op == function || scope->level < level)
      return;
    Operation *owner = op;
    for (; scope && scope->level > level; scope = scope->parent)
      owner = scope->start;
    if (!scope || scope->level != level)
      return;

    SmallVector<MemoryAccess, 2> accesses = getVisibleAccesses(op, calls);
    // The barriers of two parallel regions must not be in use at once.
    if (auto barrier = dyn_cast<TeamBarrierOp>(op);
        barrier && level == Level::Team && barrier.getThreads())
      accesses.push_back({Value(), /*writes=*/true});
    for (auto [address, writes] : accesses) {
      AccessKind kind{std::nullopt, writes, isa<OnceOp>(owner)};
      if (address)
        kind.memory = {aliases.getPointee(address).object, getTypeTag(op)};
      made[owner].set(addKind(kind));
    }
  }

  bool isBarrier(Operation *op) const {
    if (isa<TeamBarrierOp>(op))
      return true;
    if (auto once = dyn_cast<OnceOp>(op))
      return once.getTeam() && once.getNumResults() != 0;
    auto barrier = dyn_cast<BarrierOp>(op);
    return barrier && !barrier.getMask() && level == Level::Thread;
  }

  bool hasConflict(const KindSet &earlier, const KindSet &later) const {
    for (size_t index = 0; index < kinds.size(); ++index)
      if (later[index] && (conflicts[index] & earlier).any())
        return true;
    return false;
  }

  /// `pending` holds the accesses that no barrier has followed yet.
  void visit(Operation *op, KindSet &pending) {
    Level at = scopes.getLevel(op);
    // An enclosing level orders what crosses its markers.
    if (at < level)
      pending.reset();
    if (at != level)
      return;
    if (auto accesses = made.find(op); accesses != made.end()) {
      if (barriers.contains(op) || hasConflict(pending, accesses->second)) {
        barriers.insert(op);
        pending.reset();
      }
      pending |= accesses->second;
    }
    if (isBarrier(op))
      pending.reset();
  }

  void propagate() {
    DenseMap<Block *, KindSet> atEntry;
    Region &body = function.getBody();
    // The caller has put a barrier before the call if one was needed.
    llvm::ReversePostOrderTraversal<Region *> order(&body);
    for (bool changed = true; changed;) {
      changed = false;
      for (Block *block : order) {
        KindSet pending = atEntry[block];
        for (Operation &op : *block)
          visit(&op, pending);
        for (Block *successor : block->getSuccessors()) {
          KindSet &known = atEntry[successor];
          changed |= (pending & ~known).any();
          known |= pending;
        }
      }
    }
  }

  Function function;
  Level level;
  const Calls &calls;
  Aliases aliases;
  const Scopes &scopes;
  SmallVector<AccessKind> kinds;
  /// For each kind, the earlier ones that it must wait for.
  SmallVector<KindSet, 0> conflicts;
  DenseMap<Operation *, KindSet> made;
  /// The ops that get a barrier before them.
  llvm::SetVector<Operation *> barriers;
};

} // namespace

void mlir::omp_simt::placeBarriers(Function function, Level level,
                                   const Footprints &footprints,
                                   const Scopes &scopes) {
  BarrierPlacer(function, level, footprints, scopes).run();
}
