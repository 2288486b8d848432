// Memory that the iterations of a simd loop reuse without a clause.

#include "Temporaries.h"

#include "Analysis/MemoryAccess.h"
#include "Analysis/SimdWidth.h"
#include "DependenceTest.h"
#include "Transforms/SplitAggregates.h"
#include "omp-simt/Dialect/SimtAttributes.h"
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

static DenseSet<Value> findTemporaries(Function function, ArrayRef<ForOp> loops,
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

void mlir::omp_simt::forEachWithLaneLoops(
    const Calls &calls, const DataLayout &layout,
    function_ref<SmallVector<ForOp>(Function)> select, LoopVisitor visit) {
  std::optional<Footprints> footprints;
  for (Function function : calls.getBottomUp()) {
    auto loops = llvm::filter_to_vector(select(function), [](ForOp loop) {
      return getSafeWidth(loop).lanes > 1 && !hasLaneOp<GroupOpInterface>(loop);
    });
    if (loops.empty())
      continue;
    if (!footprints)
      footprints.emplace(calls, layout);
    Aliases aliases(function, *footprints);
    visit(loops, aliases, findTemporaries(function, loops, aliases));
  }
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

/// Whether `polynomial` depends on the number of an iteration of `loop`, maybe
/// through memory.
static bool followsCounter(const Polynomial &polynomial, ArrayRef<unsigned> own,
                           Subscripts &subscripts) {
  SetVector<unsigned> symbols;
  auto add = [&](unsigned symbol) {
    symbols.insert(symbol);
    return true;
  };
  polynomial.allSymbols(add);
  for (size_t next = 0; next < symbols.size(); ++next)
    for (const Polynomial &operand : subscripts[symbols[next]].operands)
      operand.allSymbols(add);
  return llvm::any_of(
      own, [&](unsigned counter) { return symbols.contains(counter); });
}

/// Whether the condition `value` is a test of the loop's variable.
static bool testsBoundary(Value value, ArrayRef<unsigned> own,
                          Subscripts &subscripts, unsigned depth = 5) {
  Operation *op = value.getDefiningOp();
  auto test = dyn_cast_if_present<LLVM::ICmpOp>(op);
  Polynomial gap = test ? subscripts.evaluate(test.getLhs()) -
                              subscripts.evaluate(test.getRhs())
                        : subscripts.evaluate(value);
  if (followsCounter(gap, own, subscripts) &&
      gap.allSymbols([&](unsigned symbol) {
        return subscripts[symbol].isInvariant ||
               subscripts[symbol].kind == Symbol::Kind::Counter;
      }))
    return true;
  return depth != 0 &&
         isa_and_present<LLVM::AndOp, LLVM::OrOp, LLVM::XOrOp, LLVM::ZExtOp,
                         LLVM::SExtOp, LLVM::TruncOp, LLVM::ExpectOp,
                         LLVM::ICmpOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return testsBoundary(operand, own, subscripts, depth - 1);
         });
}

/// The blocks under such a test, which perhaps only one iteration passes.
static DenseSet<Block *> findBoundaryBlocks(ForOp loop,
                                            Subscripts &subscripts) {
  SmallVector<unsigned, 2> own = subscripts.getCounters(loop);
  DominanceInfo dominance;
  DenseSet<Block *> found;
  for (Block &block : loop.getBody()) {
    Operation *branch = block.getTerminator();
    if (!isa<LLVM::CondBrOp, LLVM::SwitchOp>(branch) ||
        found.contains(&block) || !dominance.isReachableFromEntry(&block) ||
        !testsBoundary(branch->getOperand(0), own, subscripts))
      continue;
    for (Block *first : branch->getSuccessors())
      if (first->getSinglePredecessor())
        for (DominanceInfoNode *node :
             llvm::depth_first(dominance.getNode(first)))
          found.insert(node->getBlock());
  }
  return found;
}

/// For a local variable that is the rule; other memory needs a proof.
static bool isSameInEachIteration(const Access &write, ForOp loop,
                                  Subscripts &subscripts) {
  SmallVector<unsigned, 2> own = subscripts.getCounters(loop);
  if (write.memory.object.isLocal())
    return !write.address || !followsCounter(*write.address, own, subscripts);
  return write.address && write.address->allSymbols([&](unsigned symbol) {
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
  DenseSet<Block *> boundaries = findBoundaryBlocks(loop, subscripts);
  PostDominanceInfo postDominance;
  for (const Access &write : writes) {
    const MemoryObject &object = write.memory.object;
    Block *block = write.op->getBlock();
    // Later code would get any lane's value in place of the last iteration's.
    bool isAlways = write.address && !isa<LLVM::CallOp>(write.op) &&
                    block->getParentOp() == loop &&
                    postDominance.postDominates(block, &loop.getBody().front());
    if (object.isLocal() ? !isAlways && !readVariables.contains(object.value)
                         : boundaries.contains(block) ||
                               !readAddresses.contains(*write.address))
      continue;
    auto name =
        object.isLocal()
            ? object.value.getDefiningOp()->getAttrOfType<StringAttr>(kNameAttr)
            : nullptr;
    return name ? "'" + name.str() + "'" : "one variable";
  }
  return std::nullopt;
}
