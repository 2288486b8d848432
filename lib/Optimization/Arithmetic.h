// What the analyses of addresses may assume of integer arithmetic.

#ifndef OMP_SIMT_LIB_OPTIMIZATION_ARITHMETIC_H
#define OMP_SIMT_LIB_OPTIMIZATION_ARITHMETIC_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Operator.h"

namespace omp_simt {

/// Whether `op` is a sum (which a disjoint `or` is), difference, product or
/// left shift that commutes with sign extension to 64 bits.
inline bool isExactIn64Bits(llvm::Instruction &op) {
  if (!llvm::isa<llvm::BinaryOperator>(op) || !op.getType()->isIntegerTy() ||
      op.getType()->getIntegerBitWidth() > 64)
    return false;
  if (auto *disjoint = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&op))
    return disjoint->isDisjoint();
  return llvm::isa<llvm::OverflowingBinaryOperator>(op) &&
         (op.getType()->isIntegerTy(64) || op.hasNoSignedWrap());
}

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OPTIMIZATION_ARITHMETIC_H
