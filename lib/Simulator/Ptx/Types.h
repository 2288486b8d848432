// The fundamental types and state spaces of PTX.

#ifndef OMP_SIMT_SIMULATOR_PTX_TYPES_H
#define OMP_SIMT_SIMULATOR_PTX_TYPES_H

#include "absl/strings/string_view.h"

#include <array>
#include <cstdint>
#include <optional>

namespace omp_simt::sim {

/// Debian's Abseil has a string view of its own, which its functions require.
using Text = absl::string_view;

// clang-format off
enum class Type : uint8_t {
  Pred, B8, B16, B32, B64, B128, U8, U16, U32, U64, S8, S16, S32, S64,
  U16x2, S16x2, F16, F16x2, BF16, BF16x2, TF32, F32, F64
};

struct TypeInfo {
  const char *name;
  uint8_t bytes;
};

inline constexpr std::array<TypeInfo, 23> kTypes = {{
  {"pred", 0}, {"b8", 1}, {"b16", 2}, {"b32", 4}, {"b64", 8}, {"b128", 16},
  {"u8", 1}, {"u16", 2}, {"u32", 4}, {"u64", 8},
  {"s8", 1}, {"s16", 2}, {"s32", 4}, {"s64", 8}, {"u16x2", 4}, {"s16x2", 4},
  {"f16", 2}, {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"tf32", 4},
  {"f32", 4}, {"f64", 8}}};
// clang-format on

/// A predicate has no size.
constexpr unsigned sizeOf(Type type) {
  return kTypes[static_cast<size_t>(type)].bytes;
}
constexpr const char *nameOf(Type type) {
  return kTypes[static_cast<size_t>(type)].name;
}

inline std::optional<Type> parseType(Text name) {
  if (name.size() < 2 || (name[0] != 'p' && name.back() > '9'))
    return std::nullopt;
  for (size_t i = 0; i < kTypes.size(); ++i)
    if (name[0] == kTypes[i].name[0] && name == kTypes[i].name)
      return static_cast<Type>(i);
  return std::nullopt;
}

class TypeSet {
public:
  template <typename... Types>
  constexpr TypeSet(Types... types)
      : bits((0U | ... | (1U << static_cast<unsigned>(types)))) {}

  constexpr bool has(Type type) const {
    return (bits & TypeSet(type).bits) != 0;
  }
  constexpr bool empty() const { return bits == 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits |= bits;
    return other;
  }

private:
  uint32_t bits;
};

inline constexpr TypeSet kBits{Type::B16, Type::B32, Type::B64};
inline constexpr TypeSet kUnsigned{Type::U16, Type::U32, Type::U64};
inline constexpr TypeSet kSigned{Type::S16, Type::S32, Type::S64};
inline constexpr TypeSet kIntegers = kUnsigned | kSigned;
inline constexpr TypeSet kBytes{Type::B8, Type::U8, Type::S8};
inline constexpr TypeSet kFloats{Type::F32, Type::F64};
inline constexpr TypeSet kHalves{Type::F16, Type::F16x2, Type::BF16,
                                 Type::BF16x2};

constexpr bool isSigned(Type type) {
  return (kSigned | TypeSet(Type::S8, Type::S16x2)).has(type);
}

enum class Space : uint8_t {
  Generic,
  Reg,
  Global,
  Const,
  Shared,
  Local,
  Param
};

constexpr const char *nameOf(Space space) {
  constexpr std::array kNames = {"generic", "reg",   "global", "const",
                                 "shared",  "local", "param"};
  return kNames[static_cast<size_t>(space)];
}

constexpr uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

constexpr uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_PTX_TYPES_H
