// Clang allocates every variable at the top of its function, where all threads
// and lanes would share it.

#include "Analysis/MemoryAccess.h"
#include "Offload/LostReductions.h"
#include "Steps.h"
#include "Support/Copies.h"
#include "Support/SimdScalars.h"
#include "mlir/Transforms/Mem2Reg.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// The innermost region that holds all uses. A `Variable` marker counts as one.
static Region *findHome(LLVM::AllocaOp variable) {
  Region *home = variable->user_begin()->getParentRegion();
  for (Operation *user : variable->getUsers())
    while (!home->isAncestor(user->getParentRegion()))
      home = home->getParentRegion();
  while (isa<omp::SectionsOp, omp::LoopWrapperInterface>(home->getParentOp()))
    home = home->getParentRegion();
  return home;
}

static void sinkVariables(Function function, const marker::Table &markers) {
  for (auto variable : llvm::to_vector(
           llvm::reverse(function.front().getOps<LLVM::AllocaOp>())))
    if (!variable->use_empty() && getConstant(variable.getArraySize()))
      if (Region *home = findHome(variable); home != &function.getBody())
        variable->moveBefore(&home->front().front());
  for (LLVM::CallOp call : collectOps<LLVM::CallOp>(function))
    if (const auto *record = getRecord<marker::Variable>(call, markers)) {
      if (auto variable = call.getOperand(0).getDefiningOp<LLVM::AllocaOp>())
        variable->setAttr(kNameAttr,
                          StringAttr::get(call.getContext(), record->name));
      call.erase();
    }
}

/// A scalar comes to a kernel as the first bytes of a 64-bit integer.
static bool canRead(Type type, Value stored) {
  return type == stored.getType() ||
         (stored.getType().isInteger(64) && type.isIntOrFloat() &&
          type.getIntOrFloatBitWidth() <= 64);
}

static Value read(LLVM::LoadOp load, Value stored) {
  Type type = load.getType();
  if (type == stored.getType())
    return stored;
  Emitter emit(load);
  Value bits = emit.zextOrTrunc(
      stored, emit.getIntegerType(type.getIntOrFloatBitWidth()));
  return type.isInteger() ? bits : emit.make<LLVM::BitcastOp>(type, bits);
}

/// Removes a variable that is never read, or that is set once where it lives.
/// Unlike mem2reg, this reaches into constructs.
static bool forward(LLVM::AllocaOp variable, DominanceInfo &dominance) {
  SmallVector<LLVM::LoadOp> loads;
  SmallVector<LLVM::StoreOp> stores;
  for (Operation *user : variable->getUsers()) {
    auto store = dyn_cast<LLVM::StoreOp>(user);
    if (isAtomicOrVolatile(user))
      return false;
    if (store && store.getValue() != variable)
      stores.push_back(store);
    else if (auto load = dyn_cast<LLVM::LoadOp>(user))
      loads.push_back(load);
    else
      return false;
  }
  if (!llvm::all_of(loads, [&](LLVM::LoadOp load) {
        return stores.size() == 1 &&
               stores[0]->getParentRegion() == variable->getParentRegion() &&
               canRead(load.getType(), stores[0].getValue()) &&
               dominance.properlyDominates(stores[0].getOperation(), load);
      }))
    return false;
  for (LLVM::LoadOp load : loads)
    load.replaceAllUsesWith(read(load, stores[0].getValue()));
  for (Operation *user : llvm::to_vector(variable->getUsers()))
    user->erase();
  variable.erase();
  return true;
}

static void forwardAll(Function function) {
  DominanceInfo dominance(function);
  // Each round sees through one more pointer.
  for (bool changed = true; changed;) {
    changed = false;
    for (auto variable : collectOps<LLVM::AllocaOp>(function))
      changed |= forward(variable, dominance);
  }
}

static void promoteWithinRegions(Function function) {
  DominanceInfo dominance(function);
  DataLayout layout = DataLayout::closest(function);
  OpBuilder builder(function);
  SmallVector<PromotableAllocationOpInterface> variables;
  for (auto variable : collectOps<LLVM::AllocaOp>(function))
    if (!isCopied(variable) &&
        llvm::all_of(variable->getUsers(), [&](Operation *user) {
          return user->getParentRegion() == variable->getParentRegion();
        }))
      variables.push_back(variable);
  (void)tryToPromoteMemorySlots(variables, builder, layout, dominance);
}

/// Subscripts lead from outside the copy of a section into it.
static void rebase(LLVM::CallOp call) {
  Emitter emit(call);
  Value offset = call.getOperand(1), base = call.getOperand(0);
  if (getConstant(offset) != 0) {
    base = emit.byteAddress(base, emit.sub(emit.i64(0), offset));
    for (Values pending{call.getResult()}; !pending.empty();)
      for (Operation *user : pending.pop_back_val().getUsers())
        if (auto element = dyn_cast<LLVM::GEPOp>(user)) {
          element.setNoWrapFlags(LLVM::GEPNoWrapFlags::none);
          pending.push_back(element);
        }
  }
  call.getResult().replaceAllUsesWith(base);
  call.erase();
}

/// The copy of a scalar that is `firstprivate` on a target.
static bool isCopyOfParameter(LLVM::AllocaOp variable) {
  return llvm::any_of(variable->getUsers(), [](Operation *user) {
    auto store = dyn_cast<LLVM::StoreOp>(user);
    Value value = store ? store.getValue() : nullptr;
    while (value && isa_and_present<LLVM::TruncOp, LLVM::BitcastOp>(
                        value.getDefiningOp()))
      value = value.getDefiningOp()->getOperand(0);
    return isa_and_present<BlockArgument>(value) &&
           isa<Function>(value.getParentRegion()->getParentOp());
  });
}

void mlir::omp_simt::placeLocalVariables(Function function,
                                         const marker::Table &markers) {
  function.walk(mergeJumps);
  sinkVariables(function, markers);
  forwardAll(function);
  function.walk(privatizeSimdScalars);
  forwardAll(function);
  promoteWithinRegions(function);
  for (LLVM::CallOp call : collectOps<LLVM::CallOp>(function))
    if (getRecord<marker::Rebase>(call, markers))
      rebase(call);
  if (!isKernel(function))
    return;
  for (auto variable : function.front().getOps<LLVM::AllocaOp>())
    if (auto name = variable->getAttrOfType<StringAttr>(kNameAttr);
        name && isCopyOfParameter(variable))
      warnOfLostReduction(variable, name);
}
