// Decides for each atomic which memory it works on, and replaces it. The back
// end would drop its ordering and scope, and use `atom` on local memory.

#include "AtomicEmitter.h"
#include "Selection.h"

#include "Support/Conventions.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MemoryModelRelaxationAnnotations.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace mlir::omp_simt;
using namespace omp_simt;

static SmallVector<Instruction *> collectAtomics(Function &function) {
  SmallVector<Instruction *> atomics;
  for (Instruction &instruction : instructions(function))
    if (instruction.isAtomic() && !isa<FenceInst>(instruction))
      atomics.push_back(&instruction);
  return atomics;
}

static Value *getAddress(Instruction *atomic) {
  return atomic->getOperand(isa<StoreInst>(atomic) ? 1 : 0);
}

static unsigned getSpaceOfObject(const Value *object) {
  if (unsigned space = object->getType()->getPointerAddressSpace())
    return space;
  if (isa<AllocaInst>(object))
    return ADDRESS_SPACE_LOCAL;
  const auto *argument = dyn_cast<Argument>(object);
  if (argument && argument->hasByValAttr())
    return ADDRESS_SPACE_LOCAL;
  if (isa<GlobalVariable>(object) ||
      (argument && isKernelFunction(*argument->getParent())))
    return ADDRESS_SPACE_GLOBAL;
  return ADDRESS_SPACE_GENERIC;
}

/// The address space that `address` points into; generic if that is not known.
static unsigned getSpace(Value *address) {
  if (unsigned space = address->getType()->getPointerAddressSpace())
    return space;
  SmallVector<const Value *> objects;
  getUnderlyingObjects(address, objects);
  auto spaces = map_to_vector(objects, getSpaceOfObject);
  return !spaces.empty() && all_equal(spaces) ? spaces.front()
                                              : unsigned{ADDRESS_SPACE_GENERIC};
}

static bool mayReachLocalMemory(Function &function) {
  return !isKernelFunction(function) ||
         any_of(function.args(), std::mem_fn(&Argument::hasByValAttr)) ||
         any_of(instructions(function), IsaPred<AllocaInst>);
}

static void makePlain(Instruction *atomic) {
  if (auto *update = dyn_cast<AtomicRMWInst>(atomic))
    lowerAtomicRMWInst(update);
  else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(atomic))
    lowerAtomicCmpXchgInst(swap);
  else if (auto *load = dyn_cast<LoadInst>(atomic))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(atomic)->setAtomic(AtomicOrdering::NotAtomic);
}

/// Leaves `atomic` for the case that its address is not local, and returns the
/// copy of it that takes its place.
static Instruction *branchOnLocal(Instruction *atomic) {
  IRBuilder<> builder(atomic);
  Instruction *plain = atomic->clone();
  Instruction *shared = atomic->clone();
  auto place = [&](Instruction *copy) {
    builder.Insert(copy);
    return atomic->use_empty() ? nullptr : copy;
  };
  if (Value *result = emitChoice(
          builder,
          builder.CreateIntrinsic(Intrinsic::nvvm_isspacep_local,
                                  {getAddress(atomic)}),
          [&] { return place(plain); }, [&] { return place(shared); }))
    atomic->replaceAllUsesWith(result);
  atomic->eraseFromParent();
  makePlain(plain);
  return shared;
}

namespace {

class Selector {
public:
  Selector(Function &function, unsigned capability)
      : builder(function.getContext()), capability(capability) {
    for (Instruction &instruction : instructions(function))
      if (auto *fence = dyn_cast<FenceInst>(&instruction);
          fence && isAcquireOrStronger(fence->getOrdering()))
        acquireFences.push_back(fence);
  }

  void select(Instruction *atomic, unsigned space);

private:
  Value *selectUpdate(AtomicRMWInst *update, AtomicEmitter &emitter);

  IRBuilder<> builder;
  unsigned capability;
  SmallVector<FenceInst *> acquireFences;
};

} // namespace

Value *Selector::selectUpdate(AtomicRMWInst *update, AtomicEmitter &emitter) {
  // A later fence can make a read acquire, but `red` is no read.
  bool needed =
      !update->use_empty() || any_of(acquireFences, [&](FenceInst *fence) {
        return isPotentiallyReachable(update, fence);
      });
  AtomicRMWInst::BinOp kind = update->getOperation();
  Value *operand = update->getValOperand();
  if (!MMRAMetadata(*update).hasTag(kAnnotationPrefix, kPerWarpAnnotation) ||
      (kind != AtomicRMWInst::Add && kind != AtomicRMWInst::Sub) ||
      update->getOrdering() != AtomicOrdering::Monotonic ||
      !isa<ConstantInt>(operand) ||
      operand->getType()->getIntegerBitWidth() > 64)
    return emitter.readModifyWrite(kind, operand, needed);

  bool isUsed = !update->use_empty();
  return emitPerWarpAdd(
      builder, update->getPointerOperand(),
      kind == AtomicRMWInst::Sub ? builder.CreateNeg(operand) : operand, isUsed,
      [&](Value *amount) {
        return emitter.readModifyWrite(AtomicRMWInst::Add, amount, needed);
      });
}

void Selector::select(Instruction *atomic, unsigned space) {
  builder.SetInsertPoint(atomic);
  auto makeEmitter = [&](auto *op, AtomicOrdering ordering) {
    Value *address = op->getPointerOperand();
    Align alignment = std::max(op->getAlign(),
                               getKnownAlignment(address, op->getDataLayout()));
    return AtomicEmitter(
        builder, {address, space, alignment, ordering, op->getSyncScopeID()},
        capability);
  };

  Value *result = nullptr;
  if (auto *update = dyn_cast<AtomicRMWInst>(atomic)) {
    AtomicEmitter emitter = makeEmitter(update, update->getOrdering());
    result = selectUpdate(update, emitter);
  } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(atomic)) {
    AtomicEmitter emitter = makeEmitter(swap, swap->getMergedOrdering());
    Value *expected = swap->getCompareOperand();
    Type *bits = getBitsType(builder, expected->getType());
    Value *expectedBits = builder.CreateBitOrPointerCast(expected, bits);
    Value *desiredBits =
        builder.CreateBitOrPointerCast(swap->getNewValOperand(), bits);
    Value *seen = builder.CreateBitOrPointerCast(
        emitter.compareAndSwap(expectedBits, desiredBits), expected->getType());
    Value *swapped = builder.CreateICmpEQ(seen, expected);
    result = builder.CreateInsertValue(
        builder.CreateInsertValue(PoisonValue::get(swap->getType()), seen, 0),
        swapped, 1);
  } else if (auto *load = dyn_cast<LoadInst>(atomic)) {
    AtomicEmitter emitter = makeEmitter(load, load->getOrdering());
    result = builder.CreateBitOrPointerCast(
        emitter.read(getBitsType(builder, load->getType())), load->getType());
  } else {
    auto *store = cast<StoreInst>(atomic);
    Value *value = store->getValueOperand();
    AtomicEmitter emitter = makeEmitter(store, store->getOrdering());
    if (emitter.isRegular(value->getType()))
      return store->setAlignment(
          store->getDataLayout().getABITypeAlign(value->getType()));
    emitter.readModifyWrite(AtomicRMWInst::Xchg, value, /*needed=*/false);
  }
  if (!atomic->use_empty())
    atomic->replaceAllUsesWith(result);
  atomic->eraseFromParent();
}

PreservedAnalyses PrivateAtomicsPass::run(Function &function,
                                          FunctionAnalysisManager &) {
  PreservedAnalyses preserved = PreservedAnalyses::all();
  for (Instruction *atomic : collectAtomics(function)) {
    if (getSpace(getAddress(atomic)) != ADDRESS_SPACE_LOCAL)
      continue;
    makePlain(atomic);
    preserved = PreservedAnalyses::allInSet<CFGAnalyses>();
  }
  return preserved;
}

/// The back end would give an atomic or volatile load the read-only cache if
/// its kernel does not write the memory, and then crash or never see a change.
static void keepFromReadOnlyCache(LoadInst &load) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(load.getPointerOperand(), objects, /*LI=*/nullptr,
                       /*MaxLookup=*/0);
  for (const Value *object : objects)
    if (auto *argument = dyn_cast<Argument>(const_cast<Value *>(object)))
      argument->removeAttr(Attribute::ReadOnly);
    else if (auto *global =
                 dyn_cast<GlobalVariable>(const_cast<Value *>(object)))
      global->setConstant(false);
}

PreservedAnalyses SelectAtomicsPass::run(Function &function,
                                         FunctionAnalysisManager &) {
  for (Instruction &instruction : instructions(function))
    if (auto *load = dyn_cast<LoadInst>(&instruction);
        load && !load->isSimple())
      keepFromReadOnlyCache(*load);
  SmallVector<Instruction *> atomics = collectAtomics(function);
  if (atomics.empty())
    return PreservedAnalyses::all();
  bool mayBeLocal = mayReachLocalMemory(function);
  Selector selector(function, capability);
  for (Instruction *atomic : atomics) {
    unsigned space = getSpace(getAddress(atomic));
    if (space == ADDRESS_SPACE_LOCAL)
      makePlain(atomic);
    else if (space == ADDRESS_SPACE_GLOBAL || space == ADDRESS_SPACE_SHARED)
      selector.select(atomic, space);
    else if (space == ADDRESS_SPACE_GENERIC && mayBeLocal)
      selector.select(branchOnLocal(atomic), space);
    else
      selector.select(atomic, ADDRESS_SPACE_GENERIC);
  }
  return PreservedAnalyses::none();
}
