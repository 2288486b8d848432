// Describes a module to Python, as JSON.

#ifndef OMP_SIMT_PYTHON_BINDINGS_DESCRIBE_H
#define OMP_SIMT_PYTHON_BINDINGS_DESCRIBE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::omp_simt::python {

/// Every op in pre-order, each with the index of its parent.
void describeOperations(ModuleOp module, raw_ostream &output);

/// The name and parameters of every kernel.
void describeKernels(ModuleOp module, raw_ostream &output);

} // namespace mlir::omp_simt::python

#endif // OMP_SIMT_PYTHON_BINDINGS_DESCRIBE_H
