// Reads a record's members from the value that it was made of, not from memory.
// Flang describes each section and each private array in such a record, which
// hides its bounds and strides.

#include "Steps.h"

#include "Analysis/MemoryAccess.h"
#include "Analysis/PointerUses.h"
#include "Analysis/Subscripts.h"
#include "Support/Copies.h"
#include "Transforms/SplitAggregates.h"

using namespace mlir;
using namespace mlir::omp_simt;

static bool forward(LLVM::AllocaOp variable, const Calls &calls,
                    const DataLayout &layout, DominanceInfo &dominance) {
  PointerUses uses = PointerUseAnalysis(calls, layout).getUses(variable);
  auto writes = llvm::make_filter_range(
      uses.accesses, [](const PointerAccess &access) { return access.writes; });
  if (uses.escapes || uses.isCompared || !llvm::hasSingleElement(writes))
    return false;
  auto store = dyn_cast<LLVM::StoreOp>(writes.begin()->getOp());
  if (!store || !isPlainAccess(store, variable) || store.getAddr() != variable)
    return false;

  Value record = store.getValue();
  SmallVector<std::pair<Operation *, Value>> reads;
  for (const PointerAccess &access : uses.accesses) {
    Operation *op = access.getOp();
    if (op == store)
      continue;
    Value read;
    if (isa<LLVM::LoadOp>(op) && access.offset)
      read = findMember(record, *access.offset, op->getResult(0).getType(),
                        layout);
    else if (isa<LLVM::MemcpyOp>(op) && access.offset == 0 &&
             access.size == getStaticSize(variable, layout))
      read = record;
    if (!read || isAtomicOrVolatile(op) ||
        !dominance.properlyDominates(store.getOperation(), op))
      return false;
    reads.emplace_back(op, read);
  }
  for (auto [op, read] : reads) {
    if (auto copy = dyn_cast<LLVM::MemcpyOp>(op))
      Emitter(copy)
          .make<LLVM::StoreOp>(read, copy.getDst(),
                               getCopyAlignment(copy, 0, layout).value_or(1))
          .setTBAATags(copy.getTBAATagsOrNull());
    else
      op->getResult(0).replaceAllUsesWith(read);
    op->erase();
  }
  eraseAddress(variable);
  return true;
}

void mlir::omp_simt::forwardRecords(Function function, const Calls &calls,
                                    const DataLayout &layout) {
  auto records = llvm::filter_to_vector(
      collectOps<LLVM::AllocaOp>(function), [](LLVM::AllocaOp variable) {
        return isa<LLVM::LLVMStructType>(variable.getElemType()) &&
               getStaticCount(variable) == 1;
      });
  DominanceInfo dominance(function);
  // Each round sees through one more copy.
  constexpr unsigned kMaxRounds = 4;
  size_t initial = records.size();
  for (unsigned round = 0, before = 0;
       round < kMaxRounds && before != records.size(); ++round) {
    before = records.size();
    llvm::erase_if(records, [&](LLVM::AllocaOp variable) {
      return forward(variable, calls, layout, dominance);
    });
  }
  if (records.size() == initial)
    return;
  auto inserts = collectOps<LLVM::InsertValueOp>(function);
  for (LLVM::InsertValueOp insert : llvm::reverse(inserts))
    if (insert->use_empty())
      insert.erase();
}
