// Runs Clang's libraries on one source file, for the host and for the device.

#include "omp-simt/Clang/Frontend.h"

#include "DeclareTarget.h"
#include "Globals.h"
#include "HostRepairs.h"
#include "LambdaNames.h"
#include "MapErrors.h"
#include "ObjectArguments.h"
#include "Offload/HostFallback.h"
#include "PragmaWatcher.h"
#include "Rewriter.h"
#include "StaticLocals.h"
#include "Clang/ImportClang.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

using namespace omp_simt;
using mlir::omp_simt::ClangJob;
using mlir::omp_simt::HostInterface;

namespace {

/// What the host's compilation has found.
struct HostFindings {
  HostInterface interface;
  /// A module with only the list of kernels and variables, as bitcode.
  std::string entries;
  /// It writes the file of `-MD` after each side, with the headers of both.
  std::shared_ptr<DependencyFileGenerator> dependencies;
  const CompilerInstance *compiler = nullptr;
  bool callsRuntime = false, hasDeviceCode = false;
};

/// Clang's `Action`, with a consumer that sees each declaration before it.
template <typename Action> class WithConsumer : public Action {
public:
  WithConsumer(std::unique_ptr<ASTConsumer> first, const HostFindings &found)
      : first(std::move(first)), found(found) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override {
    std::vector<std::unique_ptr<ASTConsumer>> all;
    watcher.emplace(compiler);
    filterMapErrors(compiler.getDiagnostics(), *watcher);
    // A file without kernels keeps Clang's names.
    all.push_back(
        createLambdaNamer([this] { return watcher->hasSeenTarget(); }));
    all.push_back(createGlobalResolver());
    all.push_back(std::move(first));
    if (!compiler.getLangOpts().OpenMPIsTargetDevice)
      all.push_back(createHostRepairer());
    all.push_back(
        createVariableKeeper(*this, found.interface.hasUnifiedMemory));
    all.push_back(Action::CreateASTConsumer(compiler, file));
    return all.back() ? std::make_unique<MultiplexConsumer>(std::move(all))
                      : nullptr;
  }

  std::unique_ptr<ASTConsumer> first;
  std::optional<PragmaWatcher> watcher;
  const HostFindings &found;
};

class HostConsumer : public ASTConsumer, ASTMutationListener {
public:
  explicit HostConsumer(HostFindings &found) : found(found) {}

private:
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void DeclarationMarkedOpenMPDeclareTarget(const Decl *,
                                            const Attr *) override {
    found.hasDeviceCode = true;
  }
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      if (auto *requirement = dyn_cast<OMPRequiresDecl>(declaration))
        found.interface.hasUnifiedMemory |=
            llvm::any_of(requirement->clauselists(),
                         llvm::IsaPred<OMPUnifiedSharedMemoryClause>);
    return true;
  }

  HostFindings &found;
};

/// Reads and repairs the host's module before it is optimized.
struct HostReader : llvm::PassInfoMixin<HostReader> {
  explicit HostReader(HostFindings &found) : found(found) {}

  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &) {
    found.interface.repairEntries(module);
    found.interface.read(module);
    found.interface.registerPrivateVariables(module);
    mlir::omp_simt::repairAtomicCompare(module);
    mlir::omp_simt::repairHostFallback(module);
    found.callsRuntime = llvm::any_of(module, [](llvm::Function &function) {
      return function.getName().starts_with("omp_") ||
             function.getName().starts_with("__tgt_");
    });
    llvm::Module list("entries", module.getContext());
    if (auto *entries = module.getNamedMetadata("omp_offload.info")) {
      found.hasDeviceCode = true;
      for (llvm::MDNode *entry : entries->operands())
        list.getOrInsertNamedMetadata(entries->getName())->addOperand(entry);
    }
    if (found.hasDeviceCode)
      found.interface.readConstants(module);
    llvm::raw_string_ostream stream(found.entries);
    llvm::WriteBitcodeToFile(list, stream);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  HostFindings &found;
};

struct VectorizerGuard : llvm::PassInfoMixin<VectorizerGuard> {
  explicit VectorizerGuard(const HostFindings &found) : found(found) {}

  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &) {
    if (!found.hasDeviceCode)
      return llvm::PreservedAnalyses::all();
    mlir::omp_simt::keepStackDependences(function);
    return llvm::PreservedAnalyses::none();
  }

  const HostFindings &found;
};

/// What the device's AST says about its module.
struct DeviceFindings {
  marker::Table markers;
  StaticLocals statics;
  ObjectArguments arguments;
  CodeGenAction *action = nullptr;
};

class DeviceConsumer : public DefinitionConsumer {
public:
  DeviceConsumer(LangOptions &options, DeviceFindings &found)
      : options(options), found(found) {
    // With this, the code generator leaves variables on the stack. It reads
    // the option once, and Sema would refuse reductions under it.
    options.OpenMPCUDAMode = true;
  }

private:
  void Initialize(ASTContext &context) override {
    struct Target : TargetInfo {
      using TargetInfo::MaxAtomicPromoteWidth, TargetInfo::VLASupported;
    };
    auto &target = const_cast<TargetInfo &>(context.getTargetInfo());
    // The soft stack has room for arrays of any size.
    target.*(&Target::VLASupported) = true;
    // It decides the size and alignment of `_Atomic` types.
    target.*(&Target::MaxAtomicPromoteWidth) =
        context.getAuxTargetInfo()->getMaxAtomicPromoteWidth();
    rewriter.emplace(context, found.markers);
  }
  void InitializeSema(Sema &current) override {
    DefinitionConsumer::InitializeSema(current);
    options.OpenMPCUDAMode = false;
  }
  void visit(Decl *definition) override {
    found.statics.visit(definition);
    rewriter->visit(definition);
  }
  void HandleTranslationUnit(ASTContext &context) override {
    for (Decl *lambda : std::exchange(rewriter->launchingLambdas, {}))
      sema->getASTConsumer().HandleTopLevelDecl(DeclGroupRef(lambda));
    found.arguments.findClasses(context, *found.action->getCodeGenerator());
  }

  LangOptions &options;
  DeviceFindings &found;
  std::optional<Rewriter> rewriter;
};

} // namespace

/// Null after an error. The process ends with the job, so nothing is freed.
static CompilerInstance *createCompiler(ArrayRef<std::string> command) {
  auto words =
      llvm::map_to_vector(command.drop_front(2),
                          [](const std::string &word) { return word.c_str(); });
  auto *compiler = new CompilerInstance;
  DiagnosticOptions options;
  DiagnosticsEngine diagnostics(
      DiagnosticIDs::create(), options,
      new TextDiagnosticPrinter(llvm::errs(), options));
  return CompilerInvocation::CreateFromArgs(compiler->getInvocation(), words,
                                            diagnostics, command[0].c_str())
             ? compiler
             : nullptr;
}

/// A precompiled header is for the host alone, and has none of our repairs.
static void includeOriginalHeader(CompilerInstance &compiler) {
  PreprocessorOptions &options = compiler.getPreprocessorOpts();
  std::string precompiled = std::exchange(options.ImplicitPCHInclude, "");
  if (precompiled.empty())
    return;
  compiler.createFileManager();
  std::string original = ASTReader::getOriginalSourceFile(
      precompiled, compiler.getFileManager(), compiler.getPCHContainerReader(),
      compiler.getDiagnostics());
  llvm::erase(options.Includes, original);
  options.Includes.insert(options.Includes.begin(), original);
}

static bool compileForHost(ArrayRef<std::string> command, HostFindings &found) {
  CompilerInstance *compiler = createCompiler(command);
  if (!compiler)
    return false;
  found.compiler = compiler;
  compiler->createVirtualFileSystem();
  compiler->createDiagnostics();
  includeOriginalHeader(*compiler);
  if (DependencyOutputOptions &wanted = compiler->getDependencyOutputOpts();
      !wanted.OutputFile.empty()) {
    found.dependencies = std::make_shared<DependencyFileGenerator>(wanted);
    compiler->addDependencyCollector(found.dependencies);
    wanted.OutputFile.clear();
  }
  compiler->LoadRequestedPlugins();
  SmallVector<const char *> options{"simt-clang"};
  for (const std::string &option : compiler->getFrontendOpts().LLVMArgs)
    options.push_back(option.c_str());
  llvm::cl::ParseCommandLineOptions(options.size(), options.data());

  CodeGenOptions &code = compiler->getCodeGenOpts();
  code.DiscardValueNames = false;
  code.PassBuilderCallbacks.emplace_back([&](llvm::PassBuilder &builder) {
    builder.registerPipelineStartEPCallback(
        [&](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
          passes.addPass(HostReader(found));
        });
    builder.registerVectorizerStartEPCallback(
        [&](llvm::FunctionPassManager &passes, llvm::OptimizationLevel) {
          passes.addPass(VectorizerGuard(found));
        });
  });
  // LLVM warns that the host's version of a simd loop is not vectorized, which
  // would be taken for the kernel's.
  compiler->getDiagnostics().setSeverityForGroup(
      diag::Flavor::WarningOrError, "pass-failed", diag::Severity::Ignored);
  return compiler->ExecuteAction(*new WithConsumer<EmitObjAction>(
      std::make_unique<HostConsumer>(found), found));
}

/// Device code is always optimized, but later, and it is never instrumented.
static void adaptToDevice(CompilerInstance &compiler) {
  CodeGenOptions &code = compiler.getCodeGenOpts();
  code.RelaxedAliasing |= code.OptimizationLevel == 0;
  code.OptimizationLevel = 2;
  code.setInlining(CodeGenOptions::NormalInlining);
  code.DisableLLVMPasses = code.DisableLifetimeMarkers = true;
  code.DiscardValueNames = code.DebugKeyInstructions = false;
  code.OptimizeSize = 0;
  code.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  code.setProfileInstr(llvm::driver::ProfileInstrKind::ProfileNone);
  code.CoverageMapping = code.InstrumentFunctions = false;

  LangOptions &language = compiler.getLangOpts();
  language.Sanitize.clear();
  language.setTrivialAutoVarInit(
      LangOptions::TrivialAutoVarInitKind::Uninitialized);
  language.ThreadsafeStatics = true;
  // Otherwise the call would be packed for `vprintf` before lanes are chosen.
  language.NoBuiltinFuncs.emplace_back("printf");

  compiler.getDependencyOutputOpts() = DependencyOutputOptions();
  compiler.getDiagnosticOpts().DiagnosticSerializationFile.clear();
  // The host has given the other warnings.
  compiler.getDiagnosticOpts().Warnings = {"no-everything",
                                           "openmp-target-exception"};
  // These would turn calls of the C library into others that only glibc has.
  compiler.getPreprocessorOpts().addMacroUndef("_FORTIFY_SOURCE");
  compiler.getPreprocessorOpts().addMacroDef("__NO_INLINE__");
}

/// Types and constants may depend on macros such as `__AVX2__`, and both sides
/// must agree on those.
static void shareHostMacros(CompilerInstance &device,
                            const CompilerInstance &host) {
  device.getFrontendOpts().AuxTargetCPU = host.getTargetOpts().CPU;
  device.getFrontendOpts().AuxTargetFeatures =
      host.getTargetOpts().FeaturesAsWritten;
  device.getPreprocessorOpts().addMacroDef(
      "__BIGGEST_ALIGNMENT__=" +
      std::to_string(host.getTarget().getSuitableAlign() / CHAR_BIT));
}

static mlir::OwningOpRef<mlir::ModuleOp>
compileForDevice(ArrayRef<std::string> command, const HostFindings &found,
                 mlir::MLIRContext &context) {
  CompilerInstance *compiler = createCompiler(command);
  if (!compiler)
    return nullptr;
  adaptToDevice(*compiler);
  shareHostMacros(*compiler, *found.compiler);
  constexpr llvm::StringLiteral kEntries = "/omp-simt/host-entries.bc";
  compiler->getLangOpts().OMPHostIRFile = kEntries;
  auto entries = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  entries->addFile(kEntries, 0,
                   llvm::MemoryBuffer::getMemBuffer(found.entries));
  // Clang's own versions of `std::acos` and its like cancel. Without them the
  // library calls C's.
  entries->addFile(compiler->getHeaderSearchOpts().ResourceDir +
                       "/include/openmp_wrappers/complex_cmath.h",
                   0, llvm::MemoryBuffer::getMemBuffer(""));
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::getRealFileSystem());
  files->pushOverlay(entries);
  compiler->createVirtualFileSystem(files);
  compiler->createDiagnostics();
  includeOriginalHeader(*compiler);
  if (found.dependencies)
    compiler->addDependencyCollector(found.dependencies);

  DeviceFindings device;
  device.action = new WithConsumer<EmitLLVMOnlyAction>(
      std::make_unique<DeviceConsumer>(compiler->getLangOpts(), device), found);
  if (!compiler->ExecuteAction(*device.action))
    return nullptr;
  std::unique_ptr<llvm::Module> code = device.action->takeModule();
  device.statics.undefineForeign(*code);
  device.arguments.repair(*code);
  return mlir::omp_simt::importClang(std::move(code), device.markers,
                                     found.interface, context);
}

mlir::FailureOr<mlir::OwningOpRef<mlir::ModuleOp>>
mlir::omp_simt::compileC(const ClangJob &job, MLIRContext &context) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  HostFindings found;
  if (!compileForHost(job.hostCommand, found))
    return failure();
  if (!found.hasDeviceCode && !found.callsRuntime)
    return OwningOpRef<ModuleOp>();
  // libomptarget finds no device for a program without an image.
  if (!found.hasDeviceCode) {
    llvm::LLVMContext owner;
    auto empty = std::make_unique<llvm::Module>("empty", owner);
    empty->setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
    empty->setDataLayout(empty->getTargetTriple().computeDataLayout());
    return importClang(std::move(empty), {}, found.interface, context);
  }
  FailureOr<std::vector<std::string>> command = job.getDeviceCommand();
  OwningOpRef<ModuleOp> module =
      succeeded(command) ? compileForDevice(*command, found, context) : nullptr;
  if (!module)
    return failure();
  return module;
}
