// Repairs the host half of a program, where Flang refuses or miscompiles it.

#ifndef OMP_SIMT_FLANG_HOSTREPAIRS_H
#define OMP_SIMT_FLANG_HOSTREPAIRS_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::omp_simt {

bool hasScans(ModuleOp module);

/// Corrects what Flang makes `firstprivate` on a target. Both halves need this
/// repair. Returns whether the target has changed.
bool repairPrivates(omp::TargetOp target);

/// Makes one thread run each scan loop in order, and corrects the maps.
/// `module` is HLFIR whose FIR ops are unregistered. Returns whether it has
/// changed.
bool repairHostCode(ModuleOp module);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_FLANG_HOSTREPAIRS_H
