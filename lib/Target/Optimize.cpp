// LLVM's optimization pipeline, with our LLVM passes in it.

#include "LongBlocks.h"
#include "Optimization/LLVMPasses.h"
#include "Selection/Selection.h"
#include "Stages.h"

#include "llvm/IR/PassTimingInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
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

namespace {

/// LLVM moves loads of a global variable out of the branches that guard them,
/// since its memory model allows a race on a value that is not used. PTX's does
/// not. While this lives, code uses weak declarations in place of the variables
/// that threads share, and LLVM cannot assume that those may be read.
class SpeculationGuard {
public:
  explicit SpeculationGuard(Module &module) {
    for (GlobalVariable &global : module.globals())
      if (!global.isConstant() && !global.isDeclaration() &&
          !global.use_empty() &&
          (!global.hasLocalLinkage() ||
           global.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED))
        variables.push_back({&global, global.getLinkage(), nullptr});
    for (auto &[global, linkage, standIn] : variables) {
      auto *weak = new GlobalVariable(
          module, global->getValueType(), /*isConstant=*/false,
          GlobalValue::ExternalWeakLinkage, nullptr, "stand_in", nullptr,
          GlobalValue::NotThreadLocal, global->getAddressSpace());
      weak->setAlignment(global->getPointerAlignment(module.getDataLayout()));
      global->replaceAllUsesWith(weak);
      global->setLinkage(GlobalValue::ExternalLinkage);
      standIn = weak;
    }
  }

  ~SpeculationGuard() {
    for (auto &[global, linkage, standIn] : variables) {
      if (auto *weak =
              cast_if_present<GlobalVariable>(static_cast<Value *>(standIn))) {
        weak->removeDeadConstantUsers();
        weak->replaceAllUsesWith(global);
        weak->eraseFromParent();
      }
      global->setLinkage(linkage);
      if (global->hasLocalLinkage() && global->use_empty())
        global->eraseFromParent();
    }
  }

private:
  struct Variable {
    GlobalVariable *global;
    GlobalValue::LinkageTypes linkage;
    WeakVH standIn;
  };
  SmallVector<Variable> variables;
};

} // namespace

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

/// As in CUDA, a shared array without elements is the launch's dynamic memory.
static void declareDynamicShared(Module &module) {
  for (GlobalVariable &global : module.globals())
    if (auto *array = dyn_cast<ArrayType>(global.getValueType());
        array && array->getNumElements() == 0 &&
        global.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED) {
      global.setInitializer(nullptr);
      global.setLinkage(GlobalValue::ExternalLinkage);
    }
}

void mlir::omp_simt::optimize(Module &module, TargetMachine &machine,
                              const TargetOptions &options) {
  declareDynamicShared(module);
  prepareSymbols(module);
  SpeculationGuard guard(module);

  // A lane has no vector unit; the back end merges loads and stores itself.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.SLPVectorization = false;

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  PassInstrumentationCallbacks callbacks;
  skipLongBlocks(callbacks);
  TimePassesHandler timers;
  timers.registerCallbacks(callbacks);
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  registerExtensions(builder);
  registerOptimizations(builder);

  const OptimizationLevel levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  ModulePassManager passes =
      builder.buildPerModuleDefaultPipeline(levels[options.optLevel]);
  addLatePasses(passes, machine);
  passes.run(module, modules);
}

void mlir::omp_simt::registerLLVMPasses(PassBuilder &builder) {
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        // Selection takes the compute capability, as in `<90>`.
        auto [base, parameter] = name.split('<');
        unsigned capability = 0;
        bool isValid = parameter.empty() || (parameter.consume_back(">") &&
                                             to_integer(parameter, capability));
        auto add = [&](StringRef known, auto pass) {
          if (base != known)
            return false;
          passes.addPass(std::move(pass));
          return true;
        };
        if (!isValid || !base.consume_front("omp-simt-"))
          return false;
        if (capability)
          return add("select-atomics", SelectAtomicsPass(capability)) ||
                 add("select-arithmetic", SelectArithmeticPass(capability));
        return add("declare-loop-markers", DeclareLoopMarkersPass()) ||
               add("unroll-private-loops", UnrollPrivateLoopsPass()) ||

               add("reuse-loads", ReuseLoadsPass()) ||
               add("read-only-loads", ReadOnlyLoadsPass()) ||
               add("tile-loops", TileLoopsPass()) ||
               add("drop-loop-markers", DropLoopMarkersPass()) ||
               add("rebase-addresses", RebaseAddressesPass()) ||
               add("aligned-version", AlignedVersionPass()) ||
               add("global-pointers", GlobalPointersPass()) ||
               add("private-atomics", PrivateAtomicsPass());
      });
}
