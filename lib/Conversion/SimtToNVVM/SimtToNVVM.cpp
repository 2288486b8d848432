// Converts the omp_simt dialect to NVVM.

#include "Lowerings.h"

#include "omp-simt/Conversion/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_CONVERTSIMTTONVVM
#include "omp-simt/Conversion/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

static bool isSimtOp(Operation *op) {
  return isa_and_present<SimtDialect>(op->getDialect());
}

static Value lowerIndex(Emitter &emit, Operation *op, Function function) {
  using nvvm::read;
  unsigned width = *getGroupWidth(function);
  auto inGroups = [&](Value lanes) {
    return emit.lshr(lanes, emit.i32(llvm::Log2_32(width)));
  };
  if (isa<LaneIdOp>(op))
    return emit.bitAnd(read<NVVM::ThreadIdXOp>(emit), emit.i32(width - 1));
  if (isa<GroupWidthOp>(op))
    return emit.i32(width);
  if (isa<GroupIdOp>(op))
    return inGroups(read<NVVM::ThreadIdXOp>(emit));
  if (isa<BlockIdOp>(op))
    return read<NVVM::BlockIdXOp>(emit);
  if (isa<BlockCountOp>(op))
    return read<NVVM::GridDimXOp>(emit);
  if (unsigned size = getLaunchInfo(function).blockSize)
    return emit.i32(size / width);
  return inGroups(read<NVVM::BlockDimXOp>(emit));
}

static Value lowerLaneAlloc(Emitter &emit, LaneAllocOp op, Function function) {
  emit.setInsertionPointToStart(&function.getBody().front());
  return emit.make<LLVM::AllocaOp>(op.getType(), op.getElemType(), emit.i32(1),
                                   op.getAlignment());
}

static LogicalResult lower(Operation *op, Function function,
                           ModuleContext &context) {
  Emitter emit(op);
  Values results;
  bool isLowered = true;
  TypeSwitch<Operation *>(op)
      .Case([&](GroupOpInterface group) {
        results = nvvm::lowerGroupOp(emit, group);
      })
      .Case(
          [&](OnceOp once) { results = nvvm::lowerOnce(emit, once, context); })
      .Case(
          [&](TeamBarrierOp barrier) { nvvm::lowerTeamBarrier(emit, barrier); })
      .Case([&](AssertOp check) { nvvm::lowerAssert(emit, check, context); })
      .Case([&](LaneAllocOp variable) {
        results = {lowerLaneAlloc(emit, variable, function)};
      })
      .Case<LaneIdOp, GroupWidthOp, GroupIdOp, GroupCountOp, BlockIdOp,
            BlockCountOp>(
          [&](Operation *) { results = {lowerIndex(emit, op, function)}; })
      .Case<SimdEnterOp, SimdExitOp, ParallelEnterOp, ParallelExitOp,
            TeamsEnterOp, TeamsExitOp>([](Operation *) {})
      .Default([&](Operation *) { isLowered = false; });
  if (!isLowered)
    return op->emitOpError("must be lowered before the conversion to NVVM");
  op->replaceAllUsesWith(results);
  op->erase();
  return success();
}

static LogicalResult lower(Function function, ModuleContext &context) {
  // Barriers look at the op that gives their count, so the indices go last.
  for (bool indices : {false, true})
    for (Operation *op : collectBackwards(function, [&](Operation *op) {
           bool isLeft = isa_and_present<omp::OpenMPDialect>(op->getDialect());
           return (isSimtOp(op) || isLeft) &&
                  !op->hasTrait<OpTrait::IsTerminator>() &&
                  isa<GroupCountOp, LaneAllocOp>(op) == indices;
         }))
      if (failed(lower(op, function, context)))
        return failure();
  if (!isKernel(function))
    function.setConvergent(true);
  return success();
}

namespace {

struct ConvertSimtToNVVM
    : mlir::omp_simt::impl::ConvertSimtToNVVMBase<ConvertSimtToNVVM> {
  void runOnOperation() override {
    if (failed(convert()))
      signalPassFailure();
  }

  LogicalResult convert() {
    ModuleContext context(getOperation());
    Calls calls(getOperation());
    SmallVector<Function> kernels;
    for (Function function : calls.getBottomUp()) {
      if (failed(checkSpecialized(function)))
        return failure();
      if (isKernel(function) &&
          !function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
        kernels.push_back(function);
    }
    llvm::for_each(kernels, nvvm::lowerWorkspace);
    nvvm::expandPartialBarriers(calls, context);
    for (Function function : calls.getBottomUp())
      if (failed(lower(function, context)))
        return failure();
    for (Function kernel : kernels)
      if (failed(nvvm::finishKernel(kernel, calls, context)))
        return failure();
    return success();
  }
};

} // namespace
