// Encodes and decodes the floating-point formats, in any rounding mode.

#ifndef OMP_SIMT_SIMULATOR_INSTRUCTIONS_FLOATFORMAT_H
#define OMP_SIMT_SIMULATOR_INSTRUCTIONS_FLOATFORMAT_H

#include "Program/Program.h"

namespace omp_simt::sim {

constexpr bool isPair(Type type) {
  return type == Type::F16x2 || type == Type::BF16x2;
}

constexpr Type elementOf(Type type) {
  if (!isPair(type))
    return type;
  return type == Type::F16x2 ? Type::F16 : Type::BF16;
}

/// Exact. With `flush`, a subnormal counts as zero.
double decodeFloat(uint64_t bits, Type type, bool flush = false);

/// A NaN becomes the format's canonical one, except in `.f64`.
uint64_t encodeFloat(double value, Type type,
                     Rounding rounding = Rounding::Nearest, bool flush = false);

/// The number `significand * 2^exponent`, rounded once.
uint64_t encodeFloat(bool negative, uint64_t significand, int exponent,
                     Type type, Rounding rounding);

/// What `.sat` does: limits to [0, 1], and makes a NaN zero.
template <typename T> T saturated(T value) {
  return value > 0 ? std::min<T>(value, 1) : 0;
}

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_INSTRUCTIONS_FLOATFORMAT_H
