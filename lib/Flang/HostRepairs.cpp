// Repairs the host half of a program, where Flang refuses or miscompiles it.

#include "omp-simt/Flang/HostRepairs.h"

using namespace mlir;

bool mlir::omp_simt::hasScans(ModuleOp module) {
  return module.walk([](omp::ScanOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Run in order on the original variable, the two phases of a scan loop compute
/// its prefixes.
template <typename LoopOp> static bool removeScanReduction(LoopOp loop) {
  if (loop.getReductionMod() != omp::ReductionModifier::inscan)
    return false;
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(*loop);
  for (auto [argument, original] : llvm::zip_equal(
           clauses.getReductionBlockArgs(), loop.getReductionVars()))
    argument.replaceAllUsesWith(original);
  loop.getRegion().front().eraseArguments(clauses.getReductionBlockArgsStart(),
                                          clauses.numReductionBlockArgs());
  loop.getReductionVarsMutable().clear();
  loop.removeReductionModAttr();
  loop.removeReductionByrefAttr();
  loop.removeReductionSymsAttr();
  return true;
}

static void serialize(omp::SimdOp loop) {
  if (!removeScanReduction(loop))
    return;
  loop.setSafelen(1);
  loop.removeSimdlenAttr();
  loop.removeOrderAttr();
  loop.removeOrderModAttr();
}

static void serialize(omp::WsloopOp loop) {
  if (!removeScanReduction(loop))
    return;
  // One chunk holds every iteration.
  OpBuilder builder(loop);
  loop.setScheduleKind(omp::ClauseScheduleKind::Dynamic);
  loop.getScheduleChunkMutable().assign(arith::ConstantOp::create(
      builder, loop.getLoc(), builder.getI32IntegerAttr(INT32_MAX)));
}

/// Flang finds the start of a section from the extents of the array, but gives
/// the extent 1 to a dimension with a plain subscript: it maps `a(:, 2, 1)` for
/// `a(:, 1, 2)`.
static bool restoreExtent(omp::MapBoundsOp bounds) {
  if (!bounds.getExtent() || !matchPattern(bounds.getExtent(), m_One()) ||
      bounds.getLowerBound() != bounds.getUpperBound())
    return false;
  for (Value field : {Value(bounds.getStride()), Value(bounds.getStartIdx())}) {
    Operation *dimension = field ? field.getDefiningOp() : nullptr;
    if (dimension && dimension->getName().getStringRef() == "fir.box_dims") {
      bounds.getExtentMutable().assign(dimension->getResult(1));
      return true;
    }
  }
  return false;
}

bool mlir::omp_simt::repairHostCode(ModuleOp module) {
  module.getContext()->loadDialect<arith::ArithDialect>();
  bool hasChanged = hasScans(module);
  module.walk([&](Operation *op) {
    llvm::TypeSwitch<Operation *>(op)
        .Case([](omp::ScanOp scan) { scan.erase(); })
        .Case<omp::SimdOp, omp::WsloopOp>([](auto loop) { serialize(loop); })
        .Case([&](omp::MapInfoOp map) {
          // The last extent does not enter an address.
          for (size_t i = 0; i + 1 < map.getBounds().size(); ++i)
            hasChanged |= restoreExtent(
                map.getBounds()[i].getDefiningOp<omp::MapBoundsOp>());
        });
  });
  return hasChanged;
}
