// Recognizes the atomic updates that need no loop.

#include "AtomicBuilder.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::omp_simt;
using LLVM::AtomicBinOp;
using LLVM::ICmpPredicate;

namespace {

/// `x <predicate> bound ? ifTrue : ifFalse`, for the variable `x`.
struct Choice {
  ICmpPredicate predicate;
  Value bound, ifTrue, ifFalse;
};

} // namespace

static bool isOutside(Value value, Block &body) {
  return value.getParentBlock() != &body;
}

static ICmpPredicate swapSides(ICmpPredicate predicate) {
  using enum ICmpPredicate;
  constexpr std::pair<ICmpPredicate, ICmpPredicate> kMirrored[] = {
      {slt, sgt}, {sle, sge}, {ult, ugt}, {ule, uge}};
  for (auto [less, greater] : kMirrored)
    if (predicate == less || predicate == greater)
      return predicate == less ? greater : less;
  return predicate;
}

/// Reads `condition` as `x <predicate> bound`.
static std::optional<std::pair<ICmpPredicate, Value>>
matchComparison(Value condition, Block &body) {
  auto compare = condition.getDefiningOp<LLVM::ICmpOp>();
  Value x = body.getArgument(0);
  if (compare && compare.getLhs() == x && isOutside(compare.getRhs(), body))
    return {{compare.getPredicate(), compare.getRhs()}};
  if (compare && compare.getRhs() == x && isOutside(compare.getLhs(), body))
    return {{swapSides(compare.getPredicate()), compare.getLhs()}};
  return std::nullopt;
}

static std::optional<Choice> matchChoice(Block &body) {
  auto select = body.back().getOperand(0).getDefiningOp<LLVM::SelectOp>();
  if (!select)
    return std::nullopt;
  auto comparison = matchComparison(select.getCondition(), body);
  if (!comparison)
    return std::nullopt;
  return Choice{comparison->first, comparison->second, select.getTrueValue(),
                select.getFalseValue()};
}

/// Whether `value` is `x + step`.
static bool isStep(Value value, Value x, int64_t step) {
  Operation *op = value.getDefiningOp();
  APInt constant;
  return isa_and_present<LLVM::AddOp, LLVM::SubOp>(op) &&
         op->getOperand(0) == x &&
         matchPattern(op->getOperand(1), m_ConstantInt(&constant)) &&
         constant.trySExtValue() == (isa<LLVM::AddOp>(op) ? step : -step);
}

/// Minimum, maximum, and `x >= bound ? 0 : x + 1`.
static std::optional<ReadModifyWrite> matchSelection(Block &body) {
  using enum ICmpPredicate;
  std::optional<Choice> choice = matchChoice(body);
  if (!choice || choice->predicate == eq || choice->predicate == ne)
    return std::nullopt;
  auto [predicate, bound, ifTrue, ifFalse] = *choice;
  Value x = body.getArgument(0);
  if (predicate == uge || predicate == ult) {
    auto [wrapped, next] = predicate == uge ? std::pair(ifTrue, ifFalse)
                                            : std::pair(ifFalse, ifTrue);
    if (matchPattern(wrapped, m_Zero()) && isStep(next, x, 1))
      return {{AtomicBinOp::uinc_wrap, bound}};
  }
  if (!(ifTrue == x && ifFalse == bound) && !(ifTrue == bound && ifFalse == x))
    return std::nullopt;
  bool isMax =
      llvm::is_contained({sgt, sge, ugt, uge}, predicate) == (ifTrue == x);
  if (llvm::is_contained({slt, sle, sgt, sge}, predicate))
    return {{isMax ? AtomicBinOp::max : AtomicBinOp::min, bound}};
  return {{isMax ? AtomicBinOp::umax : AtomicBinOp::umin, bound}};
}

/// `x == 0 || x > bound ? bound : x - 1`.
static std::optional<ReadModifyWrite> matchWrappingDecrement(Block &body) {
  auto select = body.back().getOperand(0).getDefiningOp<LLVM::SelectOp>();
  if (!select || !isStep(select.getFalseValue(), body.getArgument(0), -1))
    return std::nullopt;
  auto either = select.getCondition().getDefiningOp<LLVM::OrOp>();
  if (!either)
    return std::nullopt;
  auto zero = matchComparison(either.getLhs(), body);
  auto above = matchComparison(either.getRhs(), body);
  if (above && above->first == ICmpPredicate::eq)
    std::swap(zero, above);
  if (zero && zero->first == ICmpPredicate::eq &&
      matchPattern(zero->second, m_Zero()) &&
      above == std::pair(ICmpPredicate::ugt, select.getTrueValue()))
    return {{AtomicBinOp::udec_wrap, select.getTrueValue()}};
  return std::nullopt;
}

static std::optional<AtomicBinOp> getKind(Operation *op) {
  using namespace LLVM;
  return TypeSwitch<Operation *, std::optional<AtomicBinOp>>(op)
      .Case([](AddOp) { return AtomicBinOp::add; })
      .Case([](SubOp) { return AtomicBinOp::sub; })
      .Case([](AndOp) { return AtomicBinOp::_and; })
      .Case([](OrOp) { return AtomicBinOp::_or; })
      .Case([](XOrOp) { return AtomicBinOp::_xor; })
      .Case([](SMaxOp) { return AtomicBinOp::max; })
      .Case([](SMinOp) { return AtomicBinOp::min; })
      .Case([](UMaxOp) { return AtomicBinOp::umax; })
      .Case([](UMinOp) { return AtomicBinOp::umin; })
      .Case([](FAddOp) { return AtomicBinOp::fadd; })
      .Case([](FSubOp) { return AtomicBinOp::fsub; })
      .Case([](MaxNumOp) { return AtomicBinOp::fmax; })
      .Case([](MinNumOp) { return AtomicBinOp::fmin; })
      .Case([](MaximumOp) { return AtomicBinOp::fmaximum; })
      .Case([](MinimumOp) { return AtomicBinOp::fminimum; })
      .Default(std::nullopt);
}

static bool isPlainScalarUpdate(Block &body) {
  Type type = body.getArgument(0).getType();
  return type.isIntOrFloat() && type.getIntOrFloatBitWidth() >= 8 &&
         type.getIntOrFloatBitWidth() <= 64 &&
         llvm::all_of(body.without_terminator(),
                      [](Operation &op) { return isMemoryEffectFree(&op); });
}

std::optional<ReadModifyWrite>
mlir::omp_simt::matchReadModifyWrite(Block &body) {
  Value x = body.getArgument(0);
  Operation *op = body.back().getOperand(0).getDefiningOp();
  if (!op || !isPlainScalarUpdate(body))
    return std::nullopt;
  if (std::optional<AtomicBinOp> kind = getKind(op)) {
    if (op->getOperand(0) == x && isOutside(op->getOperand(1), body))
      return {{*kind, op->getOperand(1)}};
    if (op->getOperand(1) == x && isOutside(op->getOperand(0), body) &&
        !isa<LLVM::SubOp, LLVM::FSubOp>(op))
      return {{*kind, op->getOperand(0)}};
    return std::nullopt;
  }
  if (std::optional<ReadModifyWrite> selection = matchSelection(body))
    return selection;
  return matchWrappingDecrement(body);
}

std::optional<CompareAndSwap> mlir::omp_simt::matchCompareAndSwap(Block &body) {
  std::optional<Choice> choice = matchChoice(body);
  if (!choice || !isPlainScalarUpdate(body))
    return std::nullopt;
  if (choice->predicate == ICmpPredicate::ne)
    std::swap(choice->ifTrue, choice->ifFalse);
  else if (choice->predicate != ICmpPredicate::eq)
    return std::nullopt;
  if (choice->ifFalse != body.getArgument(0) ||
      !isOutside(choice->ifTrue, body))
    return std::nullopt;
  return {{choice->bound, choice->ifTrue}};
}
