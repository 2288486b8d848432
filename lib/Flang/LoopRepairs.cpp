// Repairs what Flang's loop bodies assume of a sequential execution.

#include "FlangRepairs.h"

#include "omp-simt/Transforms/Emitter.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// The load of the `do` variable that `add` advances, if it does. Apart from
/// subscripts, this is the only addition that Flang marks `nsw`.
static LLVM::LoadOp matchDoIncrement(LLVM::AddOp add) {
  auto load = add.getLhs().getDefiningOp<LLVM::LoadOp>();
  if (!load || !add.hasNoSignedWrap())
    return {};
  auto storesVariable = [&](Operation *op) {
    auto store = dyn_cast<LLVM::StoreOp>(op);
    return store && store.getAddr() == load.getAddr();
  };
  for (OpOperand &use : add->getUses()) {
    Value next = add;
    if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
      next = branch.getSuccessorBlockArgument(use.getOperandNumber())
                 .value_or(nullptr);
    if (next && llvm::any_of(next.getUsers(), storesVariable))
      return load;
  }
  return {};
}

// OpenMP makes these variables private to the thread only, because it expects
// a vectorizer to keep them in registers.
void mlir::omp_simt::privatizeDoVariables(omp::LoopNestOp loop) {
  auto simd = dyn_cast<omp::SimdOp>(loop->getParentOp());
  if (!simd)
    return;
  llvm::MapVector<Value, Type> variables;
  loop.walk([&](LLVM::AddOp add) {
    LLVM::LoadOp load = matchDoIncrement(add);
    if (load && !simd.getRegion().isAncestor(load.getAddr().getParentRegion()))
      variables.try_emplace(load.getAddr(), load.getType());
  });
  Emitter emit(&loop.getRegion().front().front());
  for (auto [variable, type] : variables)
    replaceAllUsesInRegionWith(variable, emit.variable(type), loop.getRegion());
}

static void repairTest(LLVM::ICmpOp test, Value index, Value bound,
                       Value step) {
  Emitter emit(test);
  Value zero = emit.like(step, 0);
  for (Operation *user : test->getUsers())
    if (auto direction = dyn_cast<LLVM::SelectOp>(user);
        direction && direction.getCondition() != test)
      direction.getConditionMutable().assign(
          Emitter(direction).compare(LLVM::ICmpPredicate::slt, step, zero));
  // The distance to the bound and the size of the step both fit unsigned.
  test.replaceAllUsesWith(
      test.getPredicate() == LLVM::ICmpPredicate::sgt
          ? emit.ult(emit.sub(bound, index), step)
          : emit.ult(emit.sub(index, bound), emit.sub(zero, step)));
  test.erase();
}

// The program reads its loop variable from memory, so arithmetic on the
// region's own argument is Flang's.
void mlir::omp_simt::repairLastIterationTest(omp::LoopNestOp loop) {
  for (auto [index, bound, step] : llvm::zip_equal(
           loop.getIVs(), loop.getLoopUpperBounds(), loop.getLoopSteps())) {
    for (Operation *user : llvm::to_vector(index.getUsers())) {
      auto next = dyn_cast<LLVM::AddOp>(user);
      if (!next || next.getLhs() != index)
        continue;
      for (Operation *nextUser : llvm::to_vector(next->getUsers())) {
        auto test = dyn_cast<LLVM::ICmpOp>(nextUser);
        if (!test || test.getLhs() != next ||
            (test.getPredicate() != LLVM::ICmpPredicate::sgt &&
             test.getPredicate() != LLVM::ICmpPredicate::slt))
          continue;
        repairTest(test, index, bound, step);
        next.getRhsMutable().assign(step);
      }
    }
  }
}
