// Gives each thread of a collapsed nest several steps of the outermost loop. It
// then finds its place in the nest once, and neighbouring steps share loads.

#include "omp-simt/Optimization/Passes.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/Emitter.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_COARSENNESTSPASS
#include "omp-simt/Optimization/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;
using LLVM::IntegerOverflowFlags;

static constexpr unsigned kMaxFactor = 8;
/// A bound on the work of one thread, in the units of `getCost`.
static constexpr unsigned kMaxCost = 256;
static constexpr unsigned kSlowOperationCost = 8;

/// Whether the grid shares the nest out, and no clause says how.
static bool hasFreeSchedule(omp::LoopNestOp loop) {
  SmallVector<omp::LoopWrapperInterface> wrappers;
  loop.gatherWrappers(wrappers);
  auto isFree = [](Operation *wrapper) {
    return TypeSwitch<Operation *, bool>(wrapper)
        .Case([](omp::DistributeOp op) { return !op.getDistScheduleStatic(); })
        .Case([](omp::WsloopOp op) {
          return !op.getScheduleKind() && !op.getOrdered() &&
                 op.getLinearVars().empty();
        })
        .Case([](omp::SimdOp op) {
          return !op.getSafelen() && !op.getIfExpr() &&
                 op.getLinearVars().empty();
        })
        .Default(false);
  };
  return wrappers.size() >= 2 && isa<omp::DistributeOp>(wrappers.back()) &&
         isa<omp::WsloopOp>(wrappers.end()[-2]) &&
         llvm::all_of(wrappers, isFree);
}

static bool isFixedVariable(Operation &op) {
  auto variable = dyn_cast<LLVM::AllocaOp>(op);
  return variable && getConstant(variable.getArraySize());
}

/// Counts accesses to arrays and floating-point operations; the index
/// arithmetic around them will mostly fold. A body that may loop, call or wait
/// has no cost.
static std::optional<unsigned> getCost(Region &body) {
  unsigned cost = 1;
  DenseSet<Block *> seen;
  for (Block &block : body) {
    seen.insert(&block);
    for (Block *next : block.getSuccessors())
      if (seen.contains(next))
        return std::nullopt;
    for (Operation &op : block) {
      if (isa<LLVM::LoadOp, LLVM::StoreOp>(op)) {
        auto element = op.getOperands().back().getDefiningOp<LLVM::GEPOp>();
        cost += element && !element.getDynamicIndices().empty() &&
                !isa<LLVM::LLVMStructType>(element.getElemType());
      } else if (!isMemoryEffectFree(&op) && !isa<LLVM::MemcpyOp>(op) &&
                 !isFixedVariable(op) &&
                 !op.hasTrait<OpTrait::IsTerminator>()) {
        return std::nullopt;
      } else if (isa<LLVM::FDivOp, LLVM::SqrtOp, LLVM::CallOp>(op)) {
        cost += kSlowOperationCost;
      } else {
        cost += isa<LLVM::FastmathFlagsInterface>(op);
      }
    }
  }
  return cost;
}

static void forbidUnrolling(LLVM::CondBrOp backEdge) {
  MLIRContext *context = backEdge.getContext();
  auto never = LLVM::LoopUnrollAttr::get(context, BoolAttr::get(context, true),
                                         {}, {}, {}, {}, {}, {});
  backEdge.setLoopAnnotationAttr(LLVM::LoopAnnotationAttr::get(
      context, {}, {}, {}, never, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}));
}

static void coarsen(omp::LoopNestOp loop, int64_t step, unsigned factor) {
  Region body;
  body.takeBody(loop.getRegion());
  SmallVector<omp::LoopWrapperInterface> wrappers;
  loop.gatherWrappers(wrappers);
  Emitter emit(wrappers.back());
  Value upper = loop.getLoopUpperBounds().front();
  loop.getLoopStepsMutable()[0].set(emit.like(upper, step * factor));
  loop->setAttr(kCoarsenedAttr, emit.getI32IntegerAttr(factor));

  SmallVector<Location> locations(body.getNumArguments(), loop.getLoc());
  Block *entry = emit.createBlock(&loop.getRegion(), {},
                                  body.getArgumentTypes(), locations);
  emit.setInsertionPoint(emit.make<omp::YieldOp>());
  Value first = entry->getArgument(0);
  auto advance = [&](Value from, int64_t steps) -> Value {
    return emit.make<LLVM::AddOp>(from, emit.like(from, steps * step),
                                  IntegerOverflowFlags::nsw);
  };
  auto canAdvance = [&](Value from, int64_t steps) {
    return emit.ule(emit.like(from, steps * step + !loop.getLoopInclusive()),
                    emit.sub(upper, from));
  };
  auto runAt = [&](Value outermost) {
    Values position(entry->getArguments());
    position.front() = outermost;
    emit.cloneRegion(body, position);
  };
  emit.ifElse(
      canAdvance(first, factor - 1),
      [&] {
        for (unsigned steps = 0; steps < factor; ++steps)
          runAt(advance(first, steps));
        return Values();
      },
      [&] {
        Block *latch = nullptr;
        emit.doWhile(first, [&](ValueRange at) -> Emitter::LoopStep {
          runAt(at[0]);
          latch = emit.getInsertionBlock();
          return {canAdvance(at[0], 1), {advance(at[0], 1)}};
        });
        forbidUnrolling(cast<LLVM::CondBrOp>(latch->back()));
        return Values();
      });
}

namespace {

struct CoarsenNests : mlir::omp_simt::impl::CoarsenNestsPassBase<CoarsenNests> {
  void runOnOperation() override {
    getOperation().walk([](omp::LoopNestOp loop) {
      if (loop.getNumLoops() < 2 || loop->hasAttr(kCoarsenedAttr) ||
          !hasFreeSchedule(loop))
        return;
      Value step = loop.getLoopSteps().front();
      int64_t known = getConstant(step).value_or(0);
      std::optional<unsigned> cost = getCost(loop.getRegion());
      unsigned factor =
          cost ? llvm::bit_floor(std::min(kMaxFactor, kMaxCost / *cost)) : 0;
      unsigned bits = std::min(step.getType().getIntOrFloatBitWidth(), 64U);
      if (factor > 1 && known > 0 && known <= llvm::maxIntN(bits) / factor)
        coarsen(loop, known, factor);
    });
  }
};

} // namespace
