// Runs Flang's libraries on one source file. Its headers are slow to compile,
// so this file does nothing else.

#include "omp-simt/Flang/Frontend.h"
#include "Analysis/Calls.h"
#include "Messages.h"
#include "Offload/HostFallback.h"
#include "Pipelines.h"
#include "TreeRepairs.h"
#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/FrontendActions.h"
#include "flang/Frontend/ParserActions.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Support/Utils.h"
#include "flang/Parser/parsing.h"
#include "flang/Support/Flags.h"
#include "flang/Tools/CrossToolHelpers.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace flang = Fortran::frontend;

namespace {

/// Flang's own action, with our steps up to HLFIR.
class CompileAction : public flang::CodeGenAction {
public:
  explicit CompileAction(const FortranJob &job)
      : CodeGenAction(flang::BackendActionTy::Backend_EmitObj), job(job) {
    mlirCtx = createFlangContext();
    llvmCtx = std::make_unique<llvm::LLVMContext>();
  }

  LogicalResult run(flang::CompilerInstance &instance) {
    messages.emplace(*mlirCtx,
                     instance.getFrontendOpts().inputs.front().getFile());
    return messages->run(
        "compiling", [&] { return success(instance.executeAction(*this)); });
  }

private:
  bool beginSourceFileAction() override {
    if (!parseAndCheck() || !generateRtTypeTables())
      return false;
    job.lowerForDevice([&] { return lowerForDevice(); });
    if (failed(lower()))
      return false;
    if (containsOp<omp::TargetOp>(*mlirModule)) {
      job.foundKernel();
      // LLVM warns that the host's version of a simd loop is not vectorized,
      // which would be taken for the kernel's.
      getInstance().getDiagnostics().setSeverity(
          clang::diag::warn_fe_backend_plugin, clang::diag::Severity::Ignored,
          {});
      generateLLVMIR();
      if (!llvmModule)
        return false;
      repairHostFallback(*llvmModule);
    }
    return true;
  }

  bool parseAndCheck() {
    flang::CompilerInstance &instance = getInstance();
    if (!runPrescan() ||
        !parseRespelled(instance.getParsing().cooked().AsCharBlock(),
                        [&] { return runParse(/*emitMessages=*/false); }))
      return false;
    parser::Program &program = *instance.getParsing().parseTree();
    repairParsedTree(program);
    if (!runSemanticChecks())
      return false;
    // Lowering refuses `private` on a target without this. With it, the checks
    // would make some arrays and mapped scalars `firstprivate`.
    enableDelayedPrivatizationStaging = true;
    // Those have been printed.
    instance.getSemanticsContext().messages().clear();
    repairCheckedTree(program, instance.getSemanticsContext());
    return !reportFatalSemanticErrors();
  }

  /// It keeps the host's triple, under which Flang takes more of the language
  /// and gives every kind the host's size.
  ModuleOp lowerForDevice() {
    flang::CompilerInvocation &invocation = getInstance().getInvocation();
    invocation.getLangOpts().OpenMPIsTargetDevice = true;
    invocation.getLangOpts().OMPTargetTriples.clear();
    invocation.getLoweringOpts().setOptimizeTranspose(true);
    auto lowerToLLVM = [&] {
      return lowerDeviceCode(*mlirModule, invocation.getCodeGenOpts(),
                             invocation.getLoweringOpts(), getCurrentFile());
    };
    if (failed(lower()) || failed(messages->run("compiling", lowerToLLVM)))
      return nullptr;
    return *mlirModule;
  }

  LogicalResult lower() {
    flang::CompilerInstance &instance = getInstance();
    flang::CompilerInvocation &invocation = instance.getInvocation();
    Fortran::semantics::SemanticsContext &semantics =
        instance.getSemanticsContext();
    fir::KindMapping kinds(mlirCtx.get(),
                           fir::fromDefaultKinds(semantics.defaultKinds()));
    auto bridge = Fortran::lower::LoweringBridge::create(
        *mlirCtx, semantics, semantics.defaultKinds(), semantics.intrinsics(),
        semantics.targetCharacteristics(), flang::getAllCooked(instance),
        invocation.getTargetOpts().triple, kinds, invocation.getLoweringOpts(),
        invocation.getFrontendOpts().envDefaults,
        invocation.getFrontendOpts().features, instance.getTargetMachine(),
        invocation.getTargetOpts(), invocation.getCodeGenOpts());
    ModuleOp module = bridge.getModule();
    setOffloadModuleInterfaceAttributes(module, invocation.getLangOpts());
    setOpenMPVersionAttribute(module, invocation.getLangOpts().OpenMPVersion);
    if (invocation.getLangOpts().FastRealMod)
      module->setAttr("fir.fast_real_mod", BoolAttr::get(mlirCtx.get(), true));
    auto lowerTree = [&] {
      flang::parseAndLowerTree(instance, bridge);
      return success();
    };
    LogicalResult result = messages->run("lowering", lowerTree,
                                         [&] { return locateLastOp(module); });
    mlirModule = bridge.getModuleAndRelease();
    if (failed(result))
      return failure();
    parser::Program &program = *instance.getParsing().parseTree();
    return messages->run("compiling", [&] {
      if (invocation.getCodeGenOpts().getDoConcurrentMapping() ==
          flang::CodeGenOptions::DoConcurrentMappingKind::DCMK_Device) {
        keepSharedClauses(program, semantics, module);
        warnOfHostLoops(program, semantics, module);
      }
      return finishHLFIR(module, invocation.getCodeGenOpts(),
                         ImplicitPrivates(program, semantics, mlirCtx.get()));
    });
  }

  const FortranJob &job;
  std::optional<Messages> messages;
};

} // namespace

static void parseOptions(std::vector<std::string> options) {
  options.insert(options.begin(), "simt-flang");
  auto words = llvm::map_to_vector(
      options, [](const std::string &word) { return word.c_str(); });
  llvm::cl::ParseCommandLineOptions(words.size(), words.data());
}

LogicalResult mlir::omp_simt::compileFortran(const FortranJob &job) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  // The process ends with the job, and after a crash neither can be destroyed.
  auto &instance = *new flang::CompilerInstance;
  instance.createDiagnostics();
  auto words =
      llvm::map_to_vector(job.command.drop_front(2),
                          [](const std::string &word) { return word.c_str(); });
  flang::CompilerInvocation &invocation = instance.getInvocation();
  if (!flang::CompilerInvocation::createFromArgs(invocation, words,
                                                 instance.getDiagnostics(),
                                                 job.command.front().c_str()))
    return failure();
  if (!job.setsOpenMPVersion)
    invocation.getLangOpts().OpenMPVersion = 52;
  // Flang looks for these, and `omp_lib.h`, from the running program, which is
  // not Flang.
  std::string modules =
      (llvm::sys::path::parent_path(job.command.front()) + "/../include/flang")
          .str();
  invocation.getFortranOpts().intrinsicModuleDirectories.push_back(modules);
  invocation.getPreprocessorOpts().searchDirectoriesFromIntrModPath.push_back(
      modules);
  clang::ProcessWarningOptions(instance.getDiagnostics(),
                               instance.getDiagnosticOpts(),
                               *llvm::vfs::getRealFileSystem());

  registerMLIRContextCLOptions();
  registerPassManagerCLOptions();
  registerAsmPrinterCLOptions();
  std::vector<std::string> options = instance.getFrontendOpts().llvmArgs;
  llvm::append_range(options, instance.getFrontendOpts().mlirArgs);
  parseOptions(std::move(options));

  LogicalResult result = (new CompileAction(job))->run(instance);
  instance.clearOutputFiles(/*eraseFiles=*/false);
  return result;
}
