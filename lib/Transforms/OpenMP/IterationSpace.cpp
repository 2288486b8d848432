// The logical iterations of a loop nest, and loops over parts of them.

#include "omp-simt/Transforms/OpenMP/IterationSpace.h"

#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Optimization/Passes.h"
#include "omp-simt/Runtime/LaunchInfo.h"

using namespace mlir;
using namespace mlir::omp_simt;
using LLVM::ICmpPredicate;
using LLVM::IntegerOverflowFlags;
using ::omp_simt::kMaxGridThreads;

static unsigned getWidth(Value value) {
  return value.getType().getIntOrFloatBitWidth();
}

namespace {

/// The control of a strided loop, which may carry further values.
class StridedLoop {
public:
  /// `hasRoom` says that `span + stride` cannot wrap.
  StridedLoop(Emitter &emit, Value span, Value offset, Value stride,
              bool hasRoom = false)
      : emit(emit), hasRoom(hasRoom), span(span),
        offset(emit.zextOrTrunc(offset, span.getType())),
        stride(emit.zextOrTrunc(stride, span.getType())) {
    // An iteration below this has a successor.
    Value gap = emit.sub(this->stride, emit.like(span, 1));
    limit = getConstant(stride) == 1
                ? span
                : emit.make<LLVM::USubSat>(span, gap).getResult();
  }

  Value runsOnce() const {
    return getConstant(offset) == 0 ? emit.boolean(true)
                                    : emit.ule(offset, span);
  }
  Value runsTwice() const { return emit.ult(offset, limit); }

  void run(ValueRange carried,
           function_ref<Values(Value, ValueRange)> body) const {
    Values initial{offset};
    llvm::append_range(initial, carried);
    emit.doWhile(initial, [&](ValueRange state) -> Emitter::LoopStep {
      Values rest = body(state[0], state.drop_front());
      // The sum can wrap only when it is no longer used.
      Values next{
          emit.make<LLVM::AddOp>(state[0], stride, IntegerOverflowFlags::nuw)};
      next.append(rest);
      return {hasRoom ? emit.ule(next[0], span) : emit.ult(state[0], limit),
              next};
    });
  }

private:
  Emitter &emit;
  bool hasRoom;
  Value span, offset, stride, limit;
};

} // namespace

void mlir::omp_simt::forEachStrided(Emitter &emit, Value span, Value offset,
                                    Value stride,
                                    function_ref<void(Value)> body) {
  StridedLoop loop(emit, span, offset, stride);
  emit.ifThen(loop.runsOnce(), [&] {
    loop.run({}, [&](Value index, ValueRange) {
      body(index);
      return Values();
    });
  });
}

IterationSpace::IterationSpace(Emitter &emit, omp::LoopNestOp loop)
    : nonEmpty(emit.boolean(true)), isCoarsened(loop->hasAttr(kCoarsenedAttr)) {
  bool inclusive = loop.getLoopInclusive();
  for (auto [lower, upper, step] :
       llvm::zip(loop.getLoopLowerBounds(), loop.getLoopUpperBounds(),
                 loop.getLoopSteps())) {
    Value zero = emit.like(step, 0), one = emit.like(step, 1);
    Value isDown, distance;
    if (std::optional<int64_t> known = getConstant(step)) {
      isDown = emit.boolean(*known < 0);
      distance = *known < 0 ? emit.sub(zero, step) : step;
    } else {
      emit.make<AssertOp>(emit.ne(step, zero), "the step of a loop is zero");
      isDown = emit.compare(ICmpPredicate::slt, step, zero);
      distance = emit.select(isDown, emit.sub(zero, step), step);
    }
    Value low = emit.select(isDown, upper, lower);
    Value high = emit.select(isDown, lower, upper);
    nonEmpty =
        emit.bitAnd(nonEmpty, emit.compare(inclusive ? ICmpPredicate::sle
                                                     : ICmpPredicate::slt,
                                           low, high));
    // The difference fits the type when it is read as unsigned.
    Value span = emit.sub(emit.sub(high, low), inclusive ? zero : one);
    Value last = emit.udiv(span, distance);
    dimensions.push_back({lower, step,
                          emit.zextOrTrunc(last, emit.getIntegerType(std::max(
                                                     32U, getWidth(last))))});
  }

  Value span = dimensions.front().last;
  if (dimensions.size() > 1) {
    unsigned width = 64;
    for (const Dimension &dimension : dimensions)
      width = std::max(width, getWidth(dimension.last));
    Type type = emit.getIntegerType(width);
    Value one = emit.constant(type, 1), count = one;
    for (const Dimension &dimension : dimensions)
      count = emit.mul(count,
                       emit.add(emit.zextOrTrunc(dimension.last, type), one));
    span = emit.sub(count, one);
  }
  all = {emit.like(span, 0), span};
}

bool IterationSpace::countsUpFromNatural() const {
  const Dimension &only = dimensions.front();
  return dimensions.size() == 1 && getConstant(only.lower) >= 0 &&
         getConstant(only.step) > 0;
}

/// The digits of `logical`, outermost first, in the radices of the dimensions.
Values IterationSpace::split(Emitter &emit, Value logical) const {
  Values digits(dimensions.size());
  for (size_t index = dimensions.size() - 1; index > 0; --index) {
    Value last = dimensions[index].last;
    // Any radix above `logical` gives the same digit, so it may saturate.
    if (getWidth(last) >= getWidth(logical))
      last = emit.umin(
          last, emit.zextOrTrunc(emit.like(logical, -2), last.getType()));
    Value radix = emit.add(emit.zextOrTrunc(last, logical.getType()),
                           emit.like(logical, 1));
    digits[index] = emit.zextOrTrunc(emit.urem(logical, radix), last.getType());
    logical = emit.udiv(logical, radix);
  }
  digits[0] = emit.zextOrTrunc(logical, dimensions[0].last.getType());
  return digits;
}

// A single loop carries its induction value, and a collapsed nest its digits.
// Neither divides per iteration.

Values IterationSpace::getPosition(Emitter &emit, Value logical) const {
  if (dimensions.size() > 1)
    return split(emit, logical);
  const Dimension &only = dimensions.front();
  Value steps = emit.zextOrTrunc(logical, only.step.getType());
  return {emit.add(only.lower, emit.mul(steps, only.step))};
}

Values IterationSpace::getDistance(Emitter &emit, Value stride,
                                   Value isNeeded) const {
  if (dimensions.size() == 1) {
    Value step = dimensions.front().step;
    return {emit.mul(emit.zextOrTrunc(stride, step.getType()), step)};
  }
  // A grid that covers the nest never advances, and need not divide.
  return emit.ifElse(
      isNeeded, [&] { return split(emit, stride); },
      [&] {
        return llvm::map_to_vector<4>(dimensions, [&](Dimension dimension) {
          return emit.like(dimension.last, 0);
        });
      });
}

/// Whether `stride * step` is known to fit the signed type of `step`.
static bool isDistanceExact(Value stride, Value step) {
  std::optional<int64_t> known = getConstant(step);
  int64_t distance = 0;
  return known &&
         !llvm::MulOverflow<int64_t>(
             *known, getConstant(stride).value_or(kMaxGridThreads), distance) &&
         llvm::isIntN(getWidth(step), distance);
}

Values IterationSpace::advance(Emitter &emit, ValueRange position,
                               ValueRange distance, Value stride) const {
  if (dimensions.size() == 1)
    return {
        emit.make<LLVM::AddOp>(position[0], distance[0],
                               isDistanceExact(stride, dimensions.front().step)
                                   ? IntegerOverflowFlags::nsw
                                   : IntegerOverflowFlags::none)};

  Values next(position);
  Value carry = emit.boolean(false);
  for (size_t index = dimensions.size(); index-- > 0;) {
    Value digit = position[index];
    Value more =
        emit.add(distance[index], emit.zextOrTrunc(carry, digit.getType()));
    next[index] = emit.add(digit, more);
    if (index == 0)
      break;
    Value last = dimensions[index].last;
    carry = emit.ult(emit.sub(last, digit), more);
    Value radix = emit.add(last, emit.like(last, 1));
    next[index] = emit.select(carry, emit.sub(next[index], radix), next[index]);
  }
  return next;
}

Values IterationSpace::getInductionValues(Emitter &emit,
                                          ValueRange position) const {
  if (dimensions.size() == 1)
    return position;
  Values values;
  for (auto [dimension, digit] : llvm::zip(dimensions, position)) {
    Value steps = emit.zextOrTrunc(digit, dimension.step.getType());
    bool isExact =
        getConstant(dimension.lower) >= 0 && getConstant(dimension.step) > 0;
    values.push_back(emit.make<LLVM::AddOp>(
        dimension.lower, emit.mul(steps, dimension.step),
        isExact ? IntegerOverflowFlags::nsw : IntegerOverflowFlags::none));
  }
  return values;
}

void IterationSpace::forEach(Emitter &emit, IterationRange range, Value offset,
                             Value stride, Value lead,
                             function_ref<void(const Iteration &)> body) const {
  Type type = range.span.getType();
  StridedLoop loop(emit, range.span, offset, stride, countsUpFromNatural());
  emit.ifThen(loop.runsOnce(), [&] {
    Value base = emit.add(range.first, emit.zextOrTrunc(lead, type));
    if (isCoarsened)
      return loop.run({}, [&](Value index, ValueRange) {
        Value logical = emit.add(base, index);
        Values digits = emit.ifElse(
            emit.isZero(emit.lshr(logical, emit.like(logical, 31))),
            [&] {
              return split(emit, emit.zextOrTrunc(logical, emit.getI32Type()));
            },
            [&] { return split(emit, logical); });
        body({logical, emit.sub(range.span, index),
              getInductionValues(emit, digits)});
        return Values();
      });
    // Staying in 32 bits keeps the divisions of a collapsed nest short.
    Value start = emit.add(offset, lead);
    if (getConstant(range.first) != 0)
      start = emit.add(range.first, emit.zextOrTrunc(start, type));
    Values distance = getDistance(emit, stride, loop.runsTwice());
    loop.run(getPosition(emit, start), [&](Value index, ValueRange position) {
      body({emit.add(base, index), emit.sub(range.span, index),
            getInductionValues(emit, position)});
      return advance(emit, position, distance, stride);
    });
  });
}

bool IterationSpace::canMark(IterationRange range) const {
  if (range.span != all.span || range.first != all.first)
    return false;
  if (dimensions.size() == 1)
    return getWidth(all.span) == 32 || getWidth(all.span) == 64;
  return llvm::isUInt<31>(getConstant(all.span).value_or(-1));
}

static char getConstraint(Value value) {
  if (isa<FloatType>(value.getType()))
    return getWidth(value) == 32 ? 'f' : 'd';
  return getWidth(value) == 32 ? 'r' : 'l';
}

Value mlir::omp_simt::emitMarker(Emitter &emit, StringRef name,
                                 ValueRange operands, const char *instruction) {
  unsigned width = getWidth(operands.front());
  std::string constraints = {'=', getConstraint(operands.front())};
  for (Value operand : operands)
    constraints += {',', getConstraint(operand)};
  return emit
      .make<LLVM::InlineAsmOp>(
          operands.front().getType(), operands,
          (llvm::formatv(instruction, width) + " " + name).str(), constraints,
          /*has_side_effects=*/false, /*is_align_stack=*/false,
          LLVM::TailCallKind::None, nullptr, nullptr)
      .getRes();
}

void IterationSpace::forEachMarked(
    Emitter &emit, Value offset, Value stride, ::omp_simt::Workers workers,
    function_ref<void(const Iteration &)> body) const {
  Value span = dimensions.size() == 1
                   ? all.span
                   : emit.zextOrTrunc(all.span, emit.getI32Type());
  // This wraps for a loop over its whole type, which then gets no tiles.
  Value count = emit.add(span, emit.like(span, 1));
  Value wideStride = emit.zextOrTrunc(stride, span.getType());
  auto visit = [&](Value counter, ValueRange) {
    Value logical = emitMarker(
        emit, ::omp_simt::kIterationMarker,
        {counter, wideStride, count, emit.i32(static_cast<int>(workers))});
    const Dimension &only = dimensions.front();
    Values values =
        dimensions.size() == 1 && only.step.getType() == span.getType()
            ? Values{emitMarker(emit, ::omp_simt::kVariableMarker,
                                {logical, only.lower, only.step},
                                "mad.lo.s{0} $0, $1, $3, $2;")}
            : getInductionValues(emit, getPosition(emit, logical));
    logical = emit.zextOrTrunc(logical, all.span.getType());
    body({logical, emit.sub(all.span, logical), values});
    return Values();
  };
  StridedLoop loop(emit, span, offset, stride,
                   dimensions.size() > 1 || countsUpFromNatural());
  emit.ifThen(loop.runsOnce(), [&] { loop.run({}, visit); });
}
