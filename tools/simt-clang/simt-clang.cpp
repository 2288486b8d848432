// The drivers for C and C++: Clang for the host, and omp-simt for the device.

#include "Language.h"
#include "Session.h"
#include "omp-simt/Clang/Frontend.h"
#include "omp-simt/OffloadRuntime/MapCalls.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// These concern the host's machine code, and Clang refuses them for a GPU.
static bool isForHostAlone(StringRef argument) {
  return llvm::is_contained({"-fbasic-block-address-map", "-fcf-protection",
                             "-fpatchable-function-entry",
                             "-fsplit-machine-functions", "-fveclib",
                             "-fxray-instrument", "-fzero-call-used-regs"},
                            argument.split('=').first);
}

/// Clang's driver knows which options and headers the device gets.
static FailureOr<Command> planForDevice(Session &session, StringRef source) {
  Command arguments = session.options.arguments;
  // One may be the value of `-Xarch_host`, so its place stays.
  std::ranges::replace_if(arguments, isForHostAlone, "-w");
  arguments.insert(arguments.begin(),
                   {"--offload-arch=sm_90", "--no-offloadlib",
                    "--cuda-feature=+ptx78", "-Qunused-arguments", "-w"});
  if (llvm::errs().has_colors())
    arguments.insert(arguments.begin(), "-fcolor-diagnostics");
  for (Command &job : session.runner.plan(arguments, /*showsErrors=*/true)) {
    if (job.back() != source ||
        !llvm::is_contained(job, "-fopenmp-is-target-device"))
      continue;
    std::erase(job, "-w");
    // That file is never made.
    auto hostCode = std::ranges::find(job, "-fopenmp-host-ir-file-path");
    job.erase(hostCode, hostCode + 2);
    return job;
  }
  return reportError("Clang cannot compile '" + source +
                     "' for a GPU with these options");
}

static LogicalResult compileObject(Session &session, Command job) {
  std::string source = job.back();
  // Both sides read it.
  if (source == "-") {
    job.back() = session.runner.makePath("stdin");
    FailureOr<std::string> text = readFile(source);
    if (failed(text) || failed(writeFile(job.back(), *text)))
      return failure();
  }
  auto getDeviceCommand = [&] {
    FailureOr<Command> command = planForDevice(session, source);
    if (succeeded(command))
      command->back() = job.back();
    return command;
  };
  FailureOr<OwningOpRef<ModuleOp>> module =
      compileC({job, getDeviceCommand}, session.context);
  if (failed(module))
    return failure();
  return *module ? finishObject(session, job, module->release(),
                                ::omp_simt::kClangDataSymbols)
                 : success();
}

/// A job ends with `-x LANGUAGE INPUT`.
static LogicalResult compile(Session &session, Command job) {
  job.insert(job.begin() + 2, "--offload-targets=nvptx64-nvidia-cuda");
  // `-E`, `-S` and their like give what Clang does for the host.
  if (!llvm::is_contained(job, "-emit-obj") || job.end()[-2] == "ir")
    return session.runner.run(job);
  session.runner.show(job);
  int status = runInChild([&] {
    // A crash then names the line and function that Clang had got to.
    llvm::setBugReportMsg("");
    llvm::EnablePrettyStackTrace();
    return failed(compileObject(session, job));
  });
  if (status < 0)
    return reportError("Clang was stopped while it compiled '" + job.back() +
                       "': " + strsignal(-status));
  return success(status == 0);
}

const Language &mlir::omp_simt::getLanguage() {
  static const Language language{
      "simt-" OMP_SIMT_TOOL,
      OMP_SIMT_TOOL,
      "Clang",
      "-cc1",
      {"--start-no-unused-arguments", "-fopenmp", "--end-no-unused-arguments"},
      compile};
  return language;
}
