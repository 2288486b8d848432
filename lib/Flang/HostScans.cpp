// Lets Flang compile the host half of a program that has `scan`. Run in order
// on the original variable, the two phases of a scan loop compute its prefixes.

#include "omp-simt/Flang/HostScans.h"

#include "mlir/Parser/Parser.h"

using namespace mlir;

bool mlir::omp_simt::hasScans(ModuleOp module) {
  return module.walk([](omp::ScanOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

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

FailureOr<std::string>
mlir::omp_simt::serializeHostScans(StringRef path, MLIRContext &context) {
  // FIR is opaque here, so nothing can be verified.
  context.loadDialect<arith::ArithDialect>();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      path, ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!module)
    return failure();
  module->walk([](Operation *op) {
    llvm::TypeSwitch<Operation *>(op)
        .Case([](omp::ScanOp scan) { scan.erase(); })
        .Case<omp::SimdOp, omp::WsloopOp>([](auto loop) { serialize(loop); });
  });
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream,
                OpPrintingFlags().printGenericOpForm().enableDebugInfo());
  return text;
}
