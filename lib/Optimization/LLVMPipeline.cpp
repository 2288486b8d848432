// The positions of the optimizations in LLVM's pipeline.

#include "Optimization/LLVMPasses.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace omp_simt;

static void addCleanup(FunctionPassManager &passes) {
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  passes.addPass(InstCombinePass());
  passes.addPass(SimplifyCFGPass());
}

/// LLVM's own pipeline would copy and reshape marked loops, sums and addresses,
/// so these passes come before it, after minimal simplification.
static void addEarlyPasses(ModulePassManager &passes, OptimizationLevel level) {
  passes.addPass(
      createModuleToFunctionPassAdaptor(DeclareLoopMarkersPass(false)));
  passes.addPass(AlwaysInlinerPass());

  FunctionPassManager early;
  early.addPass(DeclareLoopMarkersPass());
  addCleanup(early);
  LoopPassManager innerLoops;
  innerLoops.addPass(LoopRotatePass());
  innerLoops.addPass(LoopFullUnrollPass(level.getSpeedupLevel()));
  early.addPass(createFunctionToLoopPassAdaptor(std::move(innerLoops)));
  addCleanup(early);
  early.addPass(UnrollPrivateLoopsPass());
  early.addPass(ReadOnlyLoadsPass());
  early.addPass(LoopSimplifyPass());
  early.addPass(ReuseLoadsPass());
  early.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                /*UseMemorySSA=*/true));
  early.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  early.addPass(LoopSimplifyPass());
  early.addPass(LCSSAPass());
  early.addPass(TileLoopsPass());
  early.addPass(DropLoopMarkersPass());
  early.addPass(SimplifyCFGPass());
  early.addPass(RebaseAddressesPass());
  passes.addPass(createModuleToFunctionPassAdaptor(std::move(early)));
}

void omp_simt::registerOptimizations(PassBuilder &builder) {
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level,
         ThinOrFullLTOPhase) {
        if (level.getSpeedupLevel() >= 2)
          addEarlyPasses(passes, level);
        else
          passes.addPass(
              createModuleToFunctionPassAdaptor(DropLoopMarkersPass()));
      });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes,
                                             OptimizationLevel level,
                                             ThinOrFullLTOPhase) {
    if (level.getSpeedupLevel() < 2)
      return;
    FunctionPassManager last;
    last.addPass(AlignedVersionPass());
    last.addPass(GlobalPointersPass());
    passes.addPass(createModuleToFunctionPassAdaptor(std::move(last)));
  });
}
