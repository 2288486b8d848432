// Runs other programs, and keeps their temporary files.

#include "Process.h"

#include "Installation.h"
#include "Language.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace mlir::omp_simt;
namespace sys = llvm::sys;

LogicalResult mlir::omp_simt::reportError(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), getLanguage().driver) << message << "\n";
  return failure();
}

FailureOr<std::string> mlir::omp_simt::readFile(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return reportError("cannot read '" + path +
                       "': " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

std::string mlir::omp_simt::hidePercent(StringRef directory) {
  int handle = directory.contains('%')
                   ? open(directory.str().c_str(), O_PATH | O_DIRECTORY)
                   : -1;
  return handle < 0 ? directory.str()
                    : "/proc/self/fd/" + std::to_string(handle);
}

static constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static void holdEndingSignals(bool isHeld) {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : kEndingSignals)
    sigaddset(&signals, signal);
  sigprocmask(isHeld ? SIG_BLOCK : SIG_UNBLOCK, &signals, nullptr);
}

static std::error_code writeInPlace(StringRef path, StringRef contents) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (error)
    return error;
  stream << contents;
  path == "-" ? stream.flush() : stream.close();
  error = stream.error();
  stream.clear_error();
  return error;
}

/// LLVM's `writeToOutput` takes a `%` in the directory for a pattern.
static std::error_code replaceFile(StringRef path, StringRef contents,
                                   std::optional<sys::fs::perms> mode) {
  holdEndingSignals(true);
  llvm::scope_exit release([] { holdEndingSignals(false); });
  std::string partial = (path + ".part" + Twine(getpid())).str();
  llvm::FileRemover remover(partial);
  std::error_code error = writeInPlace(partial, contents);
  if (!error && mode)
    error = sys::fs::setPermissions(partial, *mode);
  return error ? error : sys::fs::rename(partial, path);
}

LogicalResult mlir::omp_simt::writeFile(StringRef path, StringRef contents,
                                        std::optional<sys::fs::perms> mode) {
  sys::fs::file_status status;
  bool isSpecial = path == "-" || (!sys::fs::status(path, status) &&
                                   sys::fs::is_other(status));
  if (std::error_code error = isSpecial ? writeInPlace(path, contents)
                                        : replaceFile(path, contents, mode))
    return reportError("cannot write '" + path + "': " + error.message());
  return success();
}

LogicalResult mlir::omp_simt::deliver(StringRef from, StringRef to) {
  FailureOr<std::string> contents = readFile(from);
  llvm::ErrorOr<sys::fs::perms> mode = sys::fs::getPermissions(from);
  return failed(contents) || !mode ? failure()
                                   : writeFile(to, *contents, *mode);
}

/// The child ends when its parent does.
static pid_t forkDependent() {
  llvm::outs().flush();
  pid_t parent = getpid(), child = fork();
  if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
    _exit(EXIT_FAILURE);
  return child;
}

int mlir::omp_simt::runInChild(function_ref<int()> work,
                               const std::string &errors) {
  pid_t child = forkDependent();
  if (child == 0) {
    if (!errors.empty() && !std::freopen(errors.c_str(), "w", stderr))
      _exit(EXIT_FAILURE);
    int status = work();
    llvm::outs().flush();
    _exit(status);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) {
    (void)reportError("cannot start a process");
    return -SIGKILL;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

std::string Runner::makePath(const Twine &name) {
  return (scratch + "/" + Twine(pathCount++) + "-" + name).str();
}

static std::string quote(ArrayRef<std::string> words, bool always) {
  std::string line;
  llvm::raw_string_ostream stream(line);
  for (const std::string &word : words) {
    stream << " ";
    sys::printArg(stream, word, always);
  }
  return line + "\n";
}

void Runner::show(const Command &command) const {
  if (verbose)
    llvm::errs() << quote(command, /*always=*/false);
}

bool Runner::execute(Command command, const std::string &errors, bool isQuiet) {
  if (!sys::commandLineFitsWithinSystemLimits(
          command[0], llvm::to_vector_of<StringRef>(command))) {
    std::string path = makePath("arguments");
    if (failed(writeFile(path, quote(ArrayRef(command).drop_front(), true))))
      return false;
    command = {command[0], "@" + path};
  }
  auto words = llvm::map_to_vector(
      command, [](std::string &word) { return word.data(); });
  words.push_back(nullptr);
  int status = runInChild(
      [&] {
        if (!isQuiet || std::freopen("/dev/null", "w", stdout))
          execv(words[0], words.data());
        (void)reportError("cannot run '" + command[0] +
                          "': " + llvm::errnoAsErrorCode().message());
        return EXIT_FAILURE;
      },
      errors);
  if (status < 0 && status != -SIGPIPE)
    (void)reportError("'" + command[0] + "' ended: " + strsignal(-status));
  return status == 0;
}

LogicalResult Runner::run(const Command &command) {
  show(command);
  return success(execute(command, ""));
}

Runner::Outcome Runner::capture(const Command &command) {
  show(command);
  std::string path = makePath("errors");
  return {execute(command, path), readFile(path).value_or("")};
}

std::vector<Command> Runner::plan(ArrayRef<std::string> arguments,
                                  bool showsErrors) {
  Command command = {getLLVMTool(getLanguage().tool), "-###"};
  llvm::append_range(command, arguments);
  std::string path = makePath("plan");
  bool succeeded = execute(command, path, /*isQuiet=*/true);
  std::string listing = readFile(path).value_or("");

  std::vector<Command> jobs;
  std::string messages;
  bool isInBanner = false;
  for (StringRef line : llvm::split(StringRef(listing).rtrim(), '\n')) {
    isInBanner |= line.contains("lang version ");
    if (line.starts_with(" \"")) {
      llvm::BumpPtrAllocator allocator;
      llvm::StringSaver saver(allocator);
      SmallVector<const char *> words;
      llvm::cl::TokenizeGNUCommandLine(line, saver, words);
      jobs.emplace_back(words.begin(), words.end());
    } else if (verbose || (!isInBanner && line != " (in-process)")) {
      messages += (line + "\n").str();
    }
    isInBanner &= !line.starts_with("InstalledDir:");
  }
  // Without jobs, the compiler is run again to speak for itself.
  if (!succeeded)
    jobs.clear();
  if (!jobs.empty() || showsErrors)
    llvm::errs() << messages;
  return jobs;
}

static volatile sig_atomic_t worker = 0;

int mlir::omp_simt::withScratchDirectory(function_ref<int(StringRef)> work) {
  holdEndingSignals(true);
  SmallString<128> parent;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  std::string directory =
      (parent + "/" + getLanguage().driver + "-XXXXXX").str();
  if (!mkdtemp(directory.data())) {
    (void)reportError("cannot make a temporary directory: " +
                      llvm::errnoAsErrorCode().message());
    return EXIT_FAILURE;
  }
  // The worker's children come to this process when it is ended.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  worker = forkDependent();
  if (worker == 0) {
    holdEndingSignals(false);
    // A write past the limit on a file's size then fails, as on a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    std::string scratch = hidePercent(directory);
    setenv("TMPDIR", scratch.c_str(), /*overwrite=*/1);
    std::exit(work(scratch));
  }

  int status = W_EXITCODE(EXIT_FAILURE, 0);
  if (worker < 0) {
    (void)reportError("cannot start a process");
  } else {
    for (int signal : kEndingSignals)
      std::signal(signal, [](int received) { kill(worker, received); });
    holdEndingSignals(false);
    waitpid(worker, &status, 0);
    while (WIFSIGNALED(status) && wait(nullptr) > 0)
      ;
  }
  if (std::error_code error = sys::fs::remove_directories(directory))
    (void)reportError("cannot remove '" + directory + "': " + error.message());
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
