// Lets the lanes of a warp share one atomic addition.

#include "AtomicEmitter.h"
#include "Selection.h"

#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace omp_simt;

/// Whether `value` follows from the kernel's parameters and the block's index.
static bool isSameInWarp(Value *value, unsigned depth = 8) {
  if (auto *argument = dyn_cast<Argument>(value))
    return isKernelFunction(*argument->getParent());
  if (auto *call = dyn_cast<CallInst>(value))
    return call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_ctaid_x;
  if (!isa<GetElementPtrInst, CastInst, BinaryOperator>(value))
    return isa<Constant>(value);
  return depth > 0 &&
         all_of(cast<User>(value)->operand_values(), [&](Value *operand) {
           return isSameInWarp(operand, depth - 1);
         });
}

static Value *broadcast(IRBuilderBase &builder, Value *mask, Value *value,
                        Value *lane) {
  auto shuffle = [&](Value *word) {
    return builder.CreateZExt(
        builder.CreateIntrinsic(
            Intrinsic::nvvm_shfl_sync_idx_i32,
            {mask, builder.CreateZExtOrTrunc(word, builder.getInt32Ty()), lane,
             builder.getInt32(31)}),
        builder.getInt64Ty());
  };
  Value *result = shuffle(value);
  if (value->getType()->getIntegerBitWidth() > 32)
    result = builder.CreateOr(
        result, builder.CreateShl(shuffle(builder.CreateLShr(value, 32)), 32));
  return builder.CreateTrunc(result, value->getType());
}

Value *omp_simt::emitPerWarpAdd(IRBuilderBase &builder, Value *address,
                                Value *step, bool needed,
                                function_ref<Value *(Value *)> add) {
  Type *type = step->getType();
  Value *peers = builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  if (!isSameInWarp(address))
    peers = builder.CreateIntrinsic(
        Intrinsic::nvvm_match_any_sync_i64,
        {peers, builder.CreatePtrToInt(address, builder.getInt64Ty())});
  auto stepsOf = [&](Value *lanes) {
    Value *count = builder.CreateUnaryIntrinsic(Intrinsic::ctpop, lanes);
    return builder.CreateMul(builder.CreateZExtOrTrunc(count, type), step);
  };

  Value *earlier = builder.CreateAnd(
      peers,
      builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_lanemask_lt, {}));
  Value *base = emitChoice(
      builder, builder.CreateIsNull(earlier),
      [&] { return add(stepsOf(peers)); },
      [&] { return Constant::getNullValue(type); });
  if (!needed)
    return nullptr;
  Value *leader =
      builder.CreateBinaryIntrinsic(Intrinsic::cttz, peers, builder.getTrue());
  return builder.CreateAdd(broadcast(builder, peers, base, leader),
                           stepsOf(earlier));
}
