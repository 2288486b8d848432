// Makes an instruction's handler from a function of one lane's values.

#ifndef OMP_SIMT_SIMULATOR_INSTRUCTIONS_LANEWISE_H
#define OMP_SIMT_SIMULATOR_INSTRUCTIONS_LANEWISE_H

#include "Instructions/Opcodes.h"
#include "Machine/Launch.h"
#include "Program/Decoder.h"

#include <type_traits>
#include <utility>

namespace omp_simt::sim {

template <typename T> T fromBits(uint64_t bits) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(bits);
  else
    return static_cast<T>(bits);
}

template <typename T> uint64_t toBits(T value) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<uint64_t>(value);
  else
    return static_cast<uint64_t>(value);
}

/// The low bits that make up a `type`, extended as its sign says.
inline uint64_t extend(uint64_t bits, Type type) {
  unsigned unused = 64 - 8 * sizeOf(type);
  return isSigned(type) ? static_cast<int64_t>(bits << unused) >> unused
                        : bits << unused >> unused;
}

inline __int128_t exactValue(uint64_t bits, Type type) {
  bits = extend(bits, type);
  return isSigned(type) ? __int128_t{static_cast<int64_t>(bits)} : bits;
}

inline uint64_t clampTo(Type type, __int128_t value) {
  __int128_t most = lowBits(8 * sizeOf(type) - isSigned(type));
  return std::clamp<__int128_t>(value, isSigned(type) ? -most - 1 : 0, most);
}

namespace detail {

template <typename T> struct Input {
  Input(const Step &step, Operand operand)
      : row(step.read(operand).data()), negated(operand.negated) {}

  T operator[](unsigned lane) const {
    if constexpr (std::is_same_v<T, bool>)
      return ((row[lane] & 1) != 0) != negated;
    else
      return fromBits<T>(row[lane]);
  }

  const uint64_t *row;
  bool negated;
};

template <typename Function, typename... Inputs>
[[gnu::always_inline]] inline void forLanes(const Step &step, uint64_t *result,
                                            Function function,
                                            Inputs... inputs) {
  if (step.lanes != kAllLanes) {
    for (unsigned lane : Lanes{step.lanes})
      result[lane] = toBits(function(inputs[lane]...));
    return;
  }
  // A row that no input can alias lets the loop be vectorized.
  Row values;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    values[lane] = toBits(function(inputs[lane]...));
  std::ranges::copy(values, result);
}

template <typename... Values, typename Function, size_t... Indices>
void apply(const Step &step, const Instruction &inst, Function function,
           std::index_sequence<Indices...>) {
  [[maybe_unused]] const Operand *sources = inst.sources.data();
  forLanes(step, step.write(inst.results[0]).data(), function,
           Input<Values>(step, sources[Indices])...);
}

template <typename F, typename R, typename... Values>
Handler handlerOf(R (F::*)(Values...) const) {
  return [](Step &step, const Instruction &inst) {
    apply<Values...>(step, inst, F{}, std::index_sequence_for<Values...>());
  };
}

template <typename F, typename R, typename... Values>
Handler handlerOf(R (F::*)(const Instruction &, Values...) const) {
  return [](Step &step, const Instruction &inst) {
    apply<Values...>(
        step, inst, [&](Values... values) { return F{}(inst, values...); },
        std::index_sequence_for<Values...>());
  };
}

} // namespace detail

/// `F` is a lambda without captures. It takes the sources in order, after the
/// instruction itself if it wants that, and returns the result.
template <typename F> Handler lanewise(F) {
  return detail::handlerOf(&F::operator());
}

/// Calls `make<T>()` with the C++ type for an integer or bit type of at least
/// 16 bits.
template <typename Make> Handler forInteger(Type type, Make make) {
  if (sizeOf(type) == 2)
    return isSigned(type) ? make.template operator()<int16_t>()
                          : make.template operator()<uint16_t>();
  if (sizeOf(type) == 4)
    return isSigned(type) ? make.template operator()<int32_t>()
                          : make.template operator()<uint32_t>();
  return isSigned(type) ? make.template operator()<int64_t>()
                        : make.template operator()<uint64_t>();
}

inline unsigned widthOf(const Instruction &inst) {
  return 8 * sizeOf(inst.type);
}

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_INSTRUCTIONS_LANEWISE_H
