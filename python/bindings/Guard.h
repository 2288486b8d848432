// Keeps a crash in MLIR or LLVM from ending the interpreter.

#ifndef OMP_SIMT_PYTHON_BINDINGS_GUARD_H
#define OMP_SIMT_PYTHON_BINDINGS_GUARD_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace mlir::omp_simt::python {

/// Runs `work` on a large stack, and returns why it crashed, if it did. What it
/// had allocated by then is lost. Calls must not overlap.
std::optional<std::string> runGuarded(llvm::function_ref<void()> work);

} // namespace mlir::omp_simt::python

#endif // OMP_SIMT_PYTHON_BINDINGS_GUARD_H
