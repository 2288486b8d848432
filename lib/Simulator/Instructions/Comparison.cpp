// Comparisons and selections.

#include "Instructions/FloatFormat.h"
#include "Instructions/Lanewise.h"

namespace omp_simt::sim {

/// `Instruction::mode` is the set of relations for which a comparison holds.
enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
enum Combination : uint8_t { And, Or, Xor };

constexpr TypeSet kSelectable = kBits | kIntegers | kFloats;

template <typename T> static bool holds(unsigned relations, T a, T b) {
  unsigned relation =
      (a < b ? Less : 0) | (a == b ? Equal : 0) | (a > b ? Greater : 0);
  return ((relation != 0 ? relation : Unordered) & relations) != 0;
}

/// Compares the elements that start at bit `shift`.
static bool compare(const Instruction &inst, uint64_t a, uint64_t b,
                    unsigned shift) {
  Type type = elementOf(inst.sourceType);
  if ((kBits | kIntegers).has(type))
    return holds(inst.mode, exactValue(a, type), exactValue(b, type));
  return holds(inst.mode, decodeFloat(a >> shift, type, inst.flushToZero),
               decodeFloat(b >> shift, type, inst.flushToZero));
}

static bool combine(const Instruction &inst, bool a, bool b) {
  if (inst.secondMode == Xor)
    return a != b;
  return inst.secondMode == And ? a && b : a || b;
}

/// Takes the relation and the three sources. Without a combination, the third
/// is a `true` to AND with, and the result is false.
static bool decodeCondition(Decoder &d) {
  Instruction &inst = d.inst;
  Type type = inst.sourceType;
  // In the order of their sets of relations.
  std::optional<unsigned> index =
      d.takeOneOf({"lt", "eq", "le", "gt", "ne", "ge"});
  if (index) {
    inst.mode = *index + 1;
  } else if ((kBits | kIntegers).has(type)) {
    inst.mode = std::array<uint8_t, 4>{
        Less, Less | Equal, Greater,
        Greater | Equal}[d.requireOneOf({"lo", "ls", "hi", "hs"})];
    if (isSigned(type))
      d.fail("this comparison needs an unsigned type");
  } else {
    inst.mode = 7 + d.requireOneOf({"num", "nan", "ltu", "equ", "leu", "gtu",
                                    "neu", "geu"});
  }
  if (kBits.has(type) && inst.mode != Equal && inst.mode != (Less | Greater))
    d.fail("bit types have no order");
  inst.flushToZero = (kHalves | Type::F32).has(type) && d.take("ftz");
  d.source(type);
  d.source(type);
  std::optional<unsigned> combination = d.takeOneOf({"and", "or", "xor"});
  inst.secondMode = combination.value_or(And);
  if (combination)
    d.source(Type::Pred);
  else
    inst.sources.push_back(d.constant(1));
  return combination.has_value();
}

static void runSetPredicates(Step &step, const Instruction &inst) {
  LaneMask others = step.where(inst.sources[2]);
  for (unsigned lane : Lanes{step.lanes}) {
    uint64_t a = step.read(inst.sources[0])[lane];
    uint64_t b = step.read(inst.sources[1])[lane];
    bool first = compare(inst, a, b, 0);
    bool second = isPair(inst.type) ? compare(inst, a, b, 16) : !first;
    bool other = hasLane(others, lane);
    step.write(inst.results[0])[lane] = combine(inst, first, other);
    step.write(inst.results[1])[lane] = combine(inst, second, other);
  }
}

template <typename T> static Handler plainComparison(unsigned relations) {
  if constexpr (std::is_integral_v<T>) {
    switch (relations) {
    case Less:
      return lanewise([](T a, T b) { return a < b; });
    case Equal:
      return lanewise([](T a, T b) { return a == b; });
    case Less | Equal:
      return lanewise([](T a, T b) { return a <= b; });
    case Greater:
      return lanewise([](T a, T b) { return a > b; });
    case Less | Greater:
      return lanewise([](T a, T b) { return a != b; });
    default:
      return lanewise([](T a, T b) { return a >= b; });
    }
  } else {
    return lanewise([](const Instruction &inst, T a, T b) {
      return holds(inst.mode, a, b);
    });
  }
}

static void decodeSetPredicate(Decoder &d) {
  Instruction &inst = d.inst;
  inst.sourceType = inst.type;
  d.resultAndPredicate(Type::Pred);
  if (decodeCondition(d) || inst.results[1].row != SinkRow ||
      inst.flushToZero || kHalves.has(inst.type)) {
    inst.run = runSetPredicates;
    return;
  }
  inst.results.pop_back();
  inst.sources.pop_back();
  if (inst.type == Type::F32)
    inst.run = plainComparison<float>(inst.mode);
  else if (inst.type == Type::F64)
    inst.run = plainComparison<double>(inst.mode);
  else
    inst.run = forInteger(
        inst.type, [&]<typename T> { return plainComparison<T>(inst.mode); });
}

static void decodeSet(Decoder &d) {
  d.inst.sourceType = d.takeType(kSelectable | kHalves);
  d.result(d.inst.type);
  decodeCondition(d);
  d.inst.run =
      lanewise([](const Instruction &inst, uint64_t a, uint64_t b, bool other) {
        bool inPairs = isPair(inst.sourceType);
        uint64_t truth = kIntegers.has(inst.type)
                             ? lowBits(inPairs ? 16 : 32)
                             : encodeFloat(1.0, elementOf(inst.type));
        uint64_t result = 0;
        for (unsigned shift = 0; shift <= (inPairs ? 16 : 0); shift += 16)
          if (combine(inst, compare(inst, a, b, shift), other))
            result |= truth << shift;
        return result;
      });
}

static void decodeSelectBySign(Decoder &d) {
  Instruction &inst = d.inst;
  inst.sourceType = d.takeType({Type::S32, Type::F32});
  inst.flushToZero = inst.sourceType == Type::F32 && d.take("ftz");
  inst.mode = Greater | Equal;
  inst.taint = Taint::Bitwise;
  d.operands(inst.type, {inst.type, inst.type, inst.sourceType});
  inst.run =
      lanewise([](const Instruction &self, uint64_t a, uint64_t b, uint64_t c) {
        return compare(self, c, 0, 0) ? a : b;
      });
}

void addComparisonOpcodes(OpcodeTable &table) {
  table.add("setp", kSelectable | kHalves, decodeSetPredicate);
  table.add("set",
            kHalves |
                TypeSet(Type::U16, Type::S16, Type::U32, Type::S32, Type::F32),
            decodeSet);
  table.add("selp", kSelectable, [](Decoder &d) {
    d.operands(d.inst.type, {d.inst.type, d.inst.type, Type::Pred});
    d.inst.taint = Taint::Bitwise;
    d.inst.run =
        lanewise([](uint64_t a, uint64_t b, bool p) { return p ? a : b; });
  });
  table.add("slct", kSelectable, decodeSelectBySign);
}

} // namespace omp_simt::sim
