// A Fortran compiler driver: Flang for the host, and omp-simt for the device.
// Flang's own driver reads the command line, and this one amends its jobs.

#include "Installation.h"
#include "Session.h"

#include "omp-simt/Pipeline/Pipeline.h"
#include "llvm/Support/Process.h"

using namespace mlir;
using namespace mlir::omp_simt;

static bool isFrontEndJob(const Command &job) {
  return job.size() > 1 && job[1] == "-fc1";
}

static bool isLinkJob(const Command &job) {
  return !isFrontEndJob(job) && (llvm::is_contained(job, "--eh-frame-hdr") ||
                                 llvm::is_contained(job, "-r"));
}

static LogicalResult runJobs(const Options &options, Runner &runner,
                             ArrayRef<Command> jobs) {
  DialectRegistry registry;
  registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  // FIR's types remain in the attributes of Flang's output.
  context.allowUnregisteredDialects();
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);

  Session session{options, runner, context, isLinkJob(jobs.back())};
  bool ok = true;
  for (const Command &job : jobs) {
    if (isLinkJob(job))
      ok = ok && succeeded(link(session, job));
    else if (isFrontEndJob(job) && llvm::is_contained(job, "-fopenmp"))
      ok &= succeeded(compile(session, job));
    else
      ok &= succeeded(runner.run(job));
  }
  return success(ok);
}

static LogicalResult run(const Options &options, StringRef scratch) {
  auto has = [&](StringRef flag) {
    return llvm::is_contained(options.flangArguments, flag);
  };
  if (has("--help") || has("-help"))
    llvm::outs() << getHelpText();
  if (has("--version") || options.verbose)
    (options.verbose ? llvm::errs() : llvm::outs())
        << "simt-flang (omp-simt) " << getVersion() << "\n";
  llvm::outs().flush();

  Runner runner(scratch, options.verbose);
  Command arguments = options.flangArguments;
  // Flang cannot see the terminal from behind this driver.
  if (llvm::errs().has_colors())
    arguments.insert(arguments.begin(), "-fcolor-diagnostics");
  std::vector<Command> jobs;
  if (!has("-###"))
    jobs = runner.plan(arguments);
  if (!jobs.empty())
    return runJobs(options, runner, jobs);
  arguments.insert(arguments.begin(), getLLVMTool("flang"));
  return Runner(scratch, /*verbose=*/false).run(arguments);
}

int main(int argc, char **argv) {
  return withScratchDirectory([&](StringRef scratch) {
    // Flang may crash after it has written the device MLIR.
    llvm::sys::Process::PreventCoreFiles();
    FailureOr<Options> options =
        parseOptions(ArrayRef<const char *>(argv + 1, argv + argc));
    return failed(options) || failed(run(*options, scratch)) ? EXIT_FAILURE
                                                             : EXIT_SUCCESS;
  });
}
