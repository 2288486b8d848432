// What an op does to memory.

#include "Analysis/MemoryAccess.h"

#include "omp-simt/Dialect/SimtOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::omp_simt;

using Accesses = SmallVector<MemoryAccess, 2>;

static LLVM::AtomicOrdering getOrdering(Operation *op) {
  return TypeSwitch<Operation *, LLVM::AtomicOrdering>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp, LLVM::FenceOp>(
          [](auto access) { return access.getOrdering(); })
      .Case([](LLVM::AtomicCmpXchgOp exchange) {
        return std::max(exchange.getSuccessOrdering(),
                        exchange.getFailureOrdering());
      })
      .Default(LLVM::AtomicOrdering::not_atomic);
}

bool mlir::omp_simt::ordersMemory(Operation *op) {
  // The routines for locks stay calls until the mapping is chosen.
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return llvm::is_contained({"omp_set_lock", "omp_unset_lock",
                               "omp_test_lock", "omp_set_nest_lock",
                               "omp_unset_nest_lock", "omp_test_nest_lock"},
                              call.getCallee().value_or(""));
  return getOrdering(op) > LLVM::AtomicOrdering::monotonic ||
         isa<LockOp, UnlockOp, WaitOp>(op);
}

FunctionSet mlir::omp_simt::findSynchronizing(const Calls &calls) {
  return calls.getWithCallers([](Function function) {
    return function
        .walk(
            [](Operation *op) { return WalkResult(failure(ordersMemory(op))); })
        .wasInterrupted();
  });
}

bool mlir::omp_simt::isAtomicOrVolatile(Operation *op) {
  return getOrdering(op) != LLVM::AtomicOrdering::not_atomic ||
         TypeSwitch<Operation *, bool>(op)
             .Case<LLVM::LoadOp, LLVM::StoreOp>(
                 [](auto access) { return access.getVolatile_(); })
             .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(
                 [](auto access) { return access.getIsVolatile(); })
             .Default(false);
}

static Accesses getCallAccesses(LLVM::CallOp call, const Calls &calls) {
  Function callee = calls.getCallee(call);
  LLVM::MemoryEffectsAttr effects =
      callee && callee.isExternal() ? callee.getMemoryEffectsAttr() : nullptr;
  if (!effects)
    return {{Value(), true}};
  LLVM::ModRefInfo most = std::max(
      {effects.getOther(), effects.getArgMem(), effects.getInaccessibleMem()});
  if (most == LLVM::ModRefInfo::NoModRef)
    return {};
  return {{Value(), most != LLVM::ModRefInfo::Ref}};
}

/// Ops whose declared effects only keep them in place.
static bool touchesNoMemory(Operation *op) {
  return isa<SimtDialect>(op->getDialect()) ||
         isa<LLVM::AllocaOp, LLVM::AssumeOp, LLVM::LifetimeStartOp,
             LLVM::LifetimeEndOp, LLVM::StackSaveOp, LLVM::StackRestoreOp,
             LLVM::DbgDeclareOp, LLVM::DbgValueOp, LLVM::DbgLabelOp,
             LLVM::NoAliasScopeDeclOp, LLVM::Trap, LLVM::Prefetch,
             LLVM::ExpectOp, LLVM::ExpectWithProbabilityOp>(op) ||
         op->hasTrait<OpTrait::IsTerminator>() || op->getNumRegions() != 0 ||
         isMemoryEffectFree(op);
}

Accesses mlir::omp_simt::getMemoryAccesses(Operation *op, const Calls &calls) {
  if (ordersMemory(op))
    return {{Value(), true}};
  return TypeSwitch<Operation *, Accesses>(op)
      .Case([](LLVM::LoadOp load) -> Accesses { return {{load.getAddr()}}; })
      .Case([](LLVM::StoreOp store) -> Accesses {
        return {{store.getAddr(), true}};
      })
      .Case<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(
          [](auto update) -> Accesses { return {{update.getPtr(), true}}; })
      .Case<LLVM::MemcpyOp, LLVM::MemcpyInlineOp, LLVM::MemmoveOp>(
          [](auto copy) -> Accesses {
            return {{copy.getSrc()}, {copy.getDst(), true}};
          })
      .Case<LLVM::MemsetOp, LLVM::MemsetInlineOp>(
          [](auto fill) -> Accesses { return {{fill.getDst(), true}}; })
      .Case<LLVM::VaStartOp, LLVM::VaEndOp, LLVM::VaArgOp, LLVM::VaCopyOp>(
          [](auto list) -> Accesses { return {{list->getOperand(0), true}}; })
      .Case([&](LLVM::CallOp call) { return getCallAccesses(call, calls); })
      .Default([](Operation *other) -> Accesses {
        if (touchesNoMemory(other))
          return {};
        return {{Value(), true}};
      });
}

Value mlir::omp_simt::getBaseAddress(Value address) {
  while (isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::BitcastOp>(
      address.getDefiningOp()))
    address = address.getDefiningOp()->getOperand(0);
  return address;
}
