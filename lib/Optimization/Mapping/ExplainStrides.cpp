// Tells the user where neighbouring lanes do not access neighbouring elements,
// and why the loop that would stays serial.

#include "Analysis/Scopes.h"
#include "Independence.h"
#include "MainLoop.h"
#include "RaiseLoops.h"
#include "Support/Stage.h"
#include "omp-simt/Optimization/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_EXPLAINSTRIDESPASS
#include "omp-simt/Optimization/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// Whether neighbouring lanes take neighbouring iterations of `loop`.
static bool isAcrossLanes(ForOp loop) {
  if (loop->hasAttr(kFallbackAttr) || loop->hasAttr(kOneLaneAttr) ||
      loop.getFirst())
    return false;
  return getGroupWidth(loop) == 1U
             ? loop.isSharedBy(Workers::Threads)
             : loop.isSharedBy(Workers::Lanes) &&
                   !loop->getParentOp()->getParentOfType<SimdOp>();
}

/// The sequential loop with that counter, and why it is one.
static std::optional<std::pair<Location, StringRef>>
findSerialLoop(ForOp outer, unsigned counter, Subscripts &subscripts) {
  std::optional<std::pair<Location, StringRef>> found;
  outer.getBody().walk([&](Block *block) {
    if (subscripts.getCounterOfBody(block) == &subscripts[counter])
      found = {block->getSinglePredecessor()->back().getLoc(),
               "it is short, may end early, or carries a value; with 'simd' "
               "and any 'reduction' it would run on lanes"};
  });
  outer.getBody().walk([&](ForOp loop) {
    if (loop.getWorkers() != Workers::None ||
        subscripts.getCounters(loop).back() != counter)
      return;
    Subscripts own(loop->getParentOp(), subscripts.aliases);
    DependenceTest test(loop, own);
    test.invariants.allowPerishable();
    found = {loop.getLoc(),
             areIndependent(loop, own, test)
                 ? "other code or a clause needs the threads as they are; with "
                   "'simd' it would run on lanes"
                 : "an iteration may depend on another; if none does, add "
                   "'simd'"};
  });
  return found;
}

static void explain(ForOp loop, const Footprints &footprints,
                    DenseSet<std::pair<Attribute, unsigned>> &lines) {
  promoteScalars(loop.getBody());
  raiseLoops(loop.getBody(), footprints);
  Aliases aliases(loop->getParentOfType<Function>(), footprints);
  Subscripts subscripts(loop->getParentOp(), aliases);
  unsigned own = subscripts.getCounters(loop).back();
  auto remark = [&](Location loc, const Twine &text) {
    auto place = loc->findInstanceOf<FileLineColLoc>();
    if (place && lines.insert({place.getFilename(), place.getLine()}).second)
      emitRemark(loc, text);
  };
  loop.getBody().walk([&](Operation *op) {
    if (!isa<LLVM::LoadOp, LLVM::StoreOp>(op))
      return;
    Value address = op->getOperands().back();
    if (aliases.getPointee(address).object.isLocal())
      return;
    Polynomial terms = subscripts.evaluate(address);
    std::optional<unsigned> fastest = findFastest(terms, subscripts);
    if (fastest == own ||
        terms.allSymbols([&](unsigned symbol) { return symbol != own; }))
      return;
    if (auto serial =
            fastest ? findSerialLoop(loop, *fastest, subscripts) : std::nullopt)
      remark(serial->first,
             "loop runs along its arrays, but stays serial: " + serial->second);
    else
      remark(op->getLoc(), "strided access: neighbouring lanes use different "
                           "cache lines");
  });
}

namespace {

struct ExplainStrides
    : mlir::omp_simt::impl::ExplainStridesPassBase<ExplainStrides> {
  void runOnModule() override {
    Calls calls(getOperation());
    DataLayout layout(getOperation());
    Footprints footprints(calls, layout);
    DenseSet<std::pair<Attribute, unsigned>> lines;
    for (Function function :
         llvm::to_vector(getOperation().getOps<Function>())) {
      if (!getGroupWidth(function) || isVersion(function) ||
          !containsOp<ForOp>(function))
        continue;
      auto copy = cast<Function>(OpBuilder(function).clone(*function));
      for (auto loop : collectOps<ForOp>(copy))
        if (isAcrossLanes(loop))
          explain(loop, footprints, lines);
      copy.erase();
    }
    markAllAnalysesPreserved();
  }
};

} // namespace
