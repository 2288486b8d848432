// Memory that the iterations of a simd loop reuse without a clause.

#include "Temporaries.h"

#include "Analysis/MemoryAccess.h"
#include "DependenceTest.h"
#include "Transforms/SplitAggregates.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtFacts.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::omp_simt;

static bool isOuterVariable(const MemoryObject &object, ForOp loop) {
  return object.isLocal() &&
         !loop->getParentOp()->isAncestor(object.value.getDefiningOp());
}

/// Whether `read` sees only what its own iteration, or its thread outside any
/// simd loop, has written.
static bool seesOwnWrite(Operation *read, const Pointee &address, int64_t bytes,
                         LastWrites &writes) {
  for (auto loop = read->getParentOfType<ForOp>(); loop;
       loop = loop->getParentOfType<ForOp>())
    if (loop.isSharedBy(Workers::Lanes))
      return writes.isSetBefore(read, address, bytes, loop.getBody());
  return isa_and_present<LLVM::StoreOp>(
      writes.find(read, address, bytes).write);
}

DenseSet<Value> mlir::omp_simt::findTemporaries(Function function,
                                                ArrayRef<ForOp> loops,
                                                const Aliases &aliases) {
  DenseSet<Value> found;
  for (ForOp loop : loops)
    loop.walk([&](Operation *op) {
      for (const Effect &effect : aliases.footprints.getEffects(op))
        if (MemoryObject object = aliases.getPointee(effect.address).object;
            effect.writes && isOuterVariable(object, loop) &&
            !aliases.isExposed(object))
          found.insert(object.value);
    });
  if (found.empty())
    return found;

  LastWrites writes(function, aliases);
  function.walk([&](Operation *op) {
    for (const Effect &effect : aliases.footprints.getEffects(op)) {
      Pointee address = aliases.getPointee(effect.address);
      Value variable = address.object.value;
      if (!address.object.isLocal() || !found.contains(variable))
        continue;
      if (address.offset)
        *address.offset += effect.offset;
      if (!isInFixedVariable(address) || !effect.bytes ||
          isa<LLVM::CallOp>(op) ||
          getStaticSize(variable.getDefiningOp<LLVM::AllocaOp>(),
                        aliases.footprints.layout) > kMaxSplitBytes ||
          !(effect.writes || seesOwnWrite(op, address, *effect.bytes, writes)))
        found.erase(variable);
    }
  });
  return found;
}

bool mlir::omp_simt::mayWait(ForOp loop, const Calls &calls) {
  SetVector<Operation *> roots;
  roots.insert(loop);
  bool waits = false;
  for (size_t next = 0; next < roots.size() && !waits; ++next)
    roots[next]->walk([&](Operation *op) {
      waits |= isa<ScanOp, OrderedOp, TeamBarrierOp>(op) || ordersMemory(op);
      if (Function callee = calls.getDefinedCallee(op))
        roots.insert(callee);
    });
  return waits;
}

bool mlir::omp_simt::isOwn(const MemoryObject &object, ForOp loop,
                           const DenseSet<Value> &temporaries) {
  return object.isLocal() &&
         (!isOuterVariable(object, loop) || temporaries.contains(object.value));
}

/// The successor that at most one iteration takes, as with `i == 0`, or null.
static Block *getRareSuccessor(LLVM::CondBrOp branch, ForOp loop,
                               Subscripts &subscripts) {
  Operation *condition = branch.getCondition().getDefiningOp();
  if (condition && condition->hasAttr(kLastIterationAttr))
    return branch.getTrueDest();
  auto test = dyn_cast_if_present<LLVM::ICmpOp>(condition);
  bool differs = test && test.getPredicate() == LLVM::ICmpPredicate::ne;
  if (!test || !(differs || test.getPredicate() == LLVM::ICmpPredicate::eq))
    return nullptr;
  llvm::SmallDenseSet<unsigned> missing(llvm::from_range,
                                        subscripts.getCounters(loop));
  Polynomial gap =
      subscripts.evaluate(test.getLhs()) - subscripts.evaluate(test.getRhs());
  bool isAffine = gap.allSymbols([&](unsigned symbol) {
    missing.erase(symbol);
    return subscripts[symbol].isInvariant ||
           subscripts[symbol].kind == Symbol::Kind::Counter;
  });
  return isAffine && missing.empty() ? branch->getSuccessor(differs) : nullptr;
}

static DenseSet<Block *> findRareBlocks(ForOp loop, Subscripts &subscripts) {
  DominanceInfo dominance;
  DenseSet<Block *> found;
  for (auto branch : loop.getBody().getOps<LLVM::CondBrOp>())
    if (Block *first = getRareSuccessor(branch, loop, subscripts);
        first && first->getSinglePredecessor())
      for (DominanceInfoNode *node :
           llvm::depth_first(dominance.getNode(first)))
        found.insert(node->getBlock());
  return found;
}

static bool isSameInEachIteration(const Access &access, ForOp loop,
                                  Subscripts &subscripts) {
  // A callee is likely to pick an array's element by the loop's variable.
  if (!access.address) {
    auto variable =
        access.memory.object.isLocal()
            ? access.memory.object.value.getDefiningOp<LLVM::AllocaOp>()
            : nullptr;
    return variable && getStaticCount(variable) == 1 &&
           !isa<LLVM::LLVMArrayType>(variable.getElemType());
  }
  SmallVector<unsigned, 2> own = subscripts.getCounters(loop);
  return access.address->allSymbols([&](unsigned symbol) {
    return subscripts[symbol].isInvariant ||
           (subscripts[symbol].kind == Symbol::Kind::Counter &&
            !llvm::is_contained(own, symbol));
  });
}

std::optional<std::string>
mlir::omp_simt::findReuse(ForOp loop, Subscripts &subscripts,
                          const DenseSet<Value> &temporaries) {
  const Aliases &aliases = subscripts.aliases;
  DenseSet<Value> readVariables;
  std::set<Polynomial> readAddresses;
  SmallVector<Access, 0> writes;
  loop.walk([&](Operation *op) {
    if (isAtomicOrVolatile(op) || op->getParentOfType<OrderedOp>())
      return;
    for (const Effect &effect : aliases.footprints.getEffects(op)) {
      AccessedMemory memory = aliases.getMemory(effect);
      if (isOwn(memory.object, loop, temporaries) ||
          !subscripts.writes.isWritten(memory))
        continue;
      Access access = Access::of(op, effect, subscripts);
      if (effect.writes && isSameInEachIteration(access, loop, subscripts))
        writes.push_back(access);
      if (!effect.writes && memory.object.isLocal())
        readVariables.insert(memory.object.value);
      else if (!effect.writes && access.address && effect.bytes)
        readAddresses.insert(*access.address);
    }
  });
  if (writes.empty())
    return std::nullopt;
  DenseSet<Block *> rare = findRareBlocks(loop, subscripts);
  PostDominanceInfo postDominance;
  for (const Access &write : writes) {
    const MemoryObject &object = write.memory.object;
    Block *block = write.op->getBlock();
    // Later code would get any lane's value in place of the last iteration's.
    bool isAlways = block->getParentOp() == loop &&
                    postDominance.postDominates(block, &loop.getBody().front());
    if (rare.contains(block) ||
        !(object.isLocal() ? isAlways || readVariables.contains(object.value)
                           : readAddresses.contains(*write.address)))
      continue;
    auto name =
        object.isLocal()
            ? object.value.getDefiningOp()->getAttrOfType<StringAttr>(kNameAttr)
            : nullptr;
    return name ? "'" + name.str() + "'" : "one variable";
  }
  return std::nullopt;
}
