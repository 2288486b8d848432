// The order of the passes.

#include "omp-simt/Pipeline/Pipeline.h"

#include "omp-simt/Conversion/Passes.h"
#include "omp-simt/Flang/Passes.h"
#include "omp-simt/Optimization/Passes.h"
#include "omp-simt/Target/Target.h"
#include "omp-simt/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// A pipeline takes any stage, so its passes skip what is done in silence.
template <typename... Passes>
static void addPasses(OpPassManager &pm, Passes... passes) {
  auto add = [&](std::unique_ptr<Pass> pass) {
    (void)pass->initializeOptions("resume",
                                  [](const Twine &) { return failure(); });
    pm.addPass(std::move(pass));
  };
  (add(std::move(passes)), ...);
}

void mlir::omp_simt::buildStructuringPipeline(OpPassManager &pm, bool remarks) {
  // From any front end's output to kernels of `llvm`, `omp` and `omp_simt` ops.
  addPasses(pm, createImportFlangPass(), createOutlineTargetsPass(),
            createPruneDeviceCodePass(), createLowerFortranRuntimePass(),
            createConvertToLLVM(), createLowerAtomics());
  addPasses(pm, createCheckInputPass(), createPlaceTeamSharedPass(),
            createResolveIndirectCallsPass(), createKeepCarriedVariablesPass(),
            createInlineCallsPass(), createBindLoopsPass(),
            createShareArrayReductionsPass(),
            createConvertOpenMPPass({remarks}));
}

void mlir::omp_simt::buildLoweringPipeline(OpPassManager &pm,
                                           const LoweringOptions &options) {
  buildStructuringPipeline(pm, options.remarks);
  // The mapping is chosen on the structured form.
  addPasses(pm, createWarnOfRacesPass(), createIsolateScratchPass(),
            createMapNestsPass({options.lanes != 0}));
  if (options.lanes == 0)
    addPasses(pm, createVersionWidthsPass());
  addPasses(pm, createChooseLanesPass({options.lanes}),
            createSpecializeFunctionsPass(), createOrderDependencesPass());
  if (options.remarks)
    addPasses(pm, createExplainStridesPass());
  addPasses(pm, createLaneArraysPass(), createLowerRuntimeCallsPass(),
            createCoarsenNestsPass(), createExpandPass({options.remarks}));
  // Combiners have brought in calls of their own.
  addPasses(pm, createSpecializeFunctionsPass(), createPromoteVariablesPass(),
            createPlaceVariablesPass({options.remarks}),
            createMarkAliasesPass(), createSoftStackPass({options.remarks}),
            createMakeUniformPass(
                {options.uniform, options.uniform && options.uniformBarriers}));
  addPasses(pm, createConvertSimtToNVVM(), createConvertMathToLibdevice());
}

LogicalResult mlir::omp_simt::lowerToNVVM(ModuleOp module,
                                          const LoweringOptions &options) {
  PassManager passes(module.getContext());
  buildLoweringPipeline(passes, options);
  return passes.run(module);
}
