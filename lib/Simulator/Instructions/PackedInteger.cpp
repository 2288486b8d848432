// Integer arithmetic on the bytes and halves of a word: the video instructions,
// dot products and the `x2` types.

#include "Instructions/Lanewise.h"

namespace omp_simt::sim {

constexpr TypeSet kWords{Type::U32, Type::S32};

enum VideoOperation : uint8_t { Add, Subtract, Distance, Min, Max, Average };
/// Flags in `secondMode`, above the secondary operation.
enum VideoFlag : uint8_t { HasSecond = 16, SignedA = 32, SignedB = 64 };

static int64_t element(uint32_t word, unsigned index, unsigned bits,
                       bool isSigned) {
  uint64_t top = uint64_t{word} >> (index * bits) << (64 - bits);
  return isSigned ? static_cast<int64_t>(top) >> (64 - bits)
                  : static_cast<int64_t>(top >> (64 - bits));
}

static int64_t combine(unsigned operation, int64_t a, int64_t b) {
  switch (operation) {
  case Add:
    return a + b;
  case Subtract:
    return a - b;
  case Distance:
    return std::abs(a - b);
  case Min:
    return std::min(a, b);
  case Max:
    return std::max(a, b);
  default:
    return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
  }
}

template <unsigned Count>
static uint64_t video(const Instruction &inst, uint32_t a, uint32_t b,
                      uint32_t c) {
  constexpr unsigned kBitsEach = 32 / Count;
  bool hasSecond = (inst.secondMode & HasSecond) != 0;
  bool isSignedResult = isSigned(inst.type);
  auto most = static_cast<int64_t>(lowBits(kBitsEach - isSignedResult));
  int64_t result = hasSecond ? element(c, 0, 32, isSignedResult) : 0;
  for (unsigned i = 0; i < Count; ++i) {
    int64_t value = combine(
        inst.mode, element(a, i, kBitsEach, (inst.secondMode & SignedA) != 0),
        element(b, i, kBitsEach, (inst.secondMode & SignedB) != 0));
    if (inst.saturate)
      value = std::clamp(value, isSignedResult ? -most - 1 : 0, most);
    if (hasSecond)
      result = combine(inst.secondMode % HasSecond, value, result);
    else
      result |= (value & lowBits(kBitsEach)) << (i * kBitsEach);
  }
  return result;
}

template <VideoOperation Operation, unsigned Count>
static void decodeVideo(Decoder &d) {
  Instruction &inst = d.inst;
  inst.mode = Operation;
  inst.secondMode = isSigned(d.takeType(kWords)) ? SignedA : 0;
  inst.secondMode |= isSigned(d.takeType(kWords)) ? SignedB : 0;
  inst.saturate = d.take("sat");
  std::optional<unsigned> second = d.takeOneOf({"add", "min", "max"});
  if (second)
    inst.secondMode |=
        HasSecond | std::array<uint8_t, 3>{Add, Min, Max}[*second];
  for (const syntax::Term &term : d.statement.operands)
    if (!term.component.empty())
      d.unsupported("selectors of bytes and halves are not simulated");
  d.uniformOperands(second || Count > 1 ? 3 : 2);
  inst.sources.resize(3, d.constant(0));
  inst.run = lanewise([](const Instruction &self, uint32_t a, uint32_t b,
                         uint32_t c) { return video<Count>(self, a, b, c); });
}

template <VideoOperation Operation> static void decodePair(Decoder &d) {
  d.uniformOperands(2);
  d.inst.saturate =
      Operation != Add && d.inst.type == Type::S16x2 && d.take("relu");
  d.inst.run = lanewise([](const Instruction &inst, uint32_t a, uint32_t b) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 2; ++i) {
      int64_t value = combine(Operation, element(a, i, 16, isSigned(inst.type)),
                              element(b, i, 16, isSigned(inst.type)));
      if (!inst.saturate || value > 0)
        result |= (value & lowBits(16)) << (i * 16);
    }
    return result;
  });
}

template <unsigned Count> static void decodeDotProduct(Decoder &d) {
  d.inst.sourceType = d.takeType(kWords);
  d.inst.mode = Count == 2 ? d.requireOneOf({"lo", "hi"}) * 2 : 0;
  d.uniformOperands(3);
  d.inst.run =
      lanewise([](const Instruction &inst, uint32_t a, uint32_t b, uint32_t c) {
        for (unsigned i = 0; i < Count; ++i)
          c += element(a, i, 32 / Count, isSigned(inst.type)) *
               element(b, inst.mode + i, 8, isSigned(inst.sourceType));
        return c;
      });
}

void addPackedIntegerOpcodes(OpcodeTable &table) {
  constexpr TypeSet kPairs{Type::U16x2, Type::S16x2};
  table.add("add", kPairs, decodePair<Add>);
  table.add("min", kPairs, decodePair<Min>);
  table.add("max", kPairs, decodePair<Max>);
  table.add("dp2a", kWords, decodeDotProduct<2>);
  table.add("dp4a", kWords, decodeDotProduct<4>);
  table.add("vadd", kWords, decodeVideo<Add, 1>);
  table.add("vadd2", kWords, decodeVideo<Add, 2>);
  table.add("vadd4", kWords, decodeVideo<Add, 4>);
  table.add("vsub", kWords, decodeVideo<Subtract, 1>);
  table.add("vsub2", kWords, decodeVideo<Subtract, 2>);
  table.add("vsub4", kWords, decodeVideo<Subtract, 4>);
  table.add("vabsdiff", kWords, decodeVideo<Distance, 1>);
  table.add("vabsdiff2", kWords, decodeVideo<Distance, 2>);
  table.add("vabsdiff4", kWords, decodeVideo<Distance, 4>);
  table.add("vmin", kWords, decodeVideo<Min, 1>);
  table.add("vmin2", kWords, decodeVideo<Min, 2>);
  table.add("vmin4", kWords, decodeVideo<Min, 4>);
  table.add("vmax", kWords, decodeVideo<Max, 1>);
  table.add("vmax2", kWords, decodeVideo<Max, 2>);
  table.add("vmax4", kWords, decodeVideo<Max, 4>);
  table.add("vavrg2", kWords, decodeVideo<Average, 2>);
  table.add("vavrg4", kWords, decodeVideo<Average, 4>);
}

} // namespace omp_simt::sim
