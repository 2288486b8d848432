// Votes and scans over all lanes of a group, in LLVM IR.

#include "LaneGroup.h"

#include "omp-simt/Runtime/LaunchInfo.h"

#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace omp_simt;

LaneGroup::LaneGroup(IRBuilderBase &builder, Value *lane, unsigned width)
    : builder(builder), lane(builder.CreateTrunc(lane, builder.getInt32Ty())),
      mask(builder.getInt32(maskTrailingOnes<uint32_t>(width))), width(width) {
  if (width == kWarpSize)
    return;
  Value *inWarp =
      builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
  mask = builder.CreateShl(mask, builder.CreateAnd(inWarp, kWarpSize - width));
}

Value *LaneGroup::voteAll(Value *condition) {
  return builder.CreateIntrinsic(Intrinsic::nvvm_vote_all_sync,
                                 {mask, condition});
}

Value *LaneGroup::shuffle(Intrinsic::ID kind, Value *value, unsigned source,
                          unsigned bound) {
  unsigned count = value->getType()->getPrimitiveSizeInBits() / 32;
  Value *words = builder.CreateBitCast(
      value, FixedVectorType::get(builder.getInt32Ty(), count));
  Value *segment = builder.getInt32((kWarpSize - width) << 8 | bound);
  for (unsigned i = 0; i < count; ++i) {
    Value *word = builder.CreateIntrinsic(
        kind, {mask, builder.CreateExtractElement(words, i),
               builder.getInt32(source), segment});
    words = builder.CreateInsertElement(words, word, i);
  }
  return builder.CreateBitCast(words, value->getType());
}

Value *LaneGroup::fromBelow(Value *value, unsigned distance) {
  return shuffle(Intrinsic::nvvm_shfl_sync_up_i32, value, distance, 0);
}

void LaneGroup::scan(CallInst &marker, MutableArrayRef<Value *> values,
                     Value *&total) {
  auto *combiner = cast<Instruction>(marker.getArgOperand(3));
  auto combine = [&](Value *earlier, Value *later) -> Value * {
    Instruction *copy = builder.Insert(combiner->clone());
    copy->dropPoisonGeneratingAnnotations();
    copy->setOperand(0, earlier);
    copy->setOperand(1, later);
    return copy;
  };
  auto ifBelow = [&](unsigned bound, Value *low, Value *high) {
    return builder.CreateSelect(
        builder.CreateICmpULT(lane, builder.getInt32(bound)), low, high);
  };

  Value *last = values.front();
  for (Value *value : values.drop_front())
    last = combine(last, value);
  for (unsigned distance = 1; distance < width; distance *= 2)
    last = ifBelow(distance, last, combine(fromBelow(last, distance), last));
  last = combine(total, last);

  bool isInclusive = marker.getArgOperand(0) == combiner;
  if (!isInclusive || values.size() > 1) {
    Value *running = ifBelow(1, total, fromBelow(last, 1));
    for (Value *&value : values) {
      Value *next = combine(running, value);
      value = isInclusive ? next : running;
      running = next;
    }
  }
  if (isInclusive)
    values.back() = last;
  total = shuffle(Intrinsic::nvvm_shfl_sync_idx_i32, last, width - 1,
                  kWarpSize - 1);
}
