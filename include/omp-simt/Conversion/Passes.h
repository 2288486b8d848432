// Passes that take ops from one dialect to another.

#ifndef OMP_SIMT_CONVERSION_PASSES_H
#define OMP_SIMT_CONVERSION_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::omp_simt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "omp-simt/Conversion/Passes.h.inc"

} // namespace mlir::omp_simt

#endif // OMP_SIMT_CONVERSION_PASSES_H
