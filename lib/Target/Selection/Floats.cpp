// Classification, approximate division and 128-bit conversions of floats.

#include "Rules.h"
#include "Selection.h"

#include "llvm/Analysis/FloatingPointPredicateUtils.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omp_simt;

/// The float that `instruction` classifies, or null, and the classes.
static std::pair<Value *, FPClassTest>
matchClassTest(Instruction &instruction) {
  Value *value = nullptr;
  uint64_t classes = 0;
  if (match(&instruction, m_Intrinsic<Intrinsic::is_fpclass>(
                              m_Value(value), m_ConstantInt(classes))))
    return {value, static_cast<FPClassTest>(classes)};
  if (auto *compare = dyn_cast<FCmpInst>(&instruction))
    return fcmpToClassTest(compare->getPredicate(), *compare->getFunction(),
                           compare->getOperand(0), compare->getOperand(1));
  return {nullptr, fcNone};
}

Value *omp_simt::selectClassification(IRBuilderBase &builder,
                                      Instruction &instruction) {
  auto [value, classes] = matchClassTest(instruction);
  if (!value ||
      !(value->getType()->isFloatTy() || value->getType()->isDoubleTy()))
    return nullptr;
  auto test = [&](StringRef property) {
    return emitInstruction(
        builder,
        "testp." + property +
            (value->getType()->isFloatTy() ? ".f32" : ".f64") + " $0, $1",
        builder.getInt1Ty(), value);
  };

  // PTX, like Fortran and unlike C, counts zero as normal.
  const std::pair<FPClassTest, StringRef> properties[] = {
      {fcInf, "infinite"},        {fcFinite, "finite"},
      {fcNan, "notanumber"},      {~fcNan, "number"},
      {fcSubnormal, "subnormal"}, {fcNormal | fcZero, "normal"}};
  for (auto [tested, property] : properties)
    if (classes == tested)
      return test(property);
  for (auto [tested, property] : properties)
    if (classes == ~tested)
      return builder.CreateNot(test(property));
  if (classes != fcNormal && classes != ~fcNormal)
    return nullptr;
  Value *isNormal = test("normal");
  isNormal = builder.CreateAnd(
      isNormal,
      builder.CreateFCmpUNE(value, ConstantFP::getZero(value->getType())));
  return classes == fcNormal ? isNormal : builder.CreateNot(isNormal);
}

Value *omp_simt::selectApproximateDivision(IRBuilderBase &builder,
                                           Instruction &instruction) {
  Type *type = instruction.getType();
  if (instruction.getOpcode() != Instruction::FDiv || !type->isDoubleTy() ||
      !instruction.hasApproxFunc())
    return nullptr;
  Value *dividend = instruction.getOperand(0);
  Value *divisor = instruction.getOperand(1);
  Value *negated = builder.CreateFNeg(divisor);

  // The estimate has 20 good bits. A cubic step makes them 60.
  Value *estimate =
      builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_d, {divisor});
  Value *error = builder.CreateFMA(negated, estimate, ConstantFP::get(type, 1));
  Value *reciprocal = builder.CreateFMA(builder.CreateFMA(error, error, error),
                                        estimate, estimate);
  // The step makes NaN of zero and infinity, for which the estimate is right.
  reciprocal = builder.CreateSelect(
      builder.CreateFCmpORD(reciprocal, reciprocal), reciprocal, estimate);
  return builder.CreateFMul(dividend, reciprocal);
}

/// Converts the leading bits, and scales. The last bit kept also stands for
/// those dropped, so that there is one rounding in effect.
static Value *convertFromInteger(IRBuilderBase &builder, Instruction &cast) {
  Value *source = cast.getOperand(0);
  Type *integer = source->getType();
  bool isSigned = isa<SIToFPInst>(cast);
  bool viaFloat = cast.getType()->isBFloatTy();
  Type *type = viaFloat ? builder.getFloatTy() : cast.getType();
  Type *i64 = builder.getInt64Ty();

  Value *size = isSigned ? getMagnitude(builder, source) : source;
  Value *dropped = builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat,
      ConstantInt::get(integer,
                       integer->getIntegerBitWidth() - (viaFloat ? 24 : 64)),
      builder.CreateBinaryIntrinsic(Intrinsic::ctlz, size, builder.getFalse()));
  Value *kept = builder.CreateLShr(size, dropped);
  Value *isInexact =
      builder.CreateICmpNE(builder.CreateShl(kept, dropped), size);
  kept = builder.CreateZExtOrTrunc(kept, i64);
  Value *significand = builder.CreateUIToFP(
      builder.CreateOr(kept, builder.CreateZExt(isInexact, i64)), type);
  Value *exponent = builder.CreateAdd(builder.CreateZExtOrTrunc(dropped, i64),
                                      builder.getInt64(1023));
  Value *scale = builder.CreateBitCast(builder.CreateShl(exponent, 52),
                                       builder.getDoubleTy());
  Value *result =
      builder.CreateFMul(significand, builder.CreateFPTrunc(scale, type));
  if (isSigned)
    result = negateIf(builder, builder.CreateIsNeg(source), result);
  return builder.CreateFPTrunc(result, cast.getType());
}

Value *omp_simt::selectBFloatConversion(IRBuilderBase &builder,
                                        Instruction &instruction) {
  if (!isa<UIToFPInst, SIToFPInst>(instruction) ||
      !instruction.getType()->isBFloatTy())
    return nullptr;
  unsigned width = instruction.getOperand(0)->getType()->getIntegerBitWidth();
  return width > 24 && width <= 64 ? convertFromInteger(builder, instruction)
                                   : nullptr;
}

static Value *convertToUnsigned(IRBuilderBase &builder, Value *size,
                                Type *type) {
  Type *f64 = builder.getDoubleTy();
  Value *high = builder.CreateFPToUI(
      builder.CreateFMul(size, ConstantFP::get(f64, 0x1p-64)),
      builder.getInt64Ty());
  Value *low = builder.CreateFPToUI(
      builder.CreateFMA(builder.CreateUIToFP(high, f64),
                        ConstantFP::get(f64, -0x1p64), size),
      builder.getInt64Ty());
  return builder.CreateOr(builder.CreateShl(builder.CreateZExt(high, type), 64),
                          builder.CreateZExt(low, type));
}

Value *omp_simt::selectWideConversion(IRBuilderBase &builder,
                                      Instruction &instruction) {
  if (!isa<UIToFPInst, SIToFPInst, FPToUIInst, FPToSIInst>(instruction))
    return nullptr;
  Value *source = instruction.getOperand(0);
  Type *type = instruction.getType();
  auto [integer, real] = type->isIntegerTy()
                             ? std::pair(type, source->getType())
                             : std::pair(source->getType(), type);
  if (!integer->isIntegerTy() || integer->getIntegerBitWidth() <= 64 ||
      integer->getIntegerBitWidth() > 128 || real->getScalarSizeInBits() > 64)
    return nullptr;

  if (integer != type)
    return convertFromInteger(builder, instruction);
  source = builder.CreateFPExt(source, builder.getDoubleTy());
  Value *size = convertToUnsigned(
      builder, builder.CreateUnaryIntrinsic(Intrinsic::fabs, source), type);
  if (isa<FPToUIInst>(instruction))
    return size;
  return negateIf(
      builder,
      builder.CreateFCmpOLT(source, ConstantFP::getZero(source->getType())),
      size);
}
