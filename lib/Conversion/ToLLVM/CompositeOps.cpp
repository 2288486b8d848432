// Rewrites ops that have no counterpart in LLVM in terms of those that have.

#include "Stages.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// A round takes one dimension off a vector transfer.
static constexpr unsigned kMaxRounds = 16;

static LogicalResult convertAssert(cf::AssertOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<AssertOp>(op, op.getArg(), op.getMsgAttr());
  return success();
}

/// Upstream's expansion exchanges the bounds.
static LogicalResult expandClamp(math::ClampFOp op, PatternRewriter &rewriter) {
  Value capped = arith::MinimumFOp::create(rewriter, op.getLoc(), op.getValue(),
                                           op.getMax(), op.getFastmath());
  rewriter.replaceOpWithNewOp<arith::MaximumFOp>(op, capped, op.getMin(),
                                                 op.getFastmath());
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

/// Makes an `omp.atomic.update` of an update to `memref[indices]`. It is
/// relaxed, and its result is the old value.
static void convertAtomic(Operation *op, Value memref, ValueRange indices,
                          PatternRewriter &rewriter,
                          function_ref<Value(Value)> buildUpdate) {
  Location loc = op->getLoc();
  Type type = op->getResult(0).getType();
  Value address = memref;
  if (!indices.empty()) {
    SmallVector<OpFoldResult> offsets(indices);
    SmallVector<OpFoldResult> ones(indices.size(), rewriter.getIndexAttr(1));
    address = memref::SubViewOp::create(
        rewriter, loc,
        memref::SubViewOp::inferRankReducedResultType(
            {}, cast<MemRefType>(memref.getType()), offsets, ones, ones),
        memref, offsets, ones, ones);
  }
  if (!op->use_empty()) {
    Value old =
        memref::AllocaOp::create(rewriter, loc, MemRefType::get({}, type));
    auto capture =
        omp::AtomicCaptureOp::create(rewriter, loc, nullptr, nullptr);
    rewriter.replaceAllOpUsesWith(
        op, memref::LoadOp::create(rewriter, loc, old).getResult());
    rewriter.createBlock(&capture.getRegion());
    omp::AtomicReadOp::create(rewriter, loc, address, old, TypeAttr::get(type),
                              nullptr, nullptr);
    rewriter.setInsertionPoint(omp::TerminatorOp::create(rewriter, loc));
  }
  auto update =
      omp::AtomicUpdateOp::create(rewriter, loc, TypeRange(), address);
  Block *body = rewriter.createBlock(&update.getRegion(), {}, type, loc);
  omp::YieldOp::create(rewriter, loc, buildUpdate(body->getArgument(0)));
  rewriter.eraseOp(op);
}

static LogicalResult convertNamedAtomic(memref::AtomicRMWOp op,
                                        PatternRewriter &rewriter) {
  convertAtomic(op, op.getMemref(), op.getIndices(), rewriter, [&](Value old) {
    if (op.getKind() == arith::AtomicRMWKind::assign)
      return Value(op.getValue());
    return arith::getReductionOp(op.getKind(), rewriter, op.getLoc(), old,
                                 op.getValue());
  });
  return success();
}

static LogicalResult convertGenericAtomic(memref::GenericAtomicRMWOp op,
                                          PatternRewriter &rewriter) {
  convertAtomic(op, op.getMemref(), op.getIndices(), rewriter, [&](Value old) {
    Block &body = op.body().front();
    IRMapping mapping;
    mapping.map(body.getArgument(0), old);
    for (Operation &inner : body.without_terminator())
      rewriter.clone(inner, mapping);
    return mapping.lookupOrDefault(body.getTerminator()->getOperand(0));
  });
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

void mlir::omp_simt::expandCompositeOps(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  patterns.add(convertAssert);
  patterns.add(convertGenericAtomic);
  patterns.add(convertNamedAtomic);
  patterns.add(expandClamp);
  patterns.add(expandCopy);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  populateVectorPatterns(patterns);

  FrozenRewritePatternSet frozen(std::move(patterns));

  // The driver misses ops that a pattern builds inside a new region.
  bool changed = true;
  for (unsigned round = 0; changed && round < kMaxRounds; ++round) {
    // It would take a construct whose effect is in its clauses for dead.
    SmallVector<Operation *> ops;
    module.getBodyRegion().walk([&](Operation *op) {
      if (!isa_and_present<omp::OpenMPDialect, SimtDialect>(op->getDialect()))
        ops.push_back(op);
    });
    (void)applyOpPatternsGreedily(
        ops, frozen,
        GreedyRewriteConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps),
        &changed);
  }
}
