// LLVM's optimization pipeline, and where our LLVM passes stand in it.

#include "Selection/Selection.h"
#include "Stages.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/DCE.h"

using namespace llvm;
using namespace omp_simt;

/// Nothing outside the module calls its functions, except through a kernel.
static void prepareSymbols(Module &module) {
  bool hasKernel = any_of(module, isKernelFunction);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    // A front end may have compiled for its host.
    for (StringRef name : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(name);
    // Any function may hold a shuffle; LLVM finds out which do not.
    function.setConvergent();
    if (hasKernel && !isKernelFunction(function)) {
      function.setLinkage(GlobalValue::InternalLinkage);
      function.setComdat(nullptr);
    }
  }
  // No other module will share these, and LLVM may then rename them for PTX.
  for (GlobalVariable &global : module.globals()) {
    global.setComdat(nullptr);
    if (global.hasLinkOnceLinkage())
      global.setLinkage(GlobalValue::InternalLinkage);
  }
}

/// LLVM moves a load of a global variable out of the branch that guards it,
/// since a race on an unused value is harmless in its memory model. In PTX's it
/// is not. Marking functions for the thread sanitizer, which never runs, stops
/// that; all get the mark, because only equal ones are inlined.
static void forbidSpeculativeLoads(Module &module) {
  if (all_of(module.globals(), [](const GlobalVariable &global) {
        return global.isConstant() || global.use_empty();
      }))
    return;
  for (Function &function : module)
    if (!function.isDeclaration())
      function.addFnAttr(Attribute::SanitizeThread);
}

/// Passes that run within LLVM's pipeline.
static void registerExtensions(PassBuilder &builder) {
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) {
        passes.addPass(PrivateAtomicsPass());
      });
}

/// Passes that run after it. Instruction selection comes last, since LLVM
/// cannot see into what it leaves.
static void addLatePasses(ModulePassManager &passes, TargetMachine &machine) {
  FunctionPassManager selection;
  unsigned capability = mlir::omp_simt::getComputeCapability(machine);
  selection.addPass(SelectAtomicsPass(capability));
  selection.addPass(SelectArithmeticPass(capability));
  selection.addPass(DCEPass());
  passes.addPass(createModuleToFunctionPassAdaptor(std::move(selection)));
}

void mlir::omp_simt::optimize(Module &module, TargetMachine &machine,
                              const TargetOptions &options) {
  prepareSymbols(module);
  forbidSpeculativeLoads(module);

  // A lane has no vector unit; the back end merges loads and stores itself.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.SLPVectorization = false;

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  registerExtensions(builder);

  const OptimizationLevel levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  ModulePassManager passes =
      builder.buildPerModuleDefaultPipeline(levels[options.optLevel]);
  addLatePasses(passes, machine);
  passes.run(module, modules);
}
