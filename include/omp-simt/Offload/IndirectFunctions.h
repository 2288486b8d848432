// Lets kernels call a `declare target indirect` function by the host's address.

#ifndef OMP_SIMT_OFFLOAD_INDIRECTFUNCTIONS_H
#define OMP_SIMT_OFFLOAD_INDIRECTFUNCTIONS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::omp_simt {

/// Makes each call through a pointer compare it with those of the host.
void translateHostFunctions(ModuleOp program);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_OFFLOAD_INDIRECTFUNCTIONS_H
