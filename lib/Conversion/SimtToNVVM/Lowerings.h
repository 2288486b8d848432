// The parts of the conversion from omp_simt to NVVM, one per family of ops.

#ifndef OMP_SIMT_LIB_CONVERSION_SIMTTONVVM_LOWERINGS_H
#define OMP_SIMT_LIB_CONVERSION_SIMTTONVVM_LOWERINGS_H

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "omp-simt/Transforms/OpenMP/Team.h"

namespace mlir::omp_simt::nvvm {

template <typename RegisterOp> Value read(Emitter &emit) {
  return emit.make<RegisterOp>(emit.getI32Type());
}

/// Rewrites team barriers that may hold part of a warp with other omp_simt ops.
void expandPartialBarriers(const Calls &calls, ModuleContext &context);

/// Each of these returns what replaces the results of `op`.
Values lowerGroupOp(Emitter &emit, GroupOpInterface op);
Values lowerOnce(Emitter &emit, OnceOp op, ModuleContext &context);
void lowerTeamBarrier(Emitter &emit, TeamBarrierOp op);
void lowerAssert(Emitter &emit, AssertOp op, ModuleContext &context);

/// The value that `lane` of a group of `width` lanes has.
Value broadcast(Emitter &emit, Value value, Value lane, unsigned width);

/// Gives a kernel its hidden parameters, launch bounds and launch record.
LogicalResult finishKernel(Function kernel, const Calls &calls,
                           ModuleContext &context);
void lowerWorkspace(Function kernel);

} // namespace mlir::omp_simt::nvvm

#endif // OMP_SIMT_LIB_CONVERSION_SIMTTONVVM_LOWERINGS_H
