// Converts the omp_simt dialect to NVVM.

#include "Analysis/MemoryObject.h"
#include "Lowerings.h"
#include "Support/InitialTag.h"
#include "Support/Stage.h"
#include "omp-simt/Conversion/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_CONVERTSIMTTONVVM
#include "omp-simt/Conversion/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

using nvvm::read;

static Value toGroups(Emitter &emit, Value lanes, Operation *op) {
  return emit.lshr(lanes, emit.i32(llvm::Log2_32(*getGroupWidth(op))));
}

static void populateIndexPatterns(RewritePatternSet &patterns) {
  addLowering<LaneIdOp>(patterns, [](Emitter &emit, Operation *op) {
    return emit.bitAnd(read<NVVM::ThreadIdXOp>(emit),
                       emit.i32(*getGroupWidth(op) - 1));
  });
  addLowering<GroupWidthOp>(patterns, [](Emitter &emit, Operation *op) {
    return emit.i32(*getGroupWidth(op));
  });
  addLowering<GroupIdOp>(patterns, [](Emitter &emit, Operation *op) {
    return toGroups(emit, read<NVVM::ThreadIdXOp>(emit), op);
  });
  addLowering<GroupCountOp>(patterns, [](Emitter &emit, Operation *op) {
    unsigned size = getLaunchInfo(op->getParentOfType<Function>()).blockSize;
    return size ? emit.i32(size / *getGroupWidth(op))
                : toGroups(emit, read<NVVM::BlockDimXOp>(emit), op);
  });
  addLowering<BlockIdOp>(patterns, [](Emitter &emit, Operation *) {
    return read<NVVM::BlockIdXOp>(emit);
  });
  addLowering<BlockCountOp>(patterns, [](Emitter &emit, Operation *) {
    return read<NVVM::GridDimXOp>(emit);
  });
}

static Value lowerLaneAlloc(Emitter &emit, LaneAllocOp op) {
  emit.setInsertionPointToStart(
      &op->getParentOfType<Function>().getBody().front());
  return emit.make<LLVM::AllocaOp>(op.getType(), op.getElemType(), emit.i32(1),
                                   op.getAlignment());
}

static LogicalResult lowerOps(ModuleContext &context) {
  RewritePatternSet patterns(context.module.getContext());
  populateIndexPatterns(patterns);
  nvvm::populateGroupPatterns(patterns);
  nvvm::populateTeamPatterns(patterns, context);
  nvvm::populateReductionPatterns(patterns, context);
  nvvm::populateLockPatterns(patterns, context);
  nvvm::populateLoopMarkerPatterns(patterns);
  addLowering<LaneAllocOp>(patterns, lowerLaneAlloc);
  addLowering<AssertOp>(patterns, [&](Emitter &emit, auto op) {
    nvvm::lowerAssert(emit, op, context);
  });
  addLowerings<SimdEnterOp, SimdExitOp, ParallelEnterOp, ParallelExitOp,
               TeamsEnterOp, TeamsExitOp>(patterns,
                                          [](Emitter &, Operation *) {});

  ConversionTarget target(*context.module.getContext());
  target.addIllegalDialect<SimtDialect>();
  // A terminator is erased with the op that holds its region.
  target.addLegalOp<YieldOp>();
  return applyLowerings(context.module, target, std::move(patterns));
}

/// A module may promise less than NVIDIA's GPUs have, but nothing else.
static LogicalResult checkTarget(const ModuleContext &context) {
  const TargetInfo nvidia, &own = context.target;
  if (own.warpSize == nvidia.warpSize &&
      own.maxBlockSize <= nvidia.maxBlockSize &&
      own.maxGridThreads <= nvidia.maxGridThreads &&
      own.sharedBytes <= nvidia.sharedBytes &&
      own.globalAddressSpace == nvidia.globalAddressSpace &&
      own.sharedAddressSpace == nvidia.sharedAddressSpace &&
      own.blockScope == nvidia.blockScope &&
      own.deviceScope == nvidia.deviceScope)
    return success();
  return emitError(context.module->getLoc(),
                   "the module was lowered for another target than ")
         << nvidia.toAttribute(context.module->getContext());
}

/// LLVM would take C's types to let a store pass earlier accesses.
static void dropEffectiveTypes(ModuleOp module) {
  MLIRContext *context = module.getContext();
  auto root =
      LLVM::TBAARootAttr::get(context, StringAttr::get(context, "omp_simt"));
  auto type = LLVM::TBAATypeDescriptorAttr::get(
      context, ::omp_simt::kInitialType, LLVM::TBAAMemberAttr::get(root, 0));
  auto initial = ArrayAttr::get(context, LLVM::TBAATagAttr::get(type, type, 0));
  module.walk([&](LLVM::AliasAnalysisOpInterface op) {
    if (op->removeDiscardableAttr(kInitialAttr))
      op.setTBAATags(initial);
    else if (isEffectiveType(getTypeTag(op)))
      op.setTBAATags(nullptr);
  });
}

namespace {

struct ConvertSimtToNVVM
    : mlir::omp_simt::impl::ConvertSimtToNVVMBase<ConvertSimtToNVVM> {
  void runOnModule() override {
    if (failed(convert()))
      signalPassFailure();
  }

  LogicalResult convert() {
    ModuleContext context(getOperation());
    if (failed(checkTarget(context)))
      return failure();
    Calls calls(getOperation());
    SmallVector<Function> kernels;
    for (Function function : calls.getBottomUp()) {
      if (failed(checkSpecialized(function)))
        return failure();
      if (isKernel(function) &&
          !function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
        kernels.push_back(function);
    }
    dropEffectiveTypes(getOperation());
    llvm::for_each(kernels, nvvm::lowerWorkspace);
    nvvm::expandPartialBarriers(calls, context);
    if (failed(lowerOps(context)))
      return failure();
    llvm::erase_if(kernels, isVersion);
    for (const auto &versions : collectVersions(getOperation()))
      if (versions.size() > 1)
        nvvm::mergeVersions(versions, context);
    for (Function function : getOperation().getOps<Function>()) {
      if (!isKernel(function) && !function.isExternal())
        function.setConvergent(true);
      for (unsigned index = 0; index < function.getNumArguments(); ++index)
        for (StringRef fact : {kMemoryAttr, kMemRefAttr})
          function.removeArgAttr(index, fact);
    }
    Calls merged(getOperation());
    for (Function kernel : kernels)
      if (failed(nvvm::finishKernel(kernel, merged, context)))
        return failure();
    return success();
  }
};

} // namespace
