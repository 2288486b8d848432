// Applies the rules for scalars and vectors, and holds the small ones.

#include "Rules.h"
#include "Selection.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace omp_simt;

/// Beyond this a trip through local memory is shorter than a chain of selects.
static constexpr unsigned kMaxSelectedElements = 16;

/// `brev` and `clz`, where LLVM branches on zero and counts with `popc`.
static Value *selectTrailingZeros(IRBuilderBase &builder,
                                  Instruction &instruction) {
  Value *value = nullptr;
  Type *type = instruction.getType();
  if (!type->isIntegerTy() ||
      !match(&instruction, m_Intrinsic<Intrinsic::cttz>(m_Value(value))))
    return nullptr;
  if (unsigned width = type->getIntegerBitWidth(); width < 32)
    value = builder.CreateOr(builder.CreateZExt(value, builder.getInt32Ty()),
                             uint64_t{1} << width);
  return builder.CreateTrunc(
      builder.CreateBinaryIntrinsic(
          Intrinsic::ctlz,
          builder.CreateUnaryIntrinsic(Intrinsic::bitreverse, value),
          builder.getFalse()),
      type);
}

/// Fortran's `int` of a float. `cvt` saturates by itself, and turns a NaN
/// of 32 bits into zero; LLVM adds three tests.
static Value *selectSaturatingConversion(IRBuilderBase &builder,
                                         Instruction &instruction) {
  Value *value = nullptr;
  if (!instruction.getType()->isIntegerTy(32) ||
      !match(&instruction, m_Intrinsic<Intrinsic::fptosi_sat>(m_Value(value))))
    return nullptr;
  if (value->getType()->isFloatTy())
    return builder.CreateIntrinsic(Intrinsic::nvvm_f2i_rz, {value});
  if (!value->getType()->isDoubleTy())
    return nullptr;
  return builder.CreateSelect(
      builder.CreateFCmpUNO(value, value), builder.getInt32(0),
      builder.CreateIntrinsic(Intrinsic::nvvm_d2i_rz, {value}));
}

/// Whether the back end's loop and address optimizations may want to see how
/// `value` comes about.
static bool mayBeIndex(Value *value, unsigned depth = 4) {
  return any_of(value->users(), [&](User *user) {
    if (isa<StoreInst, ReturnInst, CallInst, SIToFPInst, UIToFPInst>(user))
      return false;
    return depth == 0 || !isa<BinaryOperator, CastInst>(user) ||
           mayBeIndex(user, depth - 1);
  });
}

static Value *selectWideMultiplyAdd(IRBuilderBase &builder,
                                    Instruction &instruction) {
  Type *type = instruction.getType();
  Instruction *left = nullptr;
  Instruction *right = nullptr;
  Value *addend = nullptr;
  if (!(type->isIntegerTy(32) || type->isIntegerTy(64)) ||
      !match(&instruction,
             m_c_Add(m_OneUse(m_Mul(m_Instruction(left), m_Instruction(right))),
                     m_Value(addend))))
    return nullptr;
  unsigned half = type->getIntegerBitWidth() / 2;
  if (!isa<SExtInst, ZExtInst>(left) || !left->isSameOperationAs(right) ||
      !left->getOperand(0)->getType()->isIntegerTy(half) ||
      mayBeIndex(&instruction))
    return nullptr;
  return emitInstruction(
      builder,
      Twine("mad.wide.") + (isa<SExtInst>(left) ? "s" : "u") + Twine(half) +
          " $0, $1, $2, $3",
      type, {left->getOperand(0), right->getOperand(0), addend});
}

/// Two halves become one value by `mov.b64`.
static Value *selectPack(IRBuilderBase &builder, Instruction &instruction) {
  Value *low = nullptr;
  Value *high = nullptr;
  if (!instruction.getType()->isIntegerTy(64) ||
      !match(&instruction,
             m_c_Or(m_Shl(m_ZExt(m_Value(high)), m_SpecificInt(32)),
                    m_ZExt(m_Value(low)))) ||
      !low->getType()->isIntegerTy(32) || !high->getType()->isIntegerTy(32))
    return nullptr;
  return emitInstruction(builder, "mov.b64 $0, {$1, $2}", instruction.getType(),
                         {low, high});
}

/// An element at a run-time index, which LLVM would reach in local memory.
static Value *selectVariableElement(IRBuilderBase &builder,
                                    Instruction &instruction) {
  if (!isa<ExtractElementInst, InsertElementInst>(instruction))
    return nullptr;
  Value *vector = instruction.getOperand(0);
  Value *index = instruction.getOperand(instruction.getNumOperands() - 1);
  auto *type = dyn_cast<FixedVectorType>(vector->getType());
  if (isa<Constant>(index) || !type ||
      type->getNumElements() > kMaxSelectedElements)
    return nullptr;

  bool inserts = isa<InsertElementInst>(instruction);
  index = builder.CreateZExtOrTrunc(index, builder.getInt32Ty());
  Value *result = inserts ? vector : nullptr;
  for (unsigned position = 0; position < type->getNumElements(); ++position) {
    Value *element = builder.CreateExtractElement(vector, position);
    Value *isChosen = builder.CreateICmpEQ(index, builder.getInt32(position));
    if (inserts)
      result = builder.CreateInsertElement(
          result,
          builder.CreateSelect(isChosen, instruction.getOperand(1), element),
          position);
    else
      result =
          result ? builder.CreateSelect(isChosen, element, result) : element;
  }
  return result;
}

/// The back end would read the list's generic address as a local one.
static Value *selectVariableArgument(IRBuilderBase &builder,
                                     Instruction &instruction) {
  if (!isa<VAArgInst>(instruction))
    return nullptr;
  const DataLayout &layout = instruction.getDataLayout();
  Type *type = instruction.getType();
  Value *list = instruction.getOperand(0);
  uint64_t slack = layout.getABITypeAlign(type).value() - 1;
  Value *next = builder.CreatePtrAdd(
      builder.CreateLoad(builder.getPtrTy(), list), builder.getInt64(slack));
  next = builder.CreateIntrinsic(builder.getPtrTy(), Intrinsic::ptrmask,
                                 {next, builder.getInt64(~slack)});
  builder.CreateStore(builder.CreateConstGEP1_32(type, next, 1), list);
  return builder.CreateLoad(type, next);
}

PreservedAnalyses SelectArithmeticPass::run(Function &function,
                                            FunctionAnalysisManager &) {
  SmallVector<Rule *> rules = {
      selectApproximateDivision, selectClassification,
      selectIntegerDivision,     selectPack,
      selectTrailingZeros,       selectVariableArgument,
      selectVariableElement,     selectWideConversion,
      selectWideMultiplyAdd,     selectSaturatingConversion};
  if (capability < 90)
    rules.push_back(selectBFloatConversion);

  IRBuilder<> builder(function.getContext());
  // A rule may split blocks.
  for (Instruction *instruction :
       to_vector(make_pointer_range(instructions(function)))) {
    builder.SetInsertPoint(instruction);
    for (Rule *rule : rules) {
      if (Value *replacement = rule(builder, *instruction)) {
        instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
        break;
      }
    }
  }
  return PreservedAnalyses::none();
}
