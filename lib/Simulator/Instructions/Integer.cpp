// Integer arithmetic. Whatever only wraps is done in 64 bits for every type,
// because the bits above a register's size have no meaning.

#include "Instructions/Lanewise.h"

namespace omp_simt::sim {

constexpr TypeSet kWords{Type::U32, Type::S32};

enum ProductPart : uint8_t { Low, High, Wide };
enum CarryOperation : uint8_t { Add, Subtract, MultiplyLow, MultiplyHigh };

static uint64_t highProduct(Type type, uint64_t a, uint64_t b) {
  auto product = static_cast<__uint128_t>(exactValue(a, type)) *
                 static_cast<__uint128_t>(exactValue(b, type));
  return product >> (8 * sizeOf(type));
}

/// The sources are the operands, then the carry; the second result is the
/// carry.
static void runWithCarry(Step &step, const Instruction &inst) {
  uint64_t mask = lowBits(widthOf(inst));
  for (unsigned lane : Lanes{step.lanes}) {
    uint64_t a = step.read(inst.sources[0])[lane];
    uint64_t b = step.read(inst.sources[1])[lane];
    uint64_t carry = step.read(inst.sources.back())[lane] & 1;
    if (inst.mode >= MultiplyLow) {
      a = inst.mode == MultiplyLow ? a * b : highProduct(inst.type, a, b);
      b = step.read(inst.sources[2])[lane];
    }
    // The flag is clear after a borrow, which nvcc's division reads with
    // `addc`.
    __uint128_t total = __uint128_t{a & mask} +
                        ((inst.mode == Subtract ? ~b : b) & mask) + carry;
    step.write(inst.results[0])[lane] = total;
    step.write(inst.results[1])[lane] = (total >> widthOf(inst)) & 1;
  }
}

static void decodeCarry(Decoder &d, unsigned operation, bool in, bool out) {
  if (sizeOf(d.inst.type) < 4)
    d.fail("a carry needs a type of 32 or 64 bits");
  d.uniformOperands(operation >= MultiplyLow ? 3 : 2);
  d.inst.sources.push_back(in ? d.builder.carry()
                              : d.constant(operation == Subtract));
  d.inst.results.push_back(out ? d.builder.carry() : Operand{SinkRow});
  d.inst.mode = operation;
  d.inst.run = runWithCarry;
}

template <CarryOperation Operation> static void decodeAddOrSub(Decoder &d) {
  if (d.take("cc"))
    return decodeCarry(d, Operation, /*in=*/false, /*out=*/true);
  d.uniformOperands(2);
  if (d.inst.type == Type::S32 && d.take("sat")) {
    d.inst.run = lanewise([](int32_t a, int32_t b) {
      return clampTo(Type::S32,
                     Operation == Add ? int64_t{a} + b : int64_t{a} - b);
    });
    return;
  }
  d.inst.taint = Taint::Upward;
  d.inst.run = lanewise(
      [](uint64_t a, uint64_t b) { return Operation == Add ? a + b : a - b; });
}

static Type productType(Decoder &d, unsigned part) {
  if (part != Wide)
    return d.inst.type;
  if (sizeOf(d.inst.type) == 8)
    d.fail(".wide needs a type of 16 or 32 bits");
  return sizeOf(d.inst.type) == 2 ? Type::B32 : Type::B64;
}

template <bool Adds> static void decodeMultiply(Decoder &d) {
  Instruction &inst = d.inst;
  unsigned part = d.requireOneOf({"lo", "hi", "wide"});
  if (Adds && part != Wide && d.take("cc"))
    return decodeCarry(d, MultiplyLow + part, /*in=*/false, /*out=*/true);
  Type resultType = productType(d, part);
  d.operands(resultType, {inst.type, inst.type});
  if (Adds)
    d.source(resultType);
  else
    inst.sources.push_back(d.constant(0));

  if (part == Low) {
    inst.taint = Taint::Upward;
    inst.run =
        lanewise([](uint64_t a, uint64_t b, uint64_t c) { return a * b + c; });
  } else if (part == Wide) {
    inst.taint = Taint::Upward;
    inst.run = forInteger(inst.type, []<typename T> {
      return lanewise(
          [](T a, T b, uint64_t c) { return toBits(a) * toBits(b) + c; });
    });
  } else {
    inst.saturate = Adds && inst.type == Type::S32 && d.take("sat");
    inst.run = lanewise([](const Instruction &self, uint64_t a, uint64_t b,
                           uint64_t c) {
      uint64_t high = highProduct(self.type, a, b);
      if (!self.saturate)
        return high + c;
      return clampTo(Type::S32,
                     exactValue(high, Type::S32) + exactValue(c, Type::S32));
    });
  }
}

template <bool Adds> static void decodeMultiply24(Decoder &d) {
  d.inst.mode = d.requireOneOf({"lo", "hi"});
  d.inst.saturate =
      Adds && d.inst.mode == High && d.inst.type == Type::S32 && d.take("sat");
  d.uniformOperands(Adds ? 3 : 2);
  if (!Adds)
    d.inst.sources.push_back(d.constant(0));
  d.inst.run =
      lanewise([](const Instruction &inst, uint32_t a, uint32_t b, int32_t c) {
        auto narrow = [&](uint32_t value) -> int64_t {
          return static_cast<int64_t>(extend(value << 8, inst.type)) >> 8;
        };
        int64_t product = narrow(a) * narrow(b);
        int64_t total = (inst.mode == High ? product >> 16 : product) + c;
        return inst.saturate ? clampTo(Type::S32, total) : toBits(total);
      });
}

/// The ISA leaves division by zero open; this gives all ones.
template <bool IsRemainder> static void decodeDivide(Decoder &d) {
  d.uniformOperands(2);
  d.inst.run = forInteger(d.inst.type, []<typename T> {
    return lanewise([](T a, T b) -> uint64_t {
      if (b == 0)
        return ~uint64_t{0};
      if (std::is_signed_v<T> && b == static_cast<T>(-1))
        return IsRemainder ? 0 : -toBits(a);
      return IsRemainder ? a % b : a / b;
    });
  });
}

template <bool IsMax> static void decodeExtremum(Decoder &d) {
  d.uniformOperands(2);
  if (d.inst.type == Type::S32 && d.take("relu")) {
    d.inst.run = lanewise([](int32_t a, int32_t b) {
      return std::max(IsMax ? std::max(a, b) : std::min(a, b), 0);
    });
    return;
  }
  d.inst.run = forInteger(d.inst.type, []<typename T> {
    return lanewise([](T a, T b) { return (IsMax ? a > b : a < b) ? a : b; });
  });
}

void addIntegerOpcodes(OpcodeTable &table) {
  table.add("add", kIntegers, decodeAddOrSub<Add>);
  table.add("sub", kIntegers, decodeAddOrSub<Subtract>);
  table.add("addc", kIntegers,
            [](Decoder &d) { decodeCarry(d, Add, true, d.take("cc")); });
  table.add("subc", kIntegers,
            [](Decoder &d) { decodeCarry(d, Subtract, true, d.take("cc")); });
  table.add("madc", kIntegers, [](Decoder &d) {
    unsigned part = d.requireOneOf({"lo", "hi"});
    decodeCarry(d, MultiplyLow + part, true, d.take("cc"));
  });
  table.add("mul", kIntegers, decodeMultiply<false>);
  table.add("mad", kIntegers, decodeMultiply<true>);
  table.add("mul24", kWords, decodeMultiply24<false>);
  table.add("mad24", kWords, decodeMultiply24<true>);
  table.add("div", kIntegers, decodeDivide<false>);
  table.add("rem", kIntegers, decodeDivide<true>);
  table.add("min", kIntegers, decodeExtremum<false>);
  table.add("max", kIntegers, decodeExtremum<true>);
  table.add("neg", kSigned, [](Decoder &d) {
    d.uniformOperands(1);
    d.inst.taint = Taint::Upward;
    d.inst.run = lanewise([](uint64_t a) { return -a; });
  });
  table.add("abs", kSigned, [](Decoder &d) {
    d.uniformOperands(1);
    d.inst.run = lanewise([](const Instruction &inst, uint64_t a) {
      return static_cast<int64_t>(extend(a, inst.type)) < 0 ? -a : a;
    });
  });
  table.add("sad", kIntegers, [](Decoder &d) {
    d.uniformOperands(3);
    d.inst.run = lanewise(
        [](const Instruction &inst, uint64_t a, uint64_t b, uint64_t c) {
          bool less = exactValue(a, inst.type) < exactValue(b, inst.type);
          return c + (less ? b - a : a - b);
        });
  });
}

} // namespace omp_simt::sim
