// The passes that turn a front end's output into kernels.

#ifndef OMP_SIMT_FLANG_PASSES_H
#define OMP_SIMT_FLANG_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::omp_simt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "omp-simt/Flang/Passes.h.inc"

} // namespace mlir::omp_simt

#endif // OMP_SIMT_FLANG_PASSES_H
