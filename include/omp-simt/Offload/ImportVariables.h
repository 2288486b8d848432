// Lets kernels use the variables of another device image.

#ifndef OMP_SIMT_OFFLOAD_IMPORTVARIABLES_H
#define OMP_SIMT_OFFLOAD_IMPORTVARIABLES_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::omp_simt {

/// What the host's linker has made of a program's symbols.
struct LinkedSymbols {
  /// They certainly do not come from a shared library.
  llvm::StringSet<> own;
  /// Another library's may stand for them.
  llvm::StringSet<> dynamic;
};

/// Makes kernels reach each variable that may be another image's through a
/// pointer, for the runtime to set. Returns the variables' names.
SmallVector<StringRef> importVariables(ModuleOp program,
                                       const LinkedSymbols &linked);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_OFFLOAD_IMPORTVARIABLES_H
