// The compiler as the bindings see it, with no MLIR type in its interface.

#ifndef OMP_SIMT_PYTHON_BINDINGS_COMPILER_H
#define OMP_SIMT_PYTHON_BINDINGS_COMPILER_H

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace mlir::omp_simt::python {

struct OwnedModule;

/// A module that never changes. Copies share it.
struct Module {
  std::shared_ptr<OwnedModule> owned;
};

/// Severity, message, file, line and column.
using Message =
    std::tuple<std::string, std::string, std::string, unsigned, unsigned>;

/// All text is valid UTF-8.
struct Outcome {
  /// Empty, or "parse", "verify", "lower" or "crash".
  std::string failure;
  std::vector<Message> messages;
  std::string text;
  std::optional<Module> module;
  /// The module after each pass, with the pass's name.
  std::vector<std::pair<std::string, Module>> stages;
};

Outcome parse(const std::string &text, const std::string &name);
Outcome print(const Module &module, bool locations);
Outcome runPipeline(const Module &module, const std::string &pipeline,
                    bool keepStages);
/// To PTX, or else to LLVM IR.
Outcome translate(const Module &module, const std::string &arch, bool toPTX);
/// As JSON; see Describe.h.
Outcome listOperations(const Module &module);
Outcome listKernels(const Module &module);

std::vector<std::string> listArchitectures();
std::optional<std::string> findPtxas();

} // namespace mlir::omp_simt::python

#endif // OMP_SIMT_PYTHON_BINDINGS_COMPILER_H
