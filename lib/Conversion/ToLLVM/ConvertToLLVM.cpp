// Converts everything but omp and omp_simt ops to the LLVM dialect.

#include "Conversion/Math/Libdevice.h"
#include "Stages.h"
#include "Support/ModuleEditing.h"
#include "Support/SingleBlockRegions.h"

#include "Support/Conventions.h"
#include "Support/Stage.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "omp-simt/Conversion/Passes.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtFacts.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Dialect/SimtSignature.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_CONVERTTOLLVM
#include "omp-simt/Conversion/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

static llvm::DataLayout setTarget(ModuleOp module) {
  Builder builder(module.getContext());
  llvm::DataLayout layout(llvm::Triple(kTargetTriple).computeDataLayout());
  module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                  builder.getStringAttr(kTargetTriple));
  module->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                  builder.getStringAttr(layout.getStringRepresentation()));
  module->setAttr(DLTIDialect::kDataLayoutAttrName,
                  translateDataLayout(layout, module.getContext()));
  module->setAttr(kTargetAttr,
                  TargetInfo::of(module).toAttribute(module.getContext()));
  return layout;
}

/// The first op in `module` that later passes do not understand, or null.
static Operation *findUnconverted(ModuleOp module) {
  Operation *found = nullptr;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == module || isInLLVMForm(op))
      return WalkResult::advance();
    // A cast is only the symptom of another op that is left.
    if (!found || !isa<UnrealizedConversionCastOp>(op))
      found = op;
    return isa<UnrealizedConversionCastOp>(op) ? WalkResult::advance()
                                               : WalkResult::interrupt();
  });
  return found;
}

/// Says in LLVM's terms what upstream's patterns would forget.
static void recordLinkage(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPrivate() && !function.isExternal() && !isKernel(function) &&
        !function->hasAttr("llvm.linkage"))
      function->setAttr(
          "llvm.linkage",
          LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal));
}

/// The attributes of the parameters that `kernel` will have. Upstream's
/// patterns drop those of a memref.
static SmallVector<DictionaryAttr> convertParameterAttrs(func::FuncOp kernel) {
  SmallVector<DictionaryAttr> converted;
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    if (!isa<BaseMemRefType>(type)) {
      converted.emplace_back();
      continue;
    }
    auto memref = dyn_cast<MemRefType>(type);
    NamedAttrList facts;
    for (StringRef name :
         {LLVM::LLVMDialect::getNoAliasAttrName(), StringRef(kMemoryAttr)})
      if (Attribute fact = kernel.getArgAttr(index, name); fact && memref)
        facts.set(name, fact);
    if (memref && hasKnownAddresses(memref))
      facts.set(kMemRefAttr, TypeAttr::get(memref));
    converted.append({nullptr, facts.getDictionary(kernel.getContext())});
    converted.append(memref ? 1 + (2 * memref.getRank()) : 0, nullptr);
  }
  return converted;
}

static LogicalResult applyConversion(ModuleOp module,
                                     const LLVMTypeConverter &converter) {
  MLIRContext *context = module.getContext();
  DenseMap<StringAttr, DictionaryAttr> globalAttributes;
  for (auto global : module.getOps<memref::GlobalOp>())
    globalAttributes[global.getSymNameAttr()] =
        global->getDiscardableAttrDictionary();

  DenseMap<StringAttr, SmallVector<DictionaryAttr>> parameterAttributes;
  for (auto function : module.getOps<func::FuncOp>())
    if (isKernel(function)) {
      parameterAttributes[function.getSymNameAttr()] =
          convertParameterAttrs(function);
      if (llvm::any_of(function.getArgumentTypes(), llvm::IsaPred<MemRefType>))
        function->setAttr(kSignatureAttr, function.getFunctionTypeAttr());
    }

  SymbolTableCollection symbols;
  RewritePatternSet patterns(context);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns, &symbols);
  populateFuncToLLVMConversionPatterns(converter, patterns, &symbols);
  populateMathPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  target.addLegalOp<UnrealizedConversionCastOp>();
  if (failed(applyPartialConversion(module, target, std::move(patterns))))
    return failure();

  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (DictionaryAttr attributes =
            globalAttributes.lookup(global.getSymNameAttr()))
      global->setDiscardableAttrs(attributes);
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (auto all = parameterAttributes.lookup(function.getSymNameAttr());
        all.size() == function.getNumArguments())
      for (auto [index, attributes] : llvm::enumerate(all))
        if (attributes && !attributes.empty())
          function.setArgAttrs(index, attributes);
  SmallVector<UnrealizedConversionCastOp> casts;
  module.walk([&](UnrealizedConversionCastOp op) { casts.push_back(op); });
  reconcileUnrealizedCasts(casts);
  return success();
}

/// Lets later passes see which pointer an access uses.
static void foldDescriptors(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (op->getNumRegions() == 0 && op->getNumResults() == 1 &&
        isa<LLVM::LLVMDialect>(op->getDialect()) && isPure(op))
      ops.push_back(op);
  });
  (void)applyOpPatternsGreedily(ops, FrozenRewritePatternSet(),
                                GreedyRewriteConfig().setStrictness(
                                    GreedyRewriteStrictness::ExistingOps));
}

namespace {

struct ConvertToLLVMPass
    : mlir::omp_simt::impl::ConvertToLLVMBase<ConvertToLLVMPass> {
  void runOnModule() override {
    ModuleOp module = getOperation();
    if (failed(checkTypes(module)) || failed(checkBranches(module)))
      return signalPassFailure();
    LowerToLLVMOptions options(&getContext());
    options.dataLayout = setTarget(module);
    defineComplexFunctions(module);
    if (findUnconverted(module) &&
        failed(convert(module, LLVMTypeConverter(&getContext(), options))))
      return signalPassFailure();
    redirectLibmCalls(module);
    keepCarriedVariables(module);
  }

  /// The control flow of lanes must be known.
  static LogicalResult checkBranches(ModuleOp module) {
    auto refuse = [](LLVM::IndirectBrOp branch) -> WalkResult {
      return emitError(branch.getLoc(), "the device has no computed 'goto'");
    };
    return failure(module.walk(refuse).wasInterrupted());
  }

  LogicalResult convert(ModuleOp module, const LLVMTypeConverter &converter) {
    recordLinkage(module);
    if (failed(dropMemorySpaces(module)) || failed(lowerPrinting(module)) ||
        failed(convertLoops(module, converter)))
      return failure();
    expandCompositeOps(module);

    OpPassManager upstream(ModuleOp::getOperationName());
    upstream.addPass(createLowerAffinePass());
    upstream.addPass(createConvertComplexToStandardPass());
    upstream.addPass(createConvertMathToFuncs());
    if (failed(runPipeline(upstream, module)) ||
        failed(convertOpenMPTypes(module, converter)) ||
        failed(lowerStructuredControlFlow(module)) ||
        failed(applyConversion(module, converter)))
      return failure();

    if (Operation *op = findUnconverted(module)) {
      InFlightDiagnostic error = emitError(op->getLoc());
      return error << "'" << op->getName() << "' of type "
                   << FunctionType::get(&getContext(), op->getOperandTypes(),
                                        op->getResultTypes())
                   << " cannot be compiled for the device";
    }
    restoreSingleBlockRegions(module);
    foldDescriptors(module);
    return success();
  }

  LogicalResult convertLoops(ModuleOp module,
                             const LLVMTypeConverter &converter) {
    DenseSet<Operation *> reductions = expandLinalgOps(module);
    OpPassManager affine(ModuleOp::getOperationName());
    affine.addPass(createLowerAffinePass());
    if (failed(runPipeline(affine, module)))
      return failure();
    reduceAccumulators(module, reductions);
    spreadParallelLoops(module, converter);
    return success();
  }

  /// Not through the pass, after which regions of one block would not verify.
  LogicalResult lowerStructuredControlFlow(ModuleOp module) {
    RewritePatternSet patterns(&getContext());
    populateSCFToControlFlowConversionPatterns(patterns);
    ConversionTarget target(getContext());
    target.addIllegalOp<scf::ExecuteRegionOp, scf::ForallOp, scf::ForOp,
                        scf::IfOp, scf::IndexSwitchOp, scf::ParallelOp,
                        scf::WhileOp>();
    target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
    return applyPartialConversion(module, target, std::move(patterns));
  }
};

} // namespace
