// From the IR that Clang makes of a rewritten AST to `llvm` and `omp` ops.

#ifndef OMP_SIMT_LIB_CLANG_IMPORTCLANG_H
#define OMP_SIMT_LIB_CLANG_IMPORTCLANG_H

#include "Markers.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class Function;
class MDNode;
class Module;
} // namespace llvm

namespace mlir::omp_simt {

namespace marker = ::omp_simt::marker;

/// What the host's code expects of the device's.
struct HostInterface {
  struct Parameter {
    std::string name;
    bool isPointer = false;
    bool operator==(const Parameter &) const = default;
  };
  /// By kernel, without the first parameter, which libomptarget adds.
  llvm::StringMap<SmallVector<Parameter>> parameters;
  /// The `declare target` variables.
  llvm::StringSet<> variables;
  /// The name under which the host has registered a variable or kernel that is
  /// its file's own.
  llvm::StringMap<std::string> renamed;
  /// The bytes of each named constant that holds no address.
  llvm::StringMap<std::string> constants;
  struct IndirectFunction {
    /// Clang's variable with its address, and ours.
    std::string name, entry, variable;
  };
  SmallVector<IndirectFunction> indirect;
  bool hasUnifiedMemory = false;

  /// Gives the entries of the host's `code` their final names. It comes first.
  void repairEntries(llvm::Module &code);
  /// Notes the kernels and variables of `module`, whose values have names.
  void read(const llvm::Module &module);
  void readConstants(const llvm::Module &code);
  /// Adds to the host's `code` the entries that Clang has left out.
  void registerPrivateVariables(llvm::Module &code);

private:
  void nameKernel(llvm::Module &code, llvm::MDNode *&node,
                  llvm::StringMap<unsigned> &counts);
  void registerIndirect(llvm::Module &code, StringRef name);
  /// A hash that tells this compilation from others, even of the same file.
  uint64_t getIdentity(const llvm::Module &code);

  std::optional<uint64_t> identity;
};

/// Clang gives -1 for the `r = x == e` of `atomic compare` if `r` is signed.
/// For either side, before any pass.
void repairAtomicCompare(llvm::Module &code);

/// Clang says that a simd loop's iterations are independent, yet gives them one
/// copy of a private array. For the host, just before it is vectorized.
void keepStackDependences(llvm::Function &function);

/// No LLVM pass may have run on `code`. Returns null after an error.
OwningOpRef<ModuleOp> importClang(std::unique_ptr<llvm::Module> code,
                                  const marker::Table &markers,
                                  const HostInterface &host,
                                  MLIRContext &context);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_CLANG_IMPORTCLANG_H
