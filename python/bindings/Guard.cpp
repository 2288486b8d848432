// LLVM's CrashRecoveryContext would not do: it cannot survive a stack overflow,
// and the PTX back end turns it off when it is done with it.

#include "Guard.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/thread.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>

using namespace mlir::omp_simt;

static constexpr std::array kSignals = {SIGABRT, SIGBUS,  SIGFPE,
                                        SIGILL,  SIGSEGV, SIGTRAP};
static constexpr unsigned kStackBytes = 256U << 20;
static constexpr int kFatalError = -1;

static struct sigaction displaced[NSIG];
static sigjmp_buf recovery;
static pthread_t worker;
static char handlerStack[1 << 17];

static bool isWorker() { return pthread_equal(pthread_self(), worker); }

static void onSignal(int signal) {
  if (isWorker())
    siglongjmp(recovery, signal);
  sigaction(signal, &displaced[signal], nullptr);
  raise(signal);
}

static void onFatalError(void *reason, const char *message, bool) {
  if (!isWorker())
    return;
  *static_cast<std::optional<std::string> *>(reason) = message;
  siglongjmp(recovery, kFatalError);
}

static void runOnWorker(llvm::function_ref<void()> work,
                        std::optional<std::string> &reason) {
  worker = pthread_self();
  stack_t stack{.ss_sp = handlerStack, .ss_size = sizeof(handlerStack)};
  sigaltstack(&stack, nullptr);
  if (int signal = sigsetjmp(recovery, /*savemask=*/1); signal == 0)
    work();
  else if (signal != kFatalError)
    reason = strsignal(signal);
  worker = {};
}

std::optional<std::string> python::runGuarded(llvm::function_ref<void()> work) {
  struct sigaction action = {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_ONSTACK;
  for (int signal : kSignals)
    sigaction(signal, &action, &displaced[signal]);

  std::optional<std::string> reason;
  llvm::ScopedFatalErrorHandler handler(onFatalError, &reason);
  llvm::thread(std::optional(kStackBytes), [&] {
    runOnWorker(work, reason);
  }).join();

  for (int signal : kSignals)
    sigaction(signal, &displaced[signal], nullptr);
  return reason;
}
