// Rewrites ops that have no counterpart in LLVM in terms of those that have.

#include "Stages.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

static LogicalResult convertAssert(cf::AssertOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<AssertOp>(op, op.getArg(), op.getMsgAttr());
  return success();
}

/// Upstream calls a host library, or copies bytes one by one.
static LogicalResult expandCopy(memref::CopyOp op, PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(op.getSource().getType());
  if (!type || !isa<MemRefType>(op.getTarget().getType()))
    return rewriter.notifyMatchFailure(op, "the rank is unknown");
  Location loc = op.getLoc();
  auto constants = [&](int64_t value) {
    return SmallVector<Value>(
        type.getRank(), arith::ConstantIndexOp::create(rewriter, loc, value));
  };
  SmallVector<Value> sizes;
  for (int64_t dimension = 0; dimension < type.getRank(); ++dimension)
    sizes.push_back(
        memref::DimOp::create(rewriter, loc, op.getSource(), dimension));
  scf::buildLoopNest(
      rewriter, loc, constants(0), sizes, constants(1),
      [&](OpBuilder &body, Location, ValueRange indices) {
        Value element =
            memref::LoadOp::create(body, loc, op.getSource(), indices);
        memref::StoreOp::create(body, loc, element, op.getTarget(), indices);
      });
  rewriter.eraseOp(op);
  return success();
}

static void populateVectorPatterns(RewritePatternSet &patterns) {
  using namespace vector;
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns,
                                         VectorContractLowering::OuterProduct);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerParallel);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
}

LogicalResult mlir::omp_simt::expandCompositeOps(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  patterns.add(convertAssert);
  patterns.add(expandCopy);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  math::populateExpansionPatterns(patterns, {"clampf"});
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  populateVectorPatterns(patterns);

  // The driver would take a construct whose effect is in its clauses for dead.
  SmallVector<Operation *> ops;
  module.getBodyRegion().walk([&](Operation *op) {
    if (!isa_and_present<omp::OpenMPDialect, SimtDialect>(op->getDialect()))
      ops.push_back(op);
  });
  return applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}
