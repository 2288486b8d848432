// Queries on the device half of an offloading program.

#ifndef OMP_SIMT_FLANG_DEVICEMODULE_H
#define OMP_SIMT_FLANG_DEVICEMODULE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

#include <string>

namespace mlir::omp_simt {

inline constexpr StringLiteral kDeclareTargetAttr = "omp.declare_target";

/// On a kernel: its last parameter is the target's `thread_limit`, which the
/// launcher adds to libomptarget's arguments.
inline constexpr StringLiteral kTakesThreadLimitAttr = "takes_thread_limit";

/// Ends the name of the pointer that stands for a `declare target link`
/// variable on the device.
inline constexpr StringLiteral kLinkSuffix = "_decl_tgt_ref_ptr";

/// Whether libomptarget launches the kernels of `module`.
bool isDeviceModule(ModuleOp module);

/// Whether `symbol` is marked `declare target` for the device.
bool isDeclareTarget(Operation *symbol);

/// The top-level ops that have a name. Unlike `SymbolOpInterface`, this covers
/// `omp.private`.
SmallVector<Operation *> getNamedOps(ModuleOp module);

/// The map that brings the original of a private variable to the device, or
/// null. Upstream's accessor crashes on a target that has no such map.
Value getMapOfPrivate(omp::TargetOp target, unsigned index);

bool isDefined(LLVM::GlobalOp global);

/// Visits the name of each top-level op that `op` or its regions refer to.
void forEachReference(Operation *op, function_ref<void(StringAttr)> visit);

/// The top-level ops that satisfy `isRoot`, and all that they refer to.
SetVector<Operation *>
findReachableSymbols(ModuleOp module, function_ref<bool(Operation *)> isRoot);

/// The name of a procedure or variable as its Fortran source spells it.
std::string getFortranName(StringRef symbol);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_FLANG_DEVICEMODULE_H
