// Divides an iteration of a simd loop into phases, with barriers between them.

#include "Phases.h"

#include "Analysis/MemoryAccess.h"
#include "Analysis/SimdWidth.h"
#include "Temporaries.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "omp-simt/Dialect/SimtFacts.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// Further accesses to an object count as one, which may be anywhere in it, and
/// further objects as any memory. That keeps the work linear.
static constexpr size_t kMaxAccesses = 48, kMaxGroups = 256;

Phases::Phases(ForOp loop, Subscripts &subscripts, DependenceTest &test,
               const DenseSet<Value> &temporaries, bool isChecked)
    : loop(loop), subscripts(subscripts), aliases(subscripts.aliases),
      test(test), temporaries(temporaries), isChecked(isChecked) {
  for (auto [index, block] : llvm::enumerate(loop.getBody()))
    positions[&block] = index;
  findLastIteration();
  // Each path takes the cycles and the other blocks in this order. Where paths
  // leave it open, it is the order of the text.
  std::vector<SmallVector<Block *>> parts;
  DenseMap<Block *, size_t> partOf;
  std::vector<bool> isCycle;
  for (auto scc = llvm::scc_begin(&loop.getBody()); !scc.isAtEnd(); ++scc) {
    SmallVector<Block *> &part = parts.emplace_back(scc->begin(), scc->end());
    llvm::sort(part, [&](Block *lhs, Block *rhs) {
      return positions[lhs] < positions[rhs];
    });
    for (Block *block : part)
      partOf[block] = parts.size() - 1;
    isCycle.push_back(scc.hasCycle());
  }
  std::vector<size_t> waiting(parts.size());
  auto forEachNext = [&](size_t part, function_ref<void(size_t)> visit) {
    for (Block *block : parts[part])
      for (Block *successor : block->getSuccessors())
        if (partOf[successor] != part)
          visit(partOf[successor]);
  };
  for (size_t part = 0; part < parts.size(); ++part)
    forEachNext(part, [&](size_t next) { ++waiting[next]; });
  std::map<size_t, size_t> ready{{0, parts.size() - 1}};
  while (!ready.empty()) {
    size_t part = ready.extract(ready.begin()).mapped();
    llvm::append_range(blocks, parts[part]);
    if (isCycle[part])
      visitCycle(parts[part]);
    else
      visitBlock(parts[part].front());
    forEachNext(part, [&](size_t next) {
      if (--waiting[next] == 0)
        ready[positions[parts[next].front()]] = next;
    });
  }
  // A lane that waits for another would not come to a barrier.
  if (lastPhase != 0 && !obstacle && mayWait(loop, aliases.footprints.calls))
    obstacle = barriers.empty() ? loop : barriers.front().first;
}

Phases::Means Phases::getMeans() const {
  return obstacle    ? Means::OneLane
         : lastPhase ? Means::Barriers
                     : Means::Nothing;
}

void Phases::findLastIteration() {
  DominanceInfo dominance;
  for (auto branch : loop.getBody().getOps<LLVM::CondBrOp>()) {
    Operation *condition = branch.getCondition().getDefiningOp();
    if (condition && condition->hasAttr(kLastIterationAttr) &&
        condition->getParentOp() == loop &&
        branch.getTrueDest()->getSinglePredecessor())
      for (DominanceInfoNode *node :
           llvm::depth_first(dominance.getNode(branch.getTrueDest())))
        inLastIteration.insert(node->getBlock());
  }
}

void Phases::collect(Operation *root, SmallVectorImpl<Access> &accesses) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (const Effect &effect : aliases.footprints.getEffects(op)) {
      AccessedMemory memory = aliases.getMemory(effect);
      if (isOwn(memory.object, loop, temporaries) ||
          memory.object.isConstant() ||
          (!effect.writes && !subscripts.writes.isWritten(memory)))
        continue;
      Access access = Access::of(op, effect, subscripts);
      access.isWhole = !isa<LLVM::CallOp>(op) && effect.bytes;
      accesses.append(effect.isRepeated ? 2 : 1, access);
    }
  });
}

/// Atomic updates take effect in any order, and ordered regions in their own.
static bool needNoOrder(Operation *lhs, Operation *rhs, ForOp loop) {
  auto isUpdate = [](Operation *op) {
    auto load = dyn_cast<LLVM::LoadOp>(op);
    return isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op) ||
           (load && load.getOrdering() != LLVM::AtomicOrdering::not_atomic &&
            llvm::any_of(load.getAddr().getUsers(),
                         llvm::IsaPred<LLVM::AtomicCmpXchgOp>));
  };
  auto isOrdered = [&](Operation *op) {
    auto region = op->getParentOfType<OrderedOp>();
    return region && region.getLoop() == loop;
  };
  return (isUpdate(lhs) && isUpdate(rhs)) || (isOrdered(lhs) && isOrdered(rhs));
}

unsigned Phases::getPhaseAfter(const Earlier &first, const Access &second) {
  if (first.access.op && needNoOrder(first.access.op, second.op, loop))
    return 0;
  DependenceTest::Answer answer = test.run(first.access, second);
  if (answer == DependenceTest::Answer::Never ||
      (isChecked && answer == DependenceTest::Answer::UnlessChecked))
    return 0;
  if (first.step != steps)
    return first.phase + 1;
  obstacle = obstacle ? obstacle : second.op;
  return 0;
}

Phases::Earlier &Phases::record(const Access &access) {
  auto findGroup = [&](const AccessedMemory &memory) {
    return llvm::find_if(
        groups, [&](const Group &group) { return group.memory == memory; });
  };
  auto group = findGroup(access.memory);
  // Any memory is not all memory: a variable that is not exposed keeps its
  // group.
  AccessedMemory memory = group == groups.end() &&
                                  groups.size() >= kMaxGroups &&
                                  aliases.isExposed(access.memory.object)
                              ? AccessedMemory()
                              : access.memory;
  group = findGroup(memory);
  Group &found = group == groups.end()
                     ? groups.emplace_back(Group{.memory = memory})
                     : *group;
  std::deque<Earlier> &list = access.writes ? found.writes : found.reads;
  for (Earlier &earlier : list)
    if (earlier.access.op && earlier.access.address == access.address &&
        earlier.access.bytes == access.bytes &&
        earlier.access.isWhole == access.isWhole &&
        earlier.access.memory == access.memory &&
        earlier.access.op->getName() == access.op->getName() &&
        earlier.access.op->getBlock() == access.op->getBlock() &&
        !isAtomicOrVolatile(earlier.access.op))
      return earlier;
  if (list.size() < kMaxAccesses)
    return list.emplace_back(Earlier{access});
  if (list.size() == kMaxAccesses)
    list.push_back(
        {{.op = nullptr, .memory = memory, .writes = access.writes}});
  return list.back();
}

/// Records accesses that no barrier can separate. Returns their phase.
unsigned Phases::addStep(ArrayRef<Access> accesses, unsigned phase) {
  ++steps;
  SmallVector<Earlier *> added;
  for (const Access &access : accesses) {
    auto follow = [&](const std::deque<Earlier> &list) {
      for (const Earlier &earlier : list)
        // A barrier that is there already needs no test.
        if (earlier.phase >= phase || earlier.step == steps)
          phase = std::max(phase, getPhaseAfter(earlier, access));
    };
    for (const Group &group : groups) {
      if (!aliases.mustFollow(access.memory, access.writes, group.memory))
        continue;
      follow(group.writes);
      if (access.writes)
        follow(group.reads);
    }
    if (inLastIteration.contains(access.op->getBlock()))
      continue;
    added.push_back(&record(access));
    added.back()->step = steps;
  }
  for (Earlier *earlier : added)
    earlier->phase = std::max(earlier->phase, phase);
  lastPhase = std::max(lastPhase, phase);
  return phase;
}

unsigned Phases::getEntryPhase(Block *block) {
  unsigned phase = 0;
  for (Block *predecessor : block->getPredecessors())
    phase = std::max(phase, atExit.lookup(predecessor));
  return phase;
}

void Phases::visitBlock(Block *block) {
  unsigned phase = atEntry[block] = getEntryPhase(block);
  for (Operation &op : *block) {
    SmallVector<Access, 0> accesses;
    collect(&op, accesses);
    unsigned next = addStep(accesses, phase);
    if (next != phase)
      barriers.emplace_back(&op, next - phase);
    phase = next;
  }
  atExit[block] = phase;
}

void Phases::visitCycle(ArrayRef<Block *> cycle) {
  SmallVector<Access, 0> accesses;
  unsigned phase = 0;
  for (Block *block : cycle) {
    phase = std::max(phase, getEntryPhase(block));
    for (Operation &op : *block)
      collect(&op, accesses);
  }
  phase = addStep(accesses, phase);
  for (Block *block : cycle)
    atEntry[block] = atExit[block] = phase;
}

void Phases::apply(const IRMapping &copies) const {
  auto copyOf = [&](Operation *op) { return copies.lookupOrDefault(op); };
  if (obstacle) {
    auto place = obstacle->getLoc()->findInstanceOf<FileLineColLoc>();
    return limitToOneLane(
        copyOf(loop),
        "an iteration may depend on an earlier one" +
            (place ? " at line " + std::to_string(place.getLine()) : "") +
            ", where lanes cannot wait for each other");
  }
  auto insert = [](Operation *op, unsigned count) {
    for (unsigned index = 0; index < count; ++index)
      Emitter(op).make<BarrierOp>();
  };
  for (auto [op, count] : barriers)
    insert(copyOf(op), count);
  for (Block *block : blocks) {
    Operation *terminator = copyOf(block->getTerminator());
    unsigned phase = atExit.lookup(block);
    if (isa<YieldOp>(terminator))
      insert(terminator, lastPhase - phase);
    for (BlockOperand &edge : terminator->getBlockOperands()) {
      Block *target = edge.get();
      unsigned missing =
          atEntry.lookup(block->getSuccessor(edge.getOperandNumber())) - phase;
      if (missing == 0)
        continue;
      Emitter emit(terminator);
      Block *padding = emit.addBlockBefore(target, target->getArgumentTypes());
      edge.set(padding);
      emit.setInsertionPointToEnd(padding);
      insert(emit.make<LLVM::BrOp>(padding->getArguments(), target), missing);
    }
  }
}
