// `cvt`, between all integer and floating-point types.

#include "Instructions/FloatFormat.h"
#include "Instructions/Lanewise.h"

#include <cmath>

namespace omp_simt::sim {

/// Flags in `Instruction::mode`.
enum ConversionFlag : uint8_t { ToWhole = 1, Relu = 2, StaysFinite = 4 };

constexpr TypeSet kAnyInteger = kIntegers | TypeSet(Type::U8, Type::S8);
constexpr TypeSet kScalarFloats = kFloats | TypeSet(Type::F16, Type::BF16);

static double floatSource(const Instruction &inst, uint64_t bits) {
  double value = decodeFloat(bits, inst.sourceType,
                             inst.flushToZero && inst.sourceType == Type::F32);
  if ((inst.mode & ToWhole) == 0)
    return value;
  switch (inst.rounding) {
  case Rounding::Zero:
    return std::trunc(value);
  case Rounding::Down:
    return std::floor(value);
  case Rounding::Up:
    return std::ceil(value);
  default:
    return std::rint(value);
  }
}

static uint64_t floatToInteger(const Instruction &inst, uint64_t bits) {
  double value = floatSource(inst, bits);
  if (std::isnan(value)) {
    bool isWide = inst.sourceType == Type::F64 || sizeOf(inst.type) == 8;
    return isWide ? extend(uint64_t{1} << (widthOf(inst) - 1), inst.type) : 0;
  }
  if (std::abs(value) < 0x1p63)
    return clampTo(inst.type, static_cast<int64_t>(value));
  return clampTo(inst.type,
                 static_cast<__int128_t>(std::clamp(value, -0x1p64, 0x1p64)));
}

static uint64_t floatToFloat(const Instruction &inst, uint64_t bits) {
  Type type = elementOf(inst.type);
  double value = floatSource(inst, bits);
  if (inst.saturate)
    value = saturated(value);
  if ((inst.mode & Relu) != 0 && value <= 0)
    value = 0;
  uint64_t result = encodeFloat(value, type, inst.rounding,
                                inst.flushToZero && type == Type::F32);
  if ((inst.mode & StaysFinite) != 0 && std::isinf(decodeFloat(result, type)))
    return encodeFloat(std::copysign(0x1p1000, value), type, Rounding::Zero);
  return result;
}

static uint64_t integerToFloat(const Instruction &inst, uint64_t bits) {
  __int128_t value = exactValue(bits, inst.sourceType);
  if (inst.saturate)
    value = saturated(value);
  return encodeFloat(value < 0, value < 0 ? -value : value, 0, inst.type,
                     inst.rounding);
}

static Handler integerSourceHandler(const Instruction &inst) {
  bool isPlain = !inst.saturate && inst.rounding == Rounding::Nearest &&
                 sizeOf(inst.sourceType) > 1;
  if (isPlain && inst.type == Type::F64)
    return forInteger(inst.sourceType, []<typename T> {
      return lanewise([](T a) { return static_cast<double>(a); });
    });
  if (isPlain && inst.type == Type::F32)
    return forInteger(inst.sourceType, []<typename T> {
      return lanewise([](T a) { return static_cast<float>(a); });
    });
  if (!kAnyInteger.has(inst.type))
    return lanewise([](const Instruction &self, uint64_t a) {
      return integerToFloat(self, a);
    });
  if (isPlain && inst.results[0].bits == widthOf(inst))
    return forInteger(inst.sourceType, []<typename T> {
      return lanewise([](T a) { return a; });
    });
  return lanewise([](const Instruction &self, uint64_t a) {
    return self.saturate ? clampTo(self.type, exactValue(a, self.sourceType))
                         : extend(extend(a, self.sourceType), self.type);
  });
}

static void takeConversionRounding(Decoder &d) {
  Instruction &inst = d.inst;
  bool fromInteger = kAnyInteger.has(inst.sourceType);
  bool toInteger = kAnyInteger.has(inst.type);
  if (fromInteger && toInteger)
    return;
  if (toInteger || inst.type == inst.sourceType) {
    std::optional<unsigned> mode = d.takeOneOf({"rni", "rzi", "rmi", "rpi"});
    if (!mode && toInteger)
      d.fail("a rounding mode such as .rzi is missing");
    inst.rounding = static_cast<Rounding>(mode.value_or(0));
    inst.mode |= mode ? ToWhole : 0;
  } else if (inst.type == Type::TF32 && d.take("rna")) {
    inst.rounding = Rounding::NearestAway;
  } else if (!d.takeRounding() &&
             (fromInteger ||
              sizeOf(elementOf(inst.type)) < sizeOf(inst.sourceType))) {
    d.fail("a rounding mode such as .rn is missing");
  }
}

static void decodeConvert(Decoder &d) {
  Instruction &inst = d.inst;
  if (d.take("pack"))
    return d.unsupported("this conversion is not simulated");
  bool onlyFromSingle = isPair(inst.type) || inst.type == Type::TF32;
  inst.sourceType =
      d.takeType(onlyFromSingle ? Type::F32 : kAnyInteger | kScalarFloats);
  takeConversionRounding(d);
  inst.flushToZero = d.take("ftz");
  inst.saturate = d.take("sat");
  d.result(inst.type, Decoder::Fit::Wider);
  d.source(inst.sourceType, Decoder::Fit::Wider);

  if (kAnyInteger.has(inst.sourceType)) {
    if (kAnyInteger.has(inst.type) && !inst.saturate)
      inst.taint = Taint::Bitwise;
    inst.run = integerSourceHandler(inst);
    return;
  }
  if (kAnyInteger.has(inst.type)) {
    inst.run = lanewise([](const Instruction &self, uint64_t a) {
      return floatToInteger(self, a);
    });
    return;
  }
  inst.mode |=
      (d.take("relu") ? Relu : 0) | (d.take("satfinite") ? StaysFinite : 0);
  if (isPair(inst.type)) {
    d.source(Type::F32);
    inst.run = lanewise([](const Instruction &self, uint64_t a, uint64_t b) {
      return floatToFloat(self, a) << 16 | floatToFloat(self, b);
    });
    return;
  }
  inst.run = lanewise([](const Instruction &self, uint64_t a) {
    return floatToFloat(self, a);
  });
}

void addConversionOpcodes(OpcodeTable &table) {
  table.add("cvt", kAnyInteger | kFloats | kHalves | Type::TF32, decodeConvert);
}

} // namespace omp_simt::sim
