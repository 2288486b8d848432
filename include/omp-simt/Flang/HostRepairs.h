// Repairs the host half of a program, where Flang refuses or miscompiles it.

#ifndef OMP_SIMT_FLANG_HOSTREPAIRS_H
#define OMP_SIMT_FLANG_HOSTREPAIRS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::omp_simt {

bool hasScans(ModuleOp module);

/// Makes one thread run each scan loop in order, and corrects the address of
/// mapped sections. `module` is HLFIR whose FIR ops are unregistered. Returns
/// whether it has changed.
bool repairHostCode(ModuleOp module);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_FLANG_HOSTREPAIRS_H
