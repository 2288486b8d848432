// The test that chooses between the two versions of a simd loop.

#include "RuntimeChecks.h"

#include "omp-simt/Dialect/SimtAttributes.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

/// Both ends are in it.
struct Interval {
  Value low, high;

  void extend(Emitter &emit, Value length) {
    low = emit.add(low, emit.make<LLVM::SMinOp>(length, emit.i64(0)));
    high = emit.add(high, emit.make<LLVM::SMaxOp>(length, emit.i64(0)));
  }
};

} // namespace

static Value isAtMost(Emitter &emit, Value lhs, Value rhs) {
  return emit.compare(LLVM::ICmpPredicate::sle, lhs, rhs);
}

static Value emitCheck(Emitter &emit, const DistanceCheck &check,
                       Invariants &invariants) {
  Value start = invariants.emit(emit, check.distances.start);
  Interval distances{start, start};
  for (const auto &[step, last] : check.distances.terms) {
    Value length = invariants.emit(emit, step * last);
    std::optional<int64_t> known = step.asConstant();
    Value &end = known > 0 ? distances.high : distances.low;
    if (known)
      end = emit.add(end, length);
    else
      distances.extend(emit, length);
  }
  auto startsAfter = [&](Value point) {
    return isAtMost(emit, emit.add(point, emit.i64(check.firstBytes)),
                    distances.low);
  };
  auto endsBefore = [&](Value point) {
    return isAtMost(emit, distances.high,
                    emit.sub(point, emit.i64(check.secondBytes)));
  };
  Value zero = emit.i64(0);
  if (check.moduli.empty())
    return emit.bitOr(startsAfter(zero), endsBefore(zero));

  Values sizes;
  Value modulus;
  for (const Polynomial &each : check.moduli) {
    sizes.push_back(emit.make<LLVM::AbsOp>(emit.getI64Type(),
                                           invariants.emit(emit, each),
                                           /*is_int_min_poison=*/false));
    modulus = modulus ? emit.umin(modulus, sizes.back()) : sizes.back();
  }
  Value holds = emit.bitOr(
      emit.bitAnd(startsAfter(zero), endsBefore(modulus)),
      emit.bitAnd(startsAfter(emit.sub(zero, modulus)), endsBefore(zero)));
  if (sizes.size() == 1)
    return holds;
  modulus = emit.umax(emit.make<LLVM::FreezeOp>(modulus), emit.i64(1));
  for (Value size : sizes)
    holds = emit.bitAnd(holds, emit.isZero(emit.urem(size, modulus)));
  return holds;
}

static Interval getAddresses(Emitter &emit, BlockArgument aligned,
                             MemRefType type) {
  auto getField = [&](int64_t known, unsigned index) -> Value {
    if (ShapedType::isStatic(known))
      return emit.i64(known);
    return aligned.getOwner()->getArgument(aligned.getArgNumber() + index);
  };
  auto [strides, offset] = type.getStridesAndOffset();
  Value one = emit.i64(1), bytes = emit.i64(type.getElementTypeBitWidth() / 8);
  Value data = emit.add(emit.make<LLVM::PtrToIntOp>(emit.getI64Type(), aligned),
                        emit.mul(getField(offset, 1), bytes));
  Interval addresses{data, emit.add(data, emit.sub(bytes, one))};
  for (auto [index, size, stride] : llvm::enumerate(type.getShape(), strides))
    addresses.extend(
        emit, emit.mul(emit.sub(getField(size, 2 + index), one),
                       emit.mul(getField(stride, 2 + type.getRank() + index),
                                bytes)));
  return addresses;
}

/// The addresses of the array that the parameter `descriptor` describes.
static Interval getAddresses(Emitter &emit, Value descriptor) {
  MemoryObject object = MemoryObject::of(descriptor, 0);
  if (MemRefType type = object.getMemRefType())
    return getAddresses(emit, cast<BlockArgument>(descriptor), type);
  MemoryFacts::Array array = *MemoryFacts::of(object.getFacts())->array;
  auto load = [&](int64_t offset) {
    return emit.load(emit.getI64Type(),
                     emit.byteAddress(descriptor, emit.i64(offset)));
  };
  Value one = emit.i64(1);
  Value data = emit.make<LLVM::PtrToIntOp>(
      emit.getI64Type(),
      emit.load(emit.getPointerType(),
                emit.byteAddress(descriptor, emit.i64(array.data))));
  Interval addresses{data,
                     emit.add(data, emit.sub(load(array.elementBytes), one))};
  for (auto [extent, stride] : llvm::zip(array.extents, array.strides))
    addresses.extend(emit, emit.mul(emit.sub(load(extent), one), load(stride)));
  return addresses;
}

Value mlir::omp_simt::emitChecks(Emitter &emit, const Conditions &conditions,
                                 Invariants &invariants) {
  Value all = emit.boolean(true);
  for (const std::vector<DistanceCheck> &checks : conditions.distances) {
    Value any = emit.boolean(false);
    // A check of accesses that never run may compute anything.
    for (const DistanceCheck &check : checks)
      any = emit.bitOr(
          any, emit.make<LLVM::FreezeOp>(emitCheck(emit, check, invariants)));
    all = emit.bitAnd(all, any);
  }
  for (auto [first, second] : conditions.arrays) {
    Interval lhs = getAddresses(emit, first), rhs = getAddresses(emit, second);
    all = emit.bitAnd(all, emit.bitOr(emit.ult(lhs.high, rhs.low),
                                      emit.ult(rhs.high, lhs.low)));
  }
  return invariants.areKnown ? emit.bitAnd(all, invariants.areKnown) : all;
}

void mlir::omp_simt::chooseBetween(Value condition, Operation *op,
                                   Operation *other) {
  Emitter emit(op);
  // The results stay in use while the branches are made.
  auto results =
      emit.make<UnrealizedConversionCastOp>(op->getResultTypes(), ValueRange());
  op->replaceAllUsesWith(results);
  emit.setInsertionPoint(results);
  auto take = [&](Operation *taken) {
    if (taken->getBlock())
      taken->remove();
    return Values(emit.insert(taken)->getResults());
  };
  results->replaceAllUsesWith(emit.ifElse(
      condition, [&] { return take(op); }, [&] { return take(other); }));
  results.erase();
  other->walk<WalkOrder::PreOrder>([&](ForOp loop) {
    loop->setAttr(kFallbackAttr, emit.getUnitAttr());
    return WalkResult::skip();
  });
}
