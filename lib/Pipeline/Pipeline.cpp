// The order of the passes.

#include "omp-simt/Pipeline/Pipeline.h"

#include "mlir/Transforms/Passes.h"
#include "omp-simt/Conversion/Passes.h"
#include "omp-simt/Flang/Passes.h"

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
static void addSimtPasses(OpPassManager &pm, const LoweringOptions &options) {}

/// From there to what LLVM's NVPTX back end accepts.
static void addNVVMPasses(OpPassManager &pm) {
  pm.addPass(createConvertMathToLibdevice());
}

void mlir::omp_simt::buildLoweringPipeline(OpPassManager &pm,
                                           const LoweringOptions &options) {
  addImportPasses(pm);
  addSimtPasses(pm, options);
  addNVVMPasses(pm);
}
