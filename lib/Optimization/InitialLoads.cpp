// This comes before LLVM's passes, which drop a store that changes only a type.

#include "Optimization/InitialLoads.h"

#include "Analysis/MemoryAccess.h"
#include "omp-simt/Dialect/SimtAttributes.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// Loads of further kinds stay unmarked, which keeps the work linear.
static constexpr size_t kMaxKinds = 128;

namespace {

/// The points of a kernel that control can reach from some of its ops.
class Followers {
public:
  explicit Followers(Region &body) : body(body) {}

  /// Ops must come in the order of their block.
  void add(Operation *op) {
    op = body.findAncestorOpInRegion(*op);
    if (!firsts.try_emplace(op->getBlock(), op).second)
      return;
    size_t next = blocks.size();
    blocks.insert_range(op->getBlock()->getSuccessors());
    for (; next < blocks.size(); ++next)
      blocks.insert_range(blocks[next]->getSuccessors());
  }

  bool contains(Operation *op) const {
    op = body.findAncestorOpInRegion(*op);
    Operation *first = firsts.lookup(op->getBlock());
    return blocks.contains(op->getBlock()) ||
           (first && !op->isBeforeInBlock(first));
  }

private:
  Region &body;
  DenseMap<Block *, Operation *> firsts;
  SetVector<Block *> blocks;
};

} // namespace

void mlir::omp_simt::markInitialLoads(Function kernel, const Aliases &aliases,
                                      const FunctionSet &synchronizing) {
  const Footprints &footprints = aliases.footprints;
  // Without memory for an op after which any write may be seen.
  SmallVector<std::pair<Operation *, std::optional<AccessedMemory>>> writes;
  SmallVector<std::pair<AccessedMemory, SmallVector<Operation *>>> kinds;
  kernel.walk([&](Operation *op) {
    if (ordersMemory(op) ||
        synchronizing.contains(footprints.calls.getDefinedCallee(op)))
      writes.emplace_back(op, std::nullopt);
    for (const Effect &effect : footprints.getEffects(op)) {
      AccessedMemory memory = aliases.getMemory(effect);
      if (effect.writes)
        writes.emplace_back(op, memory);
      if (!isa<LLVM::LoadOp>(op) || isAtomicOrVolatile(op) ||
          memory.object.isLocal() || !isEffectiveType(memory.tag))
        continue;
      auto *kind = llvm::find_if(
          kinds, [&](const auto &known) { return known.first == memory; });
      if (kind != kinds.end())
        kind->second.push_back(op);
      else if (kinds.size() < kMaxKinds)
        kinds.push_back({memory, {op}});
    }
  });
  for (const auto &[memory, loads] : kinds) {
    Followers followers(kernel.getBody());
    for (const auto &[op, written] : writes)
      if (!written || aliases.maySee(memory, *written))
        followers.add(op);
    for (Operation *load : loads)
      if (!followers.contains(load))
        load->setAttr(kInitialAttr, UnitAttr::get(kernel.getContext()));
  }
}
