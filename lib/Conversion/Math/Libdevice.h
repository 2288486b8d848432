// Calls to NVIDIA's device math library.

#ifndef OMP_SIMT_LIB_CONVERSION_MATH_LIBDEVICE_H
#define OMP_SIMT_LIB_CONVERSION_MATH_LIBDEVICE_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::omp_simt {

/// Builds a value of `type` from `scalar`, applied to each position of
/// `operands`. Types are scalars, vectors or arrays of vectors; a scalar
/// operand goes to every position.
Value mapScalars(OpBuilder &builder, Location loc, Type type,
                 ValueRange operands,
                 function_ref<Value(Type, ValueRange)> scalar);

/// Whether `type` is made of floats that libdevice can work on.
bool isLibdeviceType(Type type);

/// Calls libdevice's version of the C function `name` ("exp", not "expf") on
/// each element. Floats narrower than `f32` are computed in `f32`.
Value callLibdevice(OpBuilder &builder, Location loc, StringRef name, Type type,
                    ValueRange operands, bool approximate = false);

/// Says that `function` depends on its arguments alone and has no effect.
void markPure(LLVM::LLVMFuncOp function);

/// Redirects calls of the C library's real functions, such as `erff`.
void redirectLibmCalls(ModuleOp module);

/// Gives a body of `complex` ops to each declared complex function of the C
/// library, such as `cexp` and `__divdc3`.
void defineComplexFunctions(ModuleOp module);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_CONVERSION_MATH_LIBDEVICE_H
