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

static Value *convertFromUnsigned(IRBuilderBase &builder, Value *number,
                                  Type *type) {
  // Keep 64 bits. The lowest also stands for those dropped, so that the one
  // rounding is right.
  Type *i64 = builder.getInt64Ty();
  Value *high = builder.CreateTrunc(builder.CreateLShr(number, 64), i64);
  Value *dropped = builder.CreateSub(
      builder.getInt64(64),
      builder.CreateBinaryIntrinsic(Intrinsic::ctlz, high, builder.getFalse()));
  Value *shift = builder.CreateZExt(dropped, number->getType());
  Value *kept = builder.CreateLShr(number, shift);
  Value *isInexact =
      builder.CreateICmpNE(builder.CreateShl(kept, shift), number);
  Value *significand =
      builder.CreateUIToFP(builder.CreateOr(builder.CreateTrunc(kept, i64),
                                            builder.CreateZExt(isInexact, i64)),
                           type);
  Value *scale = builder.CreateBitCast(
      builder.CreateShl(builder.CreateAdd(dropped, builder.getInt64(1023)), 52),
      builder.getDoubleTy());
  return builder.CreateFMul(significand, builder.CreateFPTrunc(scale, type));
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

  if (isa<UIToFPInst>(instruction))
    return convertFromUnsigned(builder, source, type);
  if (isa<SIToFPInst>(instruction)) {
    Value *size =
        convertFromUnsigned(builder, getMagnitude(builder, source), type);
    return negateIf(builder, builder.CreateIsNeg(source), size);
  }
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
