// Finds the CUDA toolkit's files, and links device libraries.

#include "Stages.h"

#include "omp-simt/Dialect/SimtAttributes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::omp_simt;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Where NVIDIA's packages install the toolkit, below `site-packages`.
static constexpr StringLiteral kPackageRoot = "/nvidia/cu13";

static void addEnvironment(const Twine &environment,
                           std::vector<std::string> &roots) {
  std::error_code error;
  for (fs::directory_iterator python(environment + "/lib", error), end;
       !error && python != end; python.increment(error))
    roots.push_back((python->path() + "/site-packages" + kPackageRoot).str());
}

static std::vector<std::string> getToolkitRoots() {
  std::vector<std::string> roots;
  if (auto home = llvm::sys::Process::GetEnv("CUDA_HOME"))
    roots.push_back(*home);
  SmallString<256> file;
  if (auto ptxas = llvm::sys::findProgramByName("ptxas");
      ptxas && !fs::real_path(*ptxas, file))
    roots.push_back(path::parent_path(path::parent_path(file)).str());
  roots.emplace_back("/usr/local/cuda");

  if (auto environment = llvm::sys::Process::GetEnv("VIRTUAL_ENV"))
    addEnvironment(*environment, roots);
  // This library is in a checkout with a `.venv`, or in `site-packages`.
  Dl_info library;
  if (dladdr(&kPackageRoot, &library) &&
      !fs::real_path(library.dli_fname, file))
    for (StringRef parent = path::parent_path(file); parent.size() > 1;
         parent = path::parent_path(parent)) {
      roots.push_back((parent + kPackageRoot).str());
      addEnvironment(parent + "/.venv", roots);
    }
  return roots;
}

std::optional<std::string>
mlir::omp_simt::findCudaFile(StringRef relativePath) {
  for (const std::string &root : getToolkitRoots())
    if (std::string file = (root + "/" + relativePath).str(); fs::exists(file))
      return file;
  return std::nullopt;
}

static LogicalResult linkFile(llvm::Module &module, StringRef file,
                              Location loc) {
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRFileModule(file, error, module.getContext());
  if (!library)
    return emitError(loc) << "cannot read the device library '" << file
                          << "': " << error.getMessage();
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  return failure(llvm::Linker::linkModules(
      module, std::move(library), llvm::Linker::LinkOnlyNeeded,
      [](llvm::Module &merged, const llvm::StringSet<> &imported) {
        llvm::internalizeModule(merged, [&](const llvm::GlobalValue &value) {
          return !imported.contains(value.getName());
        });
      }));
}

/// libdevice asks whether its square roots must be exact. nvcc says yes, and
/// LLVM would say no.
static void requireExactSquareRoots(llvm::Module &module) {
  llvm::Function *reflect = module.getFunction("__nvvm_reflect");
  if (!reflect)
    return;
  for (llvm::User *user : llvm::make_early_inc_range(reflect->users())) {
    auto *call = dyn_cast<llvm::CallInst>(user);
    StringRef question;
    if (call && llvm::getConstantStringInfo(call->getArgOperand(0), question) &&
        question == "__CUDA_PREC_SQRT") {
      call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), 1));
      call->eraseFromParent();
    }
  }
}

LogicalResult mlir::omp_simt::linkLibraries(llvm::Module &module,
                                            const TargetOptions &options,
                                            Location loc) {
  for (const std::string &file : options.libraries)
    if (failed(linkFile(module, file, loc)))
      return failure();

  if (llvm::none_of(module, [](const llvm::Function &function) {
        return function.isDeclaration() && !function.use_empty() &&
               function.getName().starts_with(kLibdevicePrefix);
      }))
    return success();
  std::optional<std::string> libdevice =
      options.libdevice.empty() ? findCudaFile("nvvm/libdevice/libdevice.10.bc")
                                : options.libdevice;
  if (!libdevice)
    return emitError(loc)
           << "cannot find libdevice.10.bc, which the math functions need; set "
              "CUDA_HOME, or install the Python package nvidia-nvvm";
  if (failed(linkFile(module, *libdevice, loc)))
    return failure();
  requireExactSquareRoots(module);
  return success();
}
