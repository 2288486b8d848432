// The order of the passes.

#include "omp-simt/Pipeline/Pipeline.h"

#include "mlir/Transforms/Passes.h"
#include "omp-simt/Conversion/Passes.h"
#include "omp-simt/Flang/Passes.h"
#include "omp-simt/Optimization/Passes.h"
#include "omp-simt/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// From any front end's output to kernels of `llvm`, `omp` and `omp_simt` ops.
static void addImportPasses(OpPassManager &pm) {
  pm.addPass(createImportFlangPass());
  pm.addPass(createOutlineTargetsPass());
  pm.addPass(createPruneDeviceCodePass());
  pm.addPass(createLowerFortranRuntimePass());
  pm.addPass(createConvertToLLVM());
  pm.addPass(createLowerAtomics());
}

/// From OpenMP constructs to code in which every lane knows its part.
static void addSimtPasses(OpPassManager &pm, const LoweringOptions &options) {
  pm.addPass(createCheckInputPass());
  pm.addPass(createPlaceTeamSharedPass());
  pm.addPass(createResolveIndirectCallsPass());
  pm.addPass(createKeepCarriedVariablesPass());
  pm.addPass(createInlineCallsPass());
  pm.addPass(createBindLoopsPass());
  pm.addPass(createChooseLanesPass({options.lanes}));
  pm.addPass(createSpecializeFunctionsPass());
  pm.addPass(createShareArrayReductionsPass());
  pm.addPass(createOrderDependencesPass());
  pm.addPass(createLowerRuntimeCallsPass());
  pm.addPass(createCoarsenNestsPass());
  pm.addPass(createLowerLoopsPass({options.remarks}));
  pm.addPass(createLowerSynchronizationPass());
  pm.addPass(createLowerParallelPass());
  pm.addPass(createLowerTeamsPass());
  // Recipes and copyprivate have brought in calls of their own.
  pm.addPass(createSpecializeFunctionsPass());
  pm.addPass(createPromoteVariablesPass());
  pm.addPass(createPlaceVariablesPass({options.remarks}));
  pm.addPass(createSoftStackPass({options.remarks}));
  pm.addPass(createMakeUniformPass(
      {options.uniform, options.uniform && options.uniformBarriers}));
}

/// From there to what LLVM's NVPTX back end accepts.
static void addNVVMPasses(OpPassManager &pm) {
  pm.addPass(createConvertSimtToNVVM());
  pm.addPass(createConvertMathToLibdevice());
}

void mlir::omp_simt::buildLoweringPipeline(OpPassManager &pm,
                                           const LoweringOptions &options) {
  addImportPasses(pm);
  addSimtPasses(pm, options);
  addNVVMPasses(pm);
}
