// Cheaper integer division where the operands allow it.

#include "Rules.h"
#include "Selection.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omp_simt;

static Value *divideByConstant(IRBuilderBase &builder, Value *dividend,
                               const APInt &divisor) {
  Type *type = dividend->getType();
  unsigned width = divisor.getBitWidth();
  auto info = UnsignedDivisionByConstantInfo::get(divisor);
  Value *product = builder.CreateMul(
      builder.CreateZExt(builder.CreateLShr(dividend, info.PreShift),
                         builder.getIntNTy(2 * width)),
      builder.getInt(info.Magic.zext(2 * width)));
  Value *quotient =
      builder.CreateTrunc(builder.CreateLShr(product, width), type);
  if (info.IsAdd)
    quotient = builder.CreateAdd(
        builder.CreateLShr(builder.CreateSub(dividend, quotient), 1), quotient);
  return builder.CreateLShr(quotient, info.PostShift);
}

/// Unsigned division or remainder. At 128 bits LLVM's is a loop over the bits.
static Value *divideUnsigned(IRBuilderBase &builder, bool isRemainder,
                             Value *dividend, Value *divisor) {
  auto divideAs = [&](Type *type) {
    return builder.CreateZExt(
        builder.CreateBinOp(isRemainder ? Instruction::URem : Instruction::UDiv,
                            builder.CreateTrunc(dividend, type),
                            builder.CreateTrunc(divisor, type)),
        dividend->getType());
  };
  Type *type = dividend->getType();
  if (!type->isIntegerTy(128))
    return divideAs(type);

  if (const APInt *constant = nullptr; match(divisor, m_APInt(constant))) {
    Value *quotient = divideByConstant(builder, dividend, *constant);
    return isRemainder ? builder.CreateSub(dividend,
                                           builder.CreateMul(quotient, divisor))
                       : quotient;
  }
  Value *isNarrow = builder.CreateIsNull(
      builder.CreateLShr(builder.CreateOr(dividend, divisor), 64));
  return emitChoice(
      builder, isNarrow, [&] { return divideAs(builder.getInt64Ty()); },
      [&] { return divideAs(type); });
}

Value *omp_simt::selectIntegerDivision(IRBuilderBase &builder,
                                       Instruction &instruction) {
  Type *type = instruction.getType();
  if (!instruction.isIntDivRem() ||
      !(type->isIntegerTy(64) || type->isIntegerTy(128)))
    return nullptr;
  Value *dividend = instruction.getOperand(0);
  Value *divisor = instruction.getOperand(1);
  unsigned opcode = instruction.getOpcode();
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  bool isRemainder = opcode == Instruction::URem || opcode == Instruction::SRem;

  // LLVM does well with these constants.
  const APInt *constant = nullptr;
  if (match(divisor, m_APInt(constant)) &&
      (type->isIntegerTy(64) || constant->isZero() ||
       (isSigned ? constant->abs() : *constant).isPowerOf2()))
    return nullptr;
  if (!isSigned)
    return type->isIntegerTy(128)
               ? divideUnsigned(builder, isRemainder, dividend, divisor)
               : nullptr;

  // LLVM cannot narrow a signed division, as the lowest value over -1 would
  // overflow. The division of the magnitudes does not.
  const DataLayout &layout = instruction.getDataLayout();
  unsigned bits = std::max(ComputeMaxSignificantBits(dividend, layout),
                           ComputeMaxSignificantBits(divisor, layout));
  Type *narrow = builder.getIntNTy(std::max<unsigned>(PowerOf2Ceil(bits), 32));
  if (narrow == type && type->isIntegerTy(64))
    return nullptr;
  dividend = builder.CreateTrunc(dividend, narrow);
  divisor = builder.CreateTrunc(divisor, narrow);
  Value *isNegative = builder.CreateIsNeg(
      isRemainder ? dividend : builder.CreateXor(dividend, divisor));
  Value *size = getMagnitude(builder, dividend);
  Value *result = divideUnsigned(
      builder, isRemainder, size,
      constant ? ConstantInt::get(narrow, constant->abs().trunc(
                                              narrow->getIntegerBitWidth()))
               : getMagnitude(builder, divisor));
  return negateIf(builder, isNegative, builder.CreateZExt(result, type));
}
