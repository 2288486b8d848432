// Makes the counted loops of a control-flow graph ops again.

#include "RaiseLoops.h"

#include "Analysis/MemoryAccess.h"
#include "Analysis/PointerUses.h"
#include "MainLoop.h"
#include "mlir/Analysis/CFGLoopInfo.h"

using namespace mlir;
using namespace mlir::omp_simt;
using LLVM::ICmpPredicate;

/// A shorter loop is better left to one lane, and unrolled.
static constexpr int64_t kMinTrips = 16;

/// Front ends leave constants behind conversions.
static std::optional<int64_t> getSmallConstant(Value value) {
  while (isa_and_present<LLVM::TruncOp, LLVM::SExtOp>(value.getDefiningOp())) {
    if (value.getType().getIntOrFloatBitWidth() < 32)
      return std::nullopt;
    value = value.getDefiningOp()->getOperand(0);
  }
  std::optional<int64_t> known = getConstant(value);
  return known && llvm::isInt<31>(*known) ? known : std::nullopt;
}

namespace {

struct Induction {
  BlockArgument value;
  Value initial;
  int64_t step;
  /// It does not overflow as a signed number.
  bool isExact;
};

/// A loop that tests an induction variable in its header, and leaves nowhere
/// else.
class CountedLoop {
public:
  CountedLoop(CFGLoop &loop, const Aliases &aliases)
      : header(loop.getHeader()), aliases(aliases) {
    for (Block &block : *header->getParent())
      if (loop.contains(&block) && &block != header)
        blocks.insert(&block);
  }

  bool match() {
    return matchBranches() && matchInductions() && matchTest() && matchHeader();
  }
  void raise();

private:
  bool matchBranches();
  bool matchInductions();
  bool matchTest();
  bool matchHeader();
  bool seesWrite(LLVM::LoadOp load);
  Value countTrips(Emitter &emit);
  Value getValueAt(Emitter &emit, const Induction &induction, Value index);

  Block *header;
  const Aliases &aliases;
  SetVector<Block *> blocks;
  LLVM::CondBrOp branch;
  LLVM::BrOp entry, latch;
  SmallVector<Induction> inductions;
  LLVM::ICmpOp test;
  Induction *counter = nullptr;
};

} // namespace

bool CountedLoop::matchBranches() {
  branch = dyn_cast<LLVM::CondBrOp>(header->back());
  if (!branch || !blocks.contains(branch.getTrueDest()) ||
      blocks.contains(branch.getFalseDest()) ||
      branch.getFalseDest() == header || branch->getNumOperands() != 1 ||
      !llvm::hasNItems(header->getPredecessors(), 2))
    return false;
  for (Block *from : header->getPredecessors())
    (blocks.contains(from) ? latch : entry) =
        dyn_cast<LLVM::BrOp>(from->back());
  // A request to unroll is for the loop as it stands.
  return entry && latch &&
         !(latch.getLoopAnnotation() &&
           latch.getLoopAnnotation()->getUnroll()) &&
         llvm::all_of(blocks, [&](Block *block) {
           return llvm::all_of(block->getSuccessors(), [&](Block *next) {
             return next == header || blocks.contains(next);
           });
         });
}

bool CountedLoop::matchInductions() {
  for (auto [value, initial, next] : llvm::zip(
           header->getArguments(), entry.getOperands(), latch.getOperands())) {
    Operation *op = next.getDefiningOp();
    if (!isa_and_present<LLVM::AddOp, LLVM::SubOp>(op) ||
        op->getOperand(0) != value ||
        !(value.getType().isInteger(32) || value.getType().isInteger(64)))
      return false;
    int64_t step = getSmallConstant(op->getOperand(1)).value_or(0);
    if (step == 0)
      return false;
    inductions.push_back(
        {value, initial, isa<LLVM::AddOp>(op) ? step : -step,
         cast<LLVM::IntegerOverflowFlagsInterface>(op).hasNoSignedWrap()});
  }
  return true;
}

bool CountedLoop::matchTest() {
  test = branch.getCondition().getDefiningOp<LLVM::ICmpOp>();
  if (!test || test->getBlock() != header)
    return false;
  auto extension = test.getLhs().getDefiningOp<LLVM::SExtOp>();
  Value tested = extension ? extension.getArg() : test.getLhs();
  counter = llvm::find_if(inductions, [&](const Induction &induction) {
    return induction.value == tested;
  });
  if (counter == inductions.end() ||
      test.getLhs().getType().getIntOrFloatBitWidth() > 64)
    return false;
  ICmpPredicate predicate = test.getPredicate();
  if (predicate == ICmpPredicate::ult)
    return counter->step == 1 && !extension;
  bool isRising = counter->step > 0;
  bool isStrict =
      predicate == (isRising ? ICmpPredicate::slt : ICmpPredicate::sgt);
  // Single steps cannot pass the bound.
  counter->isExact |= isStrict && std::abs(counter->step) == 1 && !extension;
  std::optional<int64_t> first = getSmallConstant(counter->initial),
                         bound = getSmallConstant(test.getRhs());
  return counter->isExact &&
         (isStrict ||
          predicate == (isRising ? ICmpPredicate::sle : ICmpPredicate::sge)) &&
         !(first && bound && (*bound - *first) / counter->step < kMinTrips);
}

bool CountedLoop::seesWrite(LLVM::LoadOp load) {
  AccessedMemory memory{aliases.getPointee(load.getAddr()).object,
                        getTypeTag(load)};
  auto visit = [&](Operation *op) {
    return WalkResult(failure(
        llvm::any_of(aliases.footprints.getEffects(op), [&](auto &effect) {
          return effect.writes &&
                 aliases.maySee(memory, aliases.getMemory(effect));
        })));
  };
  return llvm::any_of(blocks, [&](Block *block) {
    return block->walk(visit).wasInterrupted();
  });
}

/// All but the test must be the same in each iteration.
bool CountedLoop::matchHeader() {
  auto varies = [&](Value value) {
    return value == test.getLhs() || value == test ||
           llvm::is_contained(header->getArguments(), value);
  };
  if (!test->hasOneUse() || varies(test.getRhs()))
    return false;
  return llvm::all_of(header->without_terminator(), [&](Operation &op) {
    if (&op == test || &op == test.getLhs().getDefiningOp())
      return op.hasOneUse();
    auto load = dyn_cast<LLVM::LoadOp>(op);
    return llvm::none_of(op.getOperands(), varies) &&
           (load ? !isAtomicOrVolatile(load) && !seesWrite(load)
                 : isMemoryEffectFree(&op));
  });
}

Value CountedLoop::countTrips(Emitter &emit) {
  Value bound = test.getRhs();
  Value first = emit.sextOrTrunc(counter->initial, bound.getType());
  ICmpPredicate predicate = test.getPredicate();
  if (predicate == ICmpPredicate::ult)
    return emit.widen(emit.sub(emit.umax(bound, first), first));
  return emit
      .make<TripCountOp>(TypeRange(emit.getI64Type()), first, bound,
                         emit.like(bound, counter->step),
                         predicate == ICmpPredicate::sle ||
                             predicate == ICmpPredicate::sge)
      .getResult(0);
}

Value CountedLoop::getValueAt(Emitter &emit, const Induction &induction,
                              Value index) {
  Type type = induction.value.getType();
  std::optional<int64_t> known = getSmallConstant(induction.initial);
  Value initial = known ? emit.constant(type, *known) : induction.initial;
  Value step = emit.constant(type, induction.step);
  if (induction.isExact && isa<BlockArgument>(index))
    return emit.make<InductionOp>(type, index, initial, step, ValueRange())
        .getResult(0);
  return emit.add(initial, emit.mul(emit.zextOrTrunc(index, type), step));
}

/// Moves into `loop` the variables whose only write starts each iteration, such
/// as the descriptors of sections.
static void sinkVariables(ForOp loop, const Footprints &footprints) {
  Block &entry = loop.getBody().front();
  for (Operation &write : entry) {
    if (!isa<LLVM::StoreOp, LLVM::MemcpyOp>(write))
      continue;
    Effect effect = footprints.getEffects(&write).back();
    auto variable = effect.address.getDefiningOp<LLVM::AllocaOp>();
    if (!variable || loop->isAncestor(variable) ||
        getStaticCount(variable) != 1 || isAtomicOrVolatile(&write) ||
        llvm::count(write.getOperands(), effect.address) != 1)
      continue;
    auto isLaterRead = [&](Operation *user) {
      Operation *op = loop.getBody().findAncestorOpInRegion(*user);
      return op && (op->getBlock() != &entry || write.isBeforeInBlock(op)) &&
             (isa<LLVM::LoadOp>(user) ||
              (isa<LLVM::GEPOp>(user) &&
               llvm::all_of(user->getUsers(), llvm::IsaPred<LLVM::LoadOp>)));
    };
    if (effect.bytes &&
        llvm::all_of(variable->getUsers(), [&](Operation *user) {
          return user == &write || isLaterRead(user);
        })) {
      variable->moveBefore(&write);
      variable.getArraySizeMutable().set(Emitter(variable).i32(1));
    }
  }
}

void CountedLoop::raise() {
  Emitter emit(branch);
  emit.setLoc(test.getLoc());
  Value trips = countTrips(emit);
  auto loop = emit.make<ForOp>(Workers::None, trips);
  Block *first = branch.getTrueDest();
  for (Block *block : blocks)
    block->moveBefore(&loop.getBody(), loop.getBody().end());
  Values steps(latch.getOperands());
  Emitter(latch).make<YieldOp>(ValueRange());
  latch.erase();
  Emitter(branch).make<LLVM::BrOp>(branch.getFalseDest());
  Operation *extension = test.getLhs().getDefiningOp();
  branch.erase();
  test.erase();
  if (extension && extension->use_empty())
    extension->erase();
  for (Value step : steps)
    if (step.use_empty())
      step.getDefiningOp()->erase();

  bool isNarrow = llvm::any_of(inductions, [](const Induction &induction) {
    return induction.isExact && induction.value.getType().isInteger(32);
  });
  Value index =
      emit.createBlock(&loop.getBody().front(),
                       emit.getIntegerType(isNarrow ? 32 : 64), loop.getLoc())
          ->getArgument(0);
  Emitter inside(emit.make<LLVM::BrOp>(first)), after(loop->getNextNode());
  for (Induction &induction : inductions) {
    auto isInside = [&](OpOperand &use) {
      return loop->isProperAncestor(use.getOwner());
    };
    if (llvm::any_of(induction.value.getUses(), isInside))
      induction.value.replaceUsesWithIf(getValueAt(inside, induction, index),
                                        isInside);
    if (!induction.value.use_empty())
      induction.value.replaceAllUsesWith(getValueAt(after, induction, trips));
  }
  header->eraseArguments(0, header->getNumArguments());
  entry.getDestOperandsMutable().clear();
  // The expansion and the tiling look for constants outside the loop.
  for (auto constant :
       llvm::to_vector(loop.getBody().front().getOps<LLVM::ConstantOp>()))
    constant->moveBefore(loop);
}

/// In the nest of an array assignment, a loop's test leads straight to the next
/// one's.
static void splitEdgesWithValues(Region &region) {
  for (auto branch : llvm::to_vector(region.getOps<LLVM::CondBrOp>()))
    for (unsigned edge : {0, 1}) {
      MutableOperandRange values = edge == 0
                                       ? branch.getTrueDestOperandsMutable()
                                       : branch.getFalseDestOperandsMutable();
      if (values.empty())
        continue;
      Emitter emit(branch);
      Block *target = branch->getSuccessor(edge);
      branch->setSuccessor(emit.createBlock(target), edge);
      emit.make<LLVM::BrOp>(ValueRange(values), target);
      values.clear();
    }
}

void mlir::omp_simt::raiseLoops(Region &region, const Footprints &footprints) {
  if (region.hasOneBlock())
    return;
  splitEdgesWithValues(region);
  Aliases aliases(region.getParentOfType<Function>(), footprints);
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&region));
  auto outerFirst = loops.getLoopsInPreorder();
  for (CFGLoop *loop : llvm::reverse(outerFirst))
    if (CountedLoop counted(*loop, aliases); counted.match())
      counted.raise();
  mergeJumps(&region);
  region.walk([&](ForOp loop) {
    mergeJumps(&loop.getBody());
    if (loop.getWorkers() == Workers::None)
      sinkVariables(loop, footprints);
  });
}
