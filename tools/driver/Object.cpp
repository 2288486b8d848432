// Puts a source file's device code into the object file of its host code.

#include "Installation.h"
#include "Session.h"
#include "omp-simt/OffloadRuntime/ProgramTable.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::omp_simt;

static LogicalResult show(Session &session, StringRef source, ModuleOp module) {
  const Options &options = session.options;
  if (options.printMLIR)
    llvm::outs() << *module << "\n";
  if (options.saveTemps) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    module.print(stream, OpPrintingFlags().enableDebugInfo());
    if (failed(writeFile((llvm::sys::path::stem(source) + ".device.mlir").str(),
                         text)))
      return failure();
  }
  if (options.printPTX && !session.links)
    return printPTX(session, module);
  return success();
}

LogicalResult mlir::omp_simt::finishObject(Session &session, Command &job,
                                           ModuleOp module,
                                           ArrayRef<const char *[2]> renamed) {
  // With its own name for the launch, the object cannot be linked in a way that
  // leaves its kernels out.
  Command finish = {getLLVMTool("llvm-objcopy"), "--redefine-sym",
                    std::string("__tgt_target_kernel=") +
                        ::omp_simt::kLaunchSymbol,
                    getOutput(job)};
  finish.push_back(std::string("--redefine-sym=__kmpc_omp_target_task_alloc=") +
                   ::omp_simt::kTargetTaskSymbol);
  for (auto [from, to] : renamed)
    finish.push_back(std::string("--redefine-sym=") + from + "=" + to);
  if (module) {
    std::string section = session.runner.makePath("device.section");
    if (failed(show(session, job.back(), module)) ||
        failed(writeFile(section,
                         encodeDeviceUnit(module, session.options.device))))
      return failure();
    finish.push_back(("--add-section=" + kDeviceSection + "=" + section).str());
  }
  return session.runner.run(finish);
}
