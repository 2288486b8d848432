// Encodes and decodes the floating-point formats, in any rounding mode.

#include "Instructions/FloatFormat.h"

#include <cmath>

namespace omp_simt::sim {
namespace {

struct Format {
  unsigned exponentBits;
  unsigned fractionBits;
  /// Unused bits below the fraction.
  unsigned padding = 0;

  int minExponent() const { return 2 - (1 << (exponentBits - 1)); }
  uint64_t infinity() const { return lowBits(exponentBits) << fractionBits; }
  uint64_t sign() const { return uint64_t{1} << (exponentBits + fractionBits); }
};

} // namespace

static Format formatOf(Type type) {
  switch (type) {
  case Type::F16:
    return {5, 10};
  case Type::BF16:
    return {8, 7};
  case Type::TF32:
    return {8, 10, 13};
  case Type::F32:
    return {8, 23};
  default:
    return {11, 52};
  }
}

static uint64_t flushed(uint64_t bits, Format format) {
  return (bits & format.infinity()) == 0 ? bits & format.sign() : bits;
}

double decodeFloat(uint64_t bits, Type type, bool flush) {
  Format format = formatOf(type);
  if (flush)
    bits = flushed(bits, format);
  if (type == Type::F64)
    return std::bit_cast<double>(bits);
  if (type != Type::F16)
    return std::bit_cast<float>(
        static_cast<uint32_t>(type == Type::BF16 ? bits << 16 : bits));
  uint64_t magnitude = bits & (format.sign() - 1);
  double value = magnitude == format.infinity() ? INFINITY : NAN;
  // In a double's low exponents the fields line up, subnormals included.
  if (magnitude < format.infinity())
    value = std::bit_cast<double>(magnitude << 42) * 0x1p1008;
  return (bits & format.sign()) != 0 ? -value : value;
}

uint64_t encodeFloat(bool negative, uint64_t significand, int exponent,
                     Type type, Rounding rounding) {
  Format format = formatOf(type);
  uint64_t sign = negative ? format.sign() : 0;
  if (significand == 0)
    return sign << format.padding;
  int top = std::max<int>(exponent + std::bit_width(significand) - 1,
                          format.minExponent());
  int dropped = top - static_cast<int>(format.fractionBits) - exponent;
  // The kept bits, above 64 bits that are the fraction of the last one.
  __uint128_t scaled =
      dropped > 64 ? 1 : __uint128_t{significand} << (64 - dropped);
  auto kept = static_cast<uint64_t>(scaled >> 64);
  auto rest = static_cast<uint64_t>(scaled);

  constexpr uint64_t kHalf = uint64_t{1} << 63;
  bool isNearest =
      rounding == Rounding::Nearest || rounding == Rounding::NearestAway;
  bool isOutward = rounding == (negative ? Rounding::Down : Rounding::Up);
  bool tieRoundsUp = rounding == Rounding::NearestAway || kept % 2 != 0;
  kept += isNearest ? rest > kHalf || (rest == kHalf && tieRoundsUp)
                    : isOutward && rest != 0;

  // The leading bit of `kept` adds the one that the exponent field lacks.
  uint64_t bits = (static_cast<uint64_t>(top - format.minExponent())
                   << format.fractionBits) +
                  kept;
  if (bits >= format.infinity())
    bits = format.infinity() - (isNearest || isOutward ? 0 : 1);
  return (sign | bits) << format.padding;
}

uint64_t encodeFloat(double value, Type type, Rounding rounding, bool flush) {
  Format format = formatOf(type);
  auto bits = std::bit_cast<uint64_t>(value);
  if (type == Type::F64)
    return flush ? flushed(bits, format) : bits;
  if (std::isnan(value))
    return (format.sign() - 1) << format.padding;
  if (std::isinf(value))
    return ((value < 0 ? format.sign() : 0) | format.infinity())
           << format.padding;
  if (type == Type::F32 && rounding == Rounding::Nearest) {
    bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  } else {
    int field = static_cast<int>((bits >> 52) & lowBits(11));
    uint64_t significand = (bits & lowBits(52)) | uint64_t{field != 0} << 52;
    bits = encodeFloat(std::signbit(value), significand,
                       std::max(field, 1) - 1075, type, rounding);
  }
  return flush ? flushed(bits, format) : bits;
}

} // namespace omp_simt::sim
