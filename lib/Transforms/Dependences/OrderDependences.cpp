// Keeps the lexically forward dependences of simd loops.

#include "Analysis/Scopes.h"
#include "Analysis/SimdWidth.h"
#include "Conversion/OpenMPToSimt/OpenMPToSimt.h"
#include "Phases.h"
#include "RuntimeChecks.h"
#include "Support/Stage.h"
#include "Temporaries.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Transforms/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_ORDERDEPENDENCESPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// Changes only the simd region of `loop`, and the code just around it.
static void order(ForOp loop, const Aliases &aliases,
                  const DenseSet<Value> &temporaries) {
  auto simd = cast<SimdOp>(loop->getParentOp());
  Subscripts subscripts(simd, aliases);
  DependenceTest test(loop, subscripts);
  test.invariants.allowPerishable();
  Phases checked(loop, subscripts, test, temporaries, /*isChecked=*/true);
  if (test.conditions.size() == 0)
    return checked.apply({});
  Conditions conditions = test.conditions;
  Phases general(loop, subscripts, test, temporaries, /*isChecked=*/false);
  if (general.getMeans() <= checked.getMeans() ||
      !llvm::hasSingleElement(simd.getBody().getOps<ForOp>()))
    return general.apply({});

  Emitter emit(simd);
  Value holds = emitChecks(emit, conditions, test.invariants);
  IRMapping copies;
  chooseBetween(holds, simd, simd->clone(copies));
  general.apply(copies);
  checked.apply({});
}

/// Clears `order(forward)`, and returns the loops whose lanes it concerned.
static SmallVector<ForOp> takeForwardLoops(Function function) {
  Scopes scopes(function);
  SmallVector<ForOp> loops;
  for (auto loop : collectOps<ForOp>(function)) {
    if (loop.getForward() &&
        scopes.getLevel(loop->getParentOp()) != Level::Lane &&
        getGroupWidth(loop) != 1U)
      loops.push_back(loop);
    loop.setForward(false);
  }
  return loops;
}

namespace {

struct OrderDependences
    : mlir::omp_simt::impl::OrderDependencesPassBase<OrderDependences> {
  void runOnModule() override {
    if (containsOp<omp::LoopNestOp>(getOperation()) &&
        failed(convertOpenMP(getOperation(), Constructs::Loops)))
      return signalPassFailure();
    Calls calls(getOperation());
    DataLayout layout(getOperation());
    forEachWithLaneLoops(calls, layout, takeForwardLoops,
                         [](ArrayRef<ForOp> loops, const Aliases &aliases,
                            const DenseSet<Value> &temporaries) {
                           for (ForOp loop : llvm::reverse(loops))
                             order(loop, aliases, temporaries);
                         });
  }
};

} // namespace
