// Logic, shifts and bit fields.

#include "Instructions/Lanewise.h"

#include <functional>

namespace omp_simt::sim {

constexpr TypeSet kLogical = kBits | TypeSet(Type::Pred);
constexpr TypeSet kWideBits{Type::B32, Type::B64};
constexpr TypeSet kWideIntegers{Type::U32, Type::U64, Type::S32, Type::S64};

static void setBitwise(Decoder &d, Handler handler) {
  d.inst.taint = Taint::Bitwise;
  d.inst.run = handler;
}

template <typename Operation> static void decodeLogic(Decoder &d) {
  d.uniformOperands(2);
  if (d.inst.sources[0].negated || d.inst.sources[1].negated)
    return setBitwise(d, lanewise([](bool a, bool b) {
                        return Operation{}(toBits(a), toBits(b));
                      }));
  setBitwise(
      d, lanewise([](uint64_t a, uint64_t b) { return Operation{}(a, b); }));
}

static void decodeLookUpTable(Decoder &d) {
  d.uniformOperands(4);
  setBitwise(d, lanewise([](uint32_t a, uint32_t b, uint32_t c, uint8_t table) {
               uint32_t result = 0;
               for (unsigned row : Lanes{table})
                 result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) &
                           (row & 1 ? c : ~c);
               return result;
             }));
}

static void decodeShiftRight(Decoder &d) {
  d.operands(d.inst.type, {d.inst.type, Type::U32});
  setBitwise(d, forInteger(d.inst.type, []<typename T> {
               return lanewise([](T a, uint32_t count) -> T {
                 constexpr uint32_t kLast = 8 * sizeof(T) - 1;
                 if (std::is_signed_v<T>)
                   return a >> std::min(count, kLast);
                 return count > kLast ? 0 : a >> count;
               });
             }));
}

static void decodeFunnelShift(Decoder &d) {
  d.inst.mode = d.requireOneOf({"r", "l"});
  d.inst.saturate = d.requireOneOf({"wrap", "clamp"}) != 0;
  d.uniformOperands(3);
  setBitwise(d, lanewise([](const Instruction &inst, uint32_t low,
                            uint32_t high, uint32_t count) {
               count = inst.saturate ? std::min(count, 32U) : count % 32;
               uint64_t both = uint64_t{high} << 32 | low;
               return inst.mode != 0 ? both << count >> 32 : both >> count;
             }));
}

static uint64_t extractField(const Instruction &inst, uint64_t a,
                             unsigned start, unsigned length) {
  if (length == 0)
    return 0;
  a = extend(a, inst.type);
  if (!isSigned(inst.type))
    return start >= 64 ? 0 : (a >> start) & lowBits(length);
  unsigned unused = 64 - std::min(length, 64U);
  uint64_t shifted = static_cast<int64_t>(a) >> std::min(start, 63U);
  return static_cast<int64_t>(shifted << unused) >> unused;
}

/// The nibbles that `prmt` would need for each value of a mode's selector.
constexpr std::array<std::array<uint16_t, 4>, 6> kPermutations = {{
    {0x3210, 0x4321, 0x5432, 0x6543},
    {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333},
    {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210},
    {0x1010, 0x3232, 0x1010, 0x3232},
}};

static void decodePermute(Decoder &d) {
  d.inst.mode = d.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})
                    .value_or(kPermutations.size());
  d.uniformOperands(3);
  setBitwise(d, lanewise([](const Instruction &inst, uint32_t low,
                            uint32_t high, uint32_t selector) {
               if (inst.mode < kPermutations.size())
                 selector = kPermutations[inst.mode][selector % 4];
               uint64_t both = uint64_t{high} << 32 | low;
               uint32_t result = 0;
               for (unsigned i = 0; i < 4; ++i, selector >>= 4) {
                 uint32_t byte = (both >> (selector % 8 * 8)) & 0xFF;
                 if ((selector & 8) != 0)
                   byte = byte >= 0x80 ? 0xFF : 0;
                 result |= byte << (i * 8);
               }
               return result;
             }));
}

static void decodeFindHighest(Decoder &d) {
  d.inst.mode = d.take("shiftamt");
  d.operands(Type::U32, {d.inst.type});
  d.inst.run = lanewise([](const Instruction &inst, uint64_t a) -> uint32_t {
    a = extend(a, inst.type);
    if (isSigned(inst.type) && static_cast<int64_t>(a) < 0)
      a = ~a;
    if (a == 0)
      return UINT32_MAX;
    unsigned length = std::bit_width(a);
    return inst.mode != 0 ? widthOf(inst) - length : length - 1;
  });
}

static uint32_t findNthSet(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0)
    return base < 32 && hasLane(mask, base) ? base : UINT32_MAX;
  int64_t wanted = std::abs(int64_t{offset});
  for (uint32_t bit = base; bit < 32; bit += offset > 0 ? 1 : -1)
    if (hasLane(mask, bit) && --wanted == 0)
      return bit;
  return UINT32_MAX;
}

static void addBitFieldOpcodes(OpcodeTable &table) {
  table.add("bfe", kWideIntegers, [](Decoder &d) {
    d.operands(d.inst.type, {d.inst.type, Type::U32, Type::U32});
    setBitwise(d, lanewise([](const Instruction &inst, uint64_t a,
                              uint8_t start, uint8_t length) {
                 return extractField(inst, a, start, length);
               }));
  });
  table.add("bfi", kWideBits, [](Decoder &d) {
    d.operands(d.inst.type, {d.inst.type, d.inst.type, Type::U32, Type::U32});
    setBitwise(d, lanewise([](uint64_t field, uint64_t into, uint8_t start,
                              uint8_t length) {
                 if (start >= 64)
                   return into;
                 uint64_t mask = lowBits(length) << start;
                 return (into & ~mask) | ((field << start) & mask);
               }));
  });
  table.add("bmsk", Type::B32, [](Decoder &d) {
    d.inst.saturate = d.requireOneOf({"wrap", "clamp"}) != 0;
    d.uniformOperands(2);
    d.inst.run =
        lanewise([](const Instruction &inst, uint32_t start, uint32_t length) {
          if (!inst.saturate)
            return lowBits(length % 32) << (start % 32);
          return lowBits(std::min(length, 32U)) << std::min(start, 32U);
        });
  });
  table.add("szext", {Type::U32, Type::S32}, [](Decoder &d) {
    d.inst.saturate = d.requireOneOf({"wrap", "clamp"}) != 0;
    d.uniformOperands(2);
    setBitwise(
        d, lanewise([](const Instruction &inst, uint64_t a, uint32_t length) {
          return extractField(inst, a, 0, inst.saturate ? length : length % 32);
        }));
  });
  table.add("prmt", Type::B32, decodePermute);
  table.add("brev", kWideBits, [](Decoder &d) {
    d.uniformOperands(1);
    setBitwise(d, lanewise([](const Instruction &inst, uint64_t a) {
                 return __builtin_bitreverse64(a) >> (64 - widthOf(inst));
               }));
  });
}

static void addCountingOpcodes(OpcodeTable &table) {
  table.add("popc", kWideBits, [](Decoder &d) {
    d.operands(Type::U32, {d.inst.type});
    d.inst.run = lanewise([](const Instruction &inst, uint64_t a) {
      return std::popcount(extend(a, inst.type));
    });
  });
  table.add("clz", kWideBits, [](Decoder &d) {
    d.operands(Type::U32, {d.inst.type});
    d.inst.run = lanewise([](const Instruction &inst, uint64_t a) {
      return widthOf(inst) - std::bit_width(extend(a, inst.type));
    });
  });
  table.add("bfind", kWideIntegers, decodeFindHighest);
  table.add("fns", Type::B32, [](Decoder &d) {
    d.uniformOperands(3);
    d.inst.run = lanewise([](uint32_t mask, uint32_t base, int32_t offset) {
      return findNthSet(mask, base, offset);
    });
  });
}

void addBitOpcodes(OpcodeTable &table) {
  table.add("and", kLogical, decodeLogic<std::bit_and<>>);
  table.add("or", kLogical, decodeLogic<std::bit_or<>>);
  table.add("xor", kLogical, decodeLogic<std::bit_xor<>>);
  table.add("not", kLogical, [](Decoder &d) {
    d.uniformOperands(1);
    setBitwise(d, d.inst.type == Type::Pred
                      ? lanewise([](bool a) { return !a; })
                      : lanewise([](uint64_t a) { return ~a; }));
  });
  table.add("cnot", kBits, [](Decoder &d) {
    d.uniformOperands(1);
    d.inst.run = lanewise([](const Instruction &inst, uint64_t a) {
      return extend(a, inst.type) == 0;
    });
  });
  table.add("lop3", Type::B32, decodeLookUpTable);
  table.add("shl", kBits, [](Decoder &d) {
    d.operands(d.inst.type, {d.inst.type, Type::U32});
    setBitwise(d, lanewise([](uint64_t a, uint32_t count) {
                 return count < 64 ? a << count : 0;
               }));
  });
  table.add("shr", kBits | kIntegers, decodeShiftRight);
  table.add("shf", Type::B32, decodeFunnelShift);
  addBitFieldOpcodes(table);
  addCountingOpcodes(table);
}

} // namespace omp_simt::sim
