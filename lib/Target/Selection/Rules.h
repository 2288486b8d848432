// The rules of `SelectArithmeticPass`. Each builds a replacement before the
// instruction and returns it, or builds nothing and returns null.

#ifndef OMP_SIMT_LIB_TARGET_SELECTION_RULES_H
#define OMP_SIMT_LIB_TARGET_SELECTION_RULES_H

#include "llvm/IR/IRBuilder.h"

namespace omp_simt {

using Rule = llvm::Value *(llvm::IRBuilderBase &builder,
                           llvm::Instruction &instruction);

/// Signed division of narrow operands, and 128-bit division.
Rule selectIntegerDivision;
/// `f64` division with the `afn` flag.
Rule selectApproximateDivision;
/// Between floats and 128-bit integers, for which LLVM would call a library.
Rule selectWideConversion;
/// From integers to `bf16` before sm_90, where LLVM would round twice.
Rule selectBFloatConversion;
/// `testp`.
Rule selectClassification;

/// `value`, or its negation if `isNegative`.
inline llvm::Value *negateIf(llvm::IRBuilderBase &builder,
                             llvm::Value *isNegative, llvm::Value *value) {
  return builder.CreateSelect(isNegative,
                              value->getType()->isIntegerTy()
                                  ? builder.CreateNeg(value)
                                  : builder.CreateFNeg(value),
                              value);
}

/// The magnitude of a signed integer, as an unsigned one.
inline llvm::Value *getMagnitude(llvm::IRBuilderBase &builder,
                                 llvm::Value *value) {
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, value,
                                       builder.getFalse());
}

} // namespace omp_simt

#endif // OMP_SIMT_LIB_TARGET_SELECTION_RULES_H
