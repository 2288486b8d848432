// Floating-point arithmetic. An approximate instruction gives the correctly
// rounded value, which is within every error bound of the ISA, and a multiply
// is never fused with an add.

#include "Instructions/FloatFormat.h"
#include "Instructions/Lanewise.h"

#include <cfenv>
#include <cmath>

namespace omp_simt::sim {

/// Flags in `Instruction::mode`.
enum FloatFlag : uint8_t { Relu = 1, KeepsNaN = 2, XorSign = 4, Absolute = 8 };

static void runRounded(Step &step, const Instruction &inst) {
  constexpr std::array kModes = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD,
                                 FE_UPWARD};
  std::fesetround(kModes[static_cast<size_t>(inst.rounding)]);
  inst.inner(step, inst);
  std::fesetround(FE_TONEAREST);
}

static float canonical(float value) {
  return std::isnan(value) ? fromBits<float>(INT32_MAX) : value;
}

/// Double precision keeps the payload of a NaN.
static double canonical(double value) { return value; }

/// Handles every type and modifier. `Operation` takes the instruction and the
/// sources as `Value`s, which have room for the result's single rounding.
template <typename Operation, typename Value, typename... Bits>
static uint64_t evaluate(const Instruction &inst, Bits... sources) {
  Type type = elementOf(inst.type);
  uint64_t result = 0;
  for (unsigned shift = 0; shift <= (isPair(inst.type) ? 16 : 0); shift += 16) {
    double value =
        Operation{}(inst, static_cast<Value>(decodeFloat(sources >> shift, type,
                                                         inst.flushToZero))...);
    if (inst.saturate)
      value = saturated(value);
    if ((inst.mode & Relu) != 0 && value <= 0)
      value = 0;
    result |= encodeFloat(value, type, Rounding::Nearest, inst.flushToZero)
              << shift;
  }
  return result;
}

template <typename T, size_t> using Repeat = T;

template <typename Operation, size_t... Each>
static Handler handlerFor(const Instruction &inst,
                          std::index_sequence<Each...>) {
  bool isPlain = !inst.flushToZero && !inst.saturate;
  if (inst.type == Type::F64 && isPlain)
    return lanewise([](const Instruction &self, Repeat<double, Each>... a) {
      return static_cast<double>(Operation{}(self, a...));
    });
  if (inst.type == Type::F32 && isPlain)
    return lanewise([](const Instruction &self, Repeat<float, Each>... a) {
      return canonical(static_cast<float>(Operation{}(self, a...)));
    });
  return lanewise([](const Instruction &self, Repeat<uint64_t, Each>... a) {
    return self.type == Type::F32 ? evaluate<Operation, float>(self, a...)
                                  : evaluate<Operation, double>(self, a...);
  });
}

template <unsigned Arity, typename Operation>
static void define(Decoder &d, Operation) {
  Instruction &inst = d.inst;
  if (inst.type != Type::F64)
    inst.flushToZero = d.take("ftz");
  d.uniformOperands(Arity);
  inst.run = handlerFor<Operation>(inst, std::make_index_sequence<Arity>());
  if (inst.rounding == Rounding::Nearest)
    return;
  if (!kFloats.has(inst.type))
    d.fail("half precision rounds only to nearest");
  inst.inner = std::exchange(inst.run, runRounded);
}

static void takeArithmeticModifiers(Decoder &d, bool needsRounding) {
  if (!d.takeRounding() && needsRounding)
    d.fail("a rounding mode is missing");
  d.inst.saturate = d.inst.type != Type::F64 && d.take("sat");
}

/// The sum is rounded to odd, so that rounding it again to a half is right.
static double fusedForHalves(double a, double b, double c) {
  double product = a * b;
  double sum = product + c;
  double fromC = sum - product;
  double error = (product - (sum - fromC)) + (c - fromC);
  if (!std::isfinite(sum) || error == 0 || toBits(sum) % 2 != 0)
    return sum;
  return std::nextafter(sum, error * INFINITY);
}

#ifdef __x86_64__
/// Without the instruction, which x86-64 does not promise, each lane is a call.
template <typename T>
[[gnu::target("fma"), gnu::flatten]] static void
runFusedNatively(Step &step, const Instruction &inst) {
  auto fused = [](T a, T b, T c) { return canonical(std::fma(a, b, c)); };
  detail::apply<T, T, T>(step, inst, fused, std::make_index_sequence<3>());
}
#endif

static void preferNativeFusion([[maybe_unused]] Instruction &inst) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma") && !inst.inner && !inst.flushToZero &&
      !inst.saturate)
    inst.run = inst.type == Type::F32 ? runFusedNatively<float>
                                      : runFusedNatively<double>;
#endif
}

static void decodeFusedMultiplyAdd(Decoder &d) {
  takeArithmeticModifiers(d, /*needsRounding=*/true);
  if (kFloats.has(d.inst.type)) {
    define<3>(d,
              [](auto &, auto a, auto b, auto c) { return std::fma(a, b, c); });
    return preferNativeFusion(d.inst);
  }
  d.inst.mode = d.take("relu") ? Relu : 0;
  define<3>(d, [](auto &, double a, double b, double c) {
    return fusedForHalves(a, b, c);
  });
}

template <bool IsMax, typename T>
static T extremum(const Instruction &inst, T a, T b) {
  bool negative = std::signbit(a) != std::signbit(b);
  if ((inst.mode & Absolute) != 0) {
    a = std::abs(a);
    b = std::abs(b);
  }
  T result = a;
  if (std::isnan(a) || std::isnan(b))
    result = std::isnan(a) == ((inst.mode & KeepsNaN) != 0) ? a : b;
  else if (a == b ? std::signbit(a) == IsMax : (a < b) == IsMax)
    result = b;
  return (inst.mode & XorSign) != 0 && negative ? -result : result;
}

template <bool IsMax> static void decodeExtremum(Decoder &d) {
  if (d.inst.type != Type::F64)
    d.inst.mode = (d.take("NaN") ? KeepsNaN : 0) |
                  (d.take("xorsign") ? XorSign : 0) |
                  (d.take("abs") ? Absolute : 0);
  if (d.inst.type == Type::F32 && d.statement.operands.size() == 4)
    return define<3>(d, [](auto &inst, auto a, auto b, auto c) {
      return extremum<IsMax>(inst, extremum<IsMax>(inst, a, b), c);
    });
  define<2>(d, [](auto &inst, auto a, auto b) {
    return extremum<IsMax>(inst, a, b);
  });
}

static void decodeDivide(Decoder &d) {
  bool isSingle = d.inst.type == Type::F32;
  if (isSingle && d.take("approx"))
    // It multiplies by a reciprocal, which is flushed when it is subnormal.
    return define<2>(d, [](auto &, auto a, auto b) {
      return std::abs(b) > 0x1p126 ? a * (0 / b) : a / b;
    });
  if (!(isSingle && d.take("full")) && !d.takeRounding())
    d.fail("a rounding mode is missing");
  define<2>(d, [](auto &, auto a, auto b) { return a / b; });
}

/// The `.approx.ftz.f64` forms read and write only the upper word.
template <bool TakesRoot> static void defineCoarseReciprocal(Decoder &d) {
  d.uniformOperands(1);
  d.inst.run = lanewise([](uint64_t bits) {
    double a = decodeFloat(bits & ~lowBits(32), Type::F64, /*flush=*/true);
    double result = 1 / (TakesRoot ? std::sqrt(a) : a);
    if (std::isnan(result))
      return uint64_t{INT32_MAX} << 32;
    return encodeFloat(result, Type::F64, Rounding::Nearest, /*flush=*/true) &
           ~lowBits(32);
  });
}

static void takeRoundingOrApproximate(Decoder &d) {
  if (!(d.inst.type == Type::F32 && d.take("approx")) && !d.takeRounding())
    d.fail("needs .approx or a rounding mode");
}

template <double (*Function)(double)>
static void decodeApproximate(Decoder &d) {
  d.requireOneOf({"approx"});
  define<1>(d, [](auto &, double a) { return Function(a); });
}

static void decodeClassTest(Decoder &d) {
  d.inst.mode = d.requireOneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  d.operands(Type::Pred, {d.inst.type});
  d.inst.run = lanewise([](const Instruction &inst, uint64_t bits) {
    int kind = inst.type == Type::F32 ? std::fpclassify(fromBits<float>(bits))
                                      : std::fpclassify(fromBits<double>(bits));
    // The ISA counts zeros as normal.
    unsigned classes = (kind != FP_INFINITE && kind != FP_NAN) << 0 |
                       (kind == FP_INFINITE) << 1 | (kind != FP_NAN) << 2 |
                       (kind == FP_NAN) << 3 |
                       (kind == FP_NORMAL || kind == FP_ZERO) << 4 |
                       (kind == FP_SUBNORMAL) << 5;
    return (classes >> inst.mode & 1) != 0;
  });
}

static void addFunctionOpcodes(OpcodeTable &table) {
  table.add("rcp", kFloats, [](Decoder &d) {
    if (d.inst.type == Type::F64 && d.take("ftz") && d.take("approx"))
      return defineCoarseReciprocal<false>(d);
    takeRoundingOrApproximate(d);
    define<1>(d, [](auto &, auto a) { return 1 / a; });
  });
  table.add("sqrt", kFloats, [](Decoder &d) {
    takeRoundingOrApproximate(d);
    define<1>(d, [](auto &, auto a) { return std::sqrt(a); });
  });
  table.add("rsqrt", kFloats, [](Decoder &d) {
    d.requireOneOf({"approx"});
    if (d.inst.type == Type::F64 && d.take("ftz"))
      return defineCoarseReciprocal<true>(d);
    define<1>(d, [](auto &, double a) { return 1 / std::sqrt(a); });
  });
  table.add("sin", Type::F32, decodeApproximate<std::sin>);
  table.add("cos", Type::F32, decodeApproximate<std::cos>);
  table.add("lg2", Type::F32, decodeApproximate<std::log2>);
  table.add("ex2", kHalves | Type::F32, decodeApproximate<std::exp2>);
  table.add("tanh", kHalves | Type::F32, decodeApproximate<std::tanh>);
}

void addFloatOpcodes(OpcodeTable &table) {
  constexpr TypeSet kAll = kFloats | kHalves;
  table.add("add", kAll, [](Decoder &d) {
    takeArithmeticModifiers(d, /*needsRounding=*/false);
    define<2>(d, [](auto &, auto a, auto b) { return a + b; });
  });
  table.add("sub", kAll, [](Decoder &d) {
    takeArithmeticModifiers(d, /*needsRounding=*/false);
    define<2>(d, [](auto &, auto a, auto b) { return a - b; });
  });
  table.add("mul", kAll, [](Decoder &d) {
    takeArithmeticModifiers(d, /*needsRounding=*/false);
    define<2>(d, [](auto &, auto a, auto b) { return a * b; });
  });
  table.add("fma", kAll, decodeFusedMultiplyAdd);
  table.add("mad", kFloats, decodeFusedMultiplyAdd);
  table.add("div", kFloats, decodeDivide);
  table.add("min", kAll, decodeExtremum<false>);
  table.add("max", kAll, decodeExtremum<true>);
  table.add("abs", kAll, [](Decoder &d) {
    define<1>(d, [](auto &, auto a) { return std::abs(a); });
  });
  table.add("neg", kAll, [](Decoder &d) {
    define<1>(d, [](auto &, auto a) { return -a; });
  });
  table.add("copysign", kFloats, [](Decoder &d) {
    d.uniformOperands(2);
    d.inst.taint = Taint::Bitwise;
    d.inst.run = lanewise([](const Instruction &inst, uint64_t a, uint64_t b) {
      uint64_t magnitude = lowBits(widthOf(inst) - 1);
      return (a & ~magnitude) | (b & magnitude);
    });
  });
  table.add("testp", kFloats, decodeClassTest);
  addFunctionOpcodes(table);
}

} // namespace omp_simt::sim
