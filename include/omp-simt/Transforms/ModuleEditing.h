// Edits that reach beyond one function.

#ifndef OMP_SIMT_TRANSFORMS_MODULEEDITING_H
#define OMP_SIMT_TRANSFORMS_MODULEEDITING_H

#include "omp-simt/Analysis/Calls.h"
#include "omp-simt/Transforms/Emitter.h"

namespace mlir::omp_simt {

/// Adds an uninitialized global with one copy per block.
LLVM::GlobalOp createTeamShared(SymbolTable &symbols, StringRef name, Type type,
                                unsigned alignment = 0);

/// The generic address of `global`.
Value getAddress(Emitter &emit, LLVM::GlobalOp global);

void insertParameters(Function function, unsigned position, TypeRange types);
void prependArguments(LLVM::CallOp call, ValueRange arguments);

/// Whether code outside the module may call `function`, so that its parameters
/// are fixed.
bool isEntryPoint(Function function);

/// Fails, with an error, for a pass that is run before `omp-simt-specialize`.
LogicalResult checkSpecialized(Function function);

/// Erases functions and OpenMP recipes that no entry point or global reaches.
void eraseUnreachableFunctions(ModuleOp module);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_TRANSFORMS_MODULEEDITING_H
