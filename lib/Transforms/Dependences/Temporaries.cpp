// Variables that simd loops use for scratch without a `private` clause.

#include "Temporaries.h"

#include "Analysis/Subscripts.h"
#include "Transforms/SplitAggregates.h"

using namespace mlir;
using namespace mlir::omp_simt;

bool mlir::omp_simt::isOuterVariable(const MemoryObject &object, ForOp loop) {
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
