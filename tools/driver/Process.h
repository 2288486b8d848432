// Runs other programs, and keeps their temporary files.

#ifndef OMP_SIMT_TOOLS_DRIVER_PROCESS_H
#define OMP_SIMT_TOOLS_DRIVER_PROCESS_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/FileSystem.h"

#include <optional>
#include <string>
#include <vector>

namespace mlir::omp_simt {

/// A program and its arguments.
using Command = std::vector<std::string>;

/// Prints an error that has no place in a source file.
LogicalResult reportError(const Twine &message);

FailureOr<std::string> readFile(StringRef path);
/// The file appears whole or not at all. A special file is written, not
/// replaced.
LogicalResult writeFile(StringRef path, StringRef contents,
                        std::optional<llvm::sys::fs::perms> mode = {});
/// Copies the file `from`, with its permissions, in the same way.
LogicalResult deliver(StringRef from, StringRef to);

/// A name for `directory` without `%`, which LLVM's temporary files take for a
/// pattern. It holds in this process and those that it starts.
std::string hidePercent(StringRef directory);

/// Calls `work` in a child process, whose standard error goes to the file
/// `errors` if that is named. Returns its exit status, or minus the signal that
/// ended it.
int runInChild(function_ref<int()> work, const std::string &errors = "");

class Runner {
public:
  Runner(StringRef scratch, bool verbose)
      : scratch(scratch), verbose(verbose) {}

  /// A new path in the scratch directory.
  std::string makePath(const Twine &name);

  /// Prints `command` under `-v`.
  void show(const Command &command) const;
  LogicalResult run(const Command &command);

  struct Outcome {
    bool succeeded = false;
    std::string errors;
  };
  /// Collects standard error.
  Outcome capture(const Command &command);

  /// Asks the compiler's driver what it would run, and prints its warnings.
  /// There are no jobs after an error, or for a question such as `--version`.
  std::vector<Command> plan(ArrayRef<std::string> arguments,
                            bool showsErrors = false);

private:
  bool execute(Command command, const std::string &errors,
               bool isQuiet = false);

  std::string scratch;
  bool verbose;
  unsigned pathCount = 0;
};

/// Calls `work` in a child process with a new directory, which is removed
/// however the child ends, and after all that it started. Returns the child's
/// exit status.
int withScratchDirectory(function_ref<int(StringRef)> work);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TOOLS_DRIVER_PROCESS_H
