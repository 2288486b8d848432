// Bounds the distance between two accesses, over all pairs of iterations.

#include "DependenceTest.h"

#include "omp-simt/Dialect/SimtAttributes.h"

#include <numeric>

using namespace mlir;
using namespace mlir::omp_simt;

using Answer = DependenceTest::Answer;
using Factors = Polynomial::Factors;

/// A longer test would cost more than the barriers that it saves.
static constexpr size_t kMaxConditions = 64;

/// Larger numbers could overflow in the tests.
static std::optional<int64_t> asSmall(const Polynomial &polynomial) {
  std::optional<int64_t> constant = polynomial.asConstant();
  return constant && llvm::isInt<48>(*constant) ? constant : std::nullopt;
}

/// The least or the greatest number of `range`, if it is a constant.
static std::optional<int64_t> getBound(const Distances &range, bool isUpper) {
  Polynomial bound = range.start;
  for (const auto &[step, last] : range.terms) {
    std::optional<int64_t> known = asSmall(step), count = last.asConstant();
    int64_t product = 0;
    if (!known || (count && llvm::MulOverflow(*known, *count, product)) ||
        !llvm::isInt<56>(product))
      return std::nullopt;
    if ((*known > 0) == isUpper)
      bound += step * last;
  }
  return asSmall(bound);
}

/// `dividend` / `divisor` if that is a polynomial, for a divisor of one term.
static std::optional<Polynomial> divide(const Polynomial &dividend,
                                        const Polynomial &divisor) {
  if (divisor.size() != 1 || !llvm::isInt<48>(divisor.begin()->second))
    return std::nullopt;
  auto [symbols, number] = *divisor.begin();
  Polynomial quotient;
  for (const auto &[factors, coefficient] : dividend) {
    Factors rest;
    std::set_difference(factors.begin(), factors.end(), symbols.begin(),
                        symbols.end(), std::back_inserter(rest));
    if (rest.size() + symbols.size() != factors.size() ||
        !llvm::isInt<48>(coefficient) || coefficient % number != 0)
      return std::nullopt;
    quotient += Polynomial(rest, coefficient / number);
  }
  return quotient;
}

/// Drops the moduli that are multiples of others, and their multiples from the
/// start of the range.
static void simplify(DistanceCheck &check) {
  int64_t common = 0;
  std::vector<Polynomial> moduli;
  for (const Polynomial &modulus : check.moduli) {
    auto divides = [&](auto &other) { return divide(modulus, other); };
    if (std::optional<int64_t> known = asSmall(modulus)) {
      common = std::gcd(common, *known);
    } else if (llvm::none_of(moduli, divides)) {
      llvm::erase_if(moduli,
                     [&](auto &other) { return divide(other, modulus); });
      moduli.push_back(modulus);
    }
  }
  if (common) {
    llvm::erase_if(moduli, [&](auto &other) { return divide(other, common); });
    moduli.emplace_back(common);
  }
  Polynomial start;
  for (const auto &[factors, coefficient] : check.distances.start) {
    Polynomial term(factors, coefficient);
    if (factors.empty() && common)
      start += coefficient - (common * llvm::divideFloorSigned(
                                           coefficient + (common / 2), common));
    else if (llvm::none_of(moduli, [&](auto &m) { return divide(term, m); }))
      start += term;
  }
  check.distances.start = start;
  check.moduli = moduli;
}

/// The outcome of `check`, if constants decide it.
static std::optional<bool> decide(const DistanceCheck &check) {
  std::optional<int64_t> low = getBound(check.distances, /*isUpper=*/false),
                         high = getBound(check.distances, /*isUpper=*/true);
  if (check.moduli.empty()) {
    if ((low && *low >= check.firstBytes) ||
        (high && *high <= -check.secondBytes))
      return true;
    // At a fixed distance, only a very short loop would pass.
    if (low || high)
      if ((low && high) || check.distances.terms.size() == 1)
        return false;
    return std::nullopt;
  }
  std::optional<int64_t> modulus = asSmall(check.moduli.front());
  if (!low || !high || !modulus || check.moduli.size() != 1)
    return std::nullopt;
  int64_t base = llvm::divideFloorSigned(*low, *modulus) * *modulus;
  return *low - base >= check.firstBytes &&
         *high - base <= *modulus - check.secondBytes;
}

Access Access::of(Operation *op, const Effect &effect, Subscripts &subscripts) {
  Access access{.op = op,
                .memory = subscripts.aliases.getMemory(effect),
                .writes = effect.writes};
  if (effect.address && effect.bytes) {
    access.address = subscripts.evaluate(effect.address) + effect.offset;
    access.bytes = *effect.bytes;
  } else if (effect.length) {
    access.address = subscripts.evaluate(effect.address) +
                     Polynomial::symbol(subscripts.addCounter(
                         subscripts.evaluate(effect.length) - 1));
    access.bytes = 1;
  }
  return access;
}

DependenceTest::DependenceTest(ForOp loop, Subscripts &subscripts,
                               size_t firstLevel)
    : invariants(subscripts), loop(loop), subscripts(subscripts),
      firstLevel(firstLevel), counters(subscripts.getCounters(loop)) {
  loop.walk([&](Block *block) { subscripts.getCounterOfBody(block); });
}

DependenceTest::Linear DependenceTest::split(const Polynomial &address) const {
  Linear linear;
  for (const auto &[factors, coefficient] : address) {
    Factors varying, fixed;
    for (unsigned symbol : factors)
      (subscripts[symbol].isInvariant ? fixed : varying).push_back(symbol);
    (varying.empty() ? linear.start : linear.steps[varying]) +=
        Polynomial(fixed, coefficient);
  }
  return linear;
}

/// Whether it is a multiple of the distance between the elements of an array.
bool DependenceTest::isStride(const Polynomial &polynomial) const {
  if (polynomial.size() != 1 || polynomial.begin()->first.size() != 1)
    return false;
  const Symbol &symbol = subscripts[polynomial.begin()->first.front()];
  auto facts = MemoryFacts::of(symbol.source.object.getFacts());
  return facts && facts->array && symbol.source.object.depth == 0 &&
         llvm::is_contained(facts->array->strides, symbol.source.offset);
}

bool DependenceTest::canCheck(const DistanceCheck &check) {
  auto canTry = [&](const Polynomial &p) { return invariants.canTry(p); };
  return canTry(check.distances.start) && llvm::all_of(check.moduli, canTry) &&
         llvm::all_of(check.distances.terms, [&](const Distances::Term &term) {
           return canTry(term.step) && canTry(term.last);
         });
}

/// For the pairs of iterations whose counters first differ at `level`. One of
/// the `checks` is then enough.
Answer DependenceTest::runAtLevel(const Access &first, const Access &second,
                                  size_t level,
                                  std::vector<DistanceCheck> &checks) {
  Linear from = split(*first.address), to = split(*second.address);
  DistanceCheck near{
      {to.start - from.start, {}}, {}, first.bytes, second.bytes};
  Polynomial stride = to.steps[{counters[level]}];
  // These terms are on a larger scale than the loop's own, or have no bounds.
  std::vector<Distances::Term> far;
  std::vector<Polynomial> unbounded;
  auto add = [&](const Polynomial &step, std::optional<Polynomial> last,
                 bool isOwn) {
    std::optional<int64_t> own = asSmall(stride), known = asSmall(step);
    bool isNear =
        isOwn || (own && known ? std::abs(*known) < std::abs(*own)
                               : divide(stride, step) && !divide(step, stride));
    if (step.isZero())
      return;
    if (!last)
      unbounded.push_back(step);
    else
      (isNear ? near.distances.terms : far).push_back({step, *last});
  };

  for (unsigned counter : ArrayRef(counters).take_front(level + 1)) {
    add(to.steps[{counter}] - from.steps[{counter}], subscripts[counter].last,
        counter == counters[level]);
    from.steps.erase({counter});
    to.steps.erase({counter});
  }
  near.distances.start += stride;
  std::optional<Polynomial> last = subscripts[counters[level]].last;
  // Rounds are ordered, and so is all that is further apart.
  if (loop.getSafelen() && counters.size() == 1)
    last =
        std::min<int64_t>(*loop.getSafelen(), TargetInfo::of(loop).warpSize) -
        1;
  if (!last || asSmall(*last).value_or(1) <= 0)
    return last ? Answer::Never : Answer::Maybe;
  add(stride, *last - 1, /*isOwn=*/true);
  for (auto [access, linear, sign] :
       {std::tuple(&first, &from, -1), std::tuple(&second, &to, 1)})
    for (const auto &[factors, step] : linear->steps)
      add(step * sign,
          factors.size() == 1 ? subscripts.getLast(factors[0], access->op)
                              : std::nullopt,
          /*isOwn=*/false);

  if (far.empty() && unbounded.empty() && near.distances.start == stride &&
      near.distances.terms.size() == 1 && isStride(stride))
    return Answer::Never;

  DistanceCheck interval = near, columns = near, lattice = near;
  llvm::append_range(interval.distances.terms, far);
  columns.moduli = unbounded;
  for (const Distances::Term &term : far)
    columns.moduli.push_back(term.step);
  lattice.moduli = columns.moduli;
  for (const Distances::Term &term : std::exchange(lattice.distances.terms, {}))
    lattice.moduli.push_back(term.step);
  simplify(columns);
  simplify(lattice);
  if (decide(lattice) == true)
    return Answer::Never;

  // Columns are of one array, and so is an interval that spans them.
  bool hasOneBase = columns.distances.start.allSymbols([&](unsigned symbol) {
    return !isa<LLVM::LLVMPointerType>(subscripts[symbol].value.getType());
  });
  std::vector<DistanceCheck> candidates;
  if (unbounded.empty())
    candidates.push_back(interval);
  if (!columns.moduli.empty() && hasOneBase && !stride.isZero())
    candidates.push_back(columns);
  for (const DistanceCheck &check : candidates) {
    std::optional<bool> outcome = decide(check);
    if (outcome == true)
      return Answer::Never;
    if (!outcome && canCheck(check))
      checks.push_back(check);
  }
  return checks.empty() ? Answer::Maybe : Answer::UnlessChecked;
}

/// The parameter that describes the array `object`, or null.
static Value getDescriptor(const MemoryObject &object) {
  std::optional<MemoryFacts> facts = MemoryFacts::of(object.getFacts());
  return object.getMemRefType() || (facts && facts->array && object.depth == 1)
             ? object.value
             : nullptr;
}

Answer DependenceTest::run(const Access &first, const Access &second) {
  // If these overlapped, the second would also come before the first in a later
  // iteration, which simd does not allow.
  if (first.isWhole && second.isWhole && first.address == second.address &&
      first.bytes == second.bytes &&
      first.op->getBlock() == second.op->getBlock())
    return Answer::Never;

  std::vector<std::vector<DistanceCheck>> needed;
  bool isKnown = first.address && second.address;
  for (size_t level = firstLevel; isKnown && level < counters.size(); ++level) {
    std::vector<DistanceCheck> checks;
    Answer answer = runAtLevel(first, second, level, checks);
    isKnown = answer != Answer::Maybe;
    if (answer == Answer::UnlessChecked)
      needed.push_back(std::move(checks));
  }
  if (isKnown && needed.empty())
    return Answer::Never;
  bool isFull = conditions.size() >= kMaxConditions;
  if (isKnown && (!isFull || llvm::all_of(needed, [&](const auto &checks) {
        return conditions.distances.contains(checks);
      }))) {
    conditions.distances.insert(needed.begin(), needed.end());
    return Answer::UnlessChecked;
  }

  Value lhs = getDescriptor(first.memory.object),
        rhs = getDescriptor(second.memory.object);
  if (!lhs || !rhs || lhs == rhs)
    return Answer::Maybe;
  if (!conditions.arrays.contains({rhs, lhs}) && !isFull)
    conditions.arrays.insert({lhs, rhs});
  return conditions.arrays.contains({lhs, rhs}) ||
                 conditions.arrays.contains({rhs, lhs})
             ? Answer::UnlessChecked
             : Answer::Maybe;
}

Answer DependenceTest::runInIteration(const Access &first,
                                      const Access &second) {
  if (!first.address || !second.address || conditions.size() >= kMaxConditions)
    return Answer::Maybe;
  Linear from = split(*first.address), to = split(*second.address);
  DistanceCheck check{
      {to.start - from.start, {}}, {}, first.bytes, second.bytes};
  for (unsigned counter : counters) {
    to.steps[{counter}] += Polynomial(-1) * from.steps[{counter}];
    from.steps.erase({counter});
  }
  for (auto [access, linear, sign] :
       {std::tuple(&first, &from, -1), std::tuple(&second, &to, 1)})
    for (const auto &[factors, step] : linear->steps) {
      if (step.isZero())
        continue;
      std::optional<Polynomial> last =
          factors.size() == 1 ? subscripts.getLast(factors[0], access->op)
                              : std::nullopt;
      if (!last)
        return Answer::Maybe;
      check.distances.terms.push_back({step * sign, *last});
    }
  if (std::optional<bool> outcome = decide(check))
    return *outcome ? Answer::Never : Answer::Maybe;
  if (!canCheck(check))
    return Answer::Maybe;
  conditions.distances.insert({check});
  return Answer::UnlessChecked;
}
