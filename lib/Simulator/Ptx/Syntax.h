// The syntax tree of a PTX module. Its names point into the module's text.

#ifndef OMP_SIMT_SIMULATOR_PTX_SYNTAX_H
#define OMP_SIMT_SIMULATOR_PTX_SYNTAX_H

#include "Ptx/Types.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"

#include <string>
#include <vector>

namespace omp_simt::sim {
namespace syntax {

/// An operand, or one value of an initializer.
struct Term {
  enum Kind : uint8_t {
    Integer,
    Float32,
    Float64,
    /// `name.component + bits`
    Name,
    /// `[name + bits]`, perhaps without a name.
    Address,
    /// `{elements}`
    Vector,
    /// `(elements)`
    List,
    /// `element|element`
    Pair,
  };

  Kind kind = Integer;
  bool negated = false;
  Text name;
  Text component;
  uint64_t bits = 0;
  std::vector<Term> elements;
};

struct InitialValue {
  uint64_t index = 0;
  Term::Kind kind = Term::Integer;
  /// The bits to take from the value, as in `0xFF00(generic(name))`.
  uint64_t mask = ~uint64_t{0};
  uint64_t bits = 0;
  Text name;
};

enum class Linkage : uint8_t { Internal, Visible, Weak, Extern };

struct Variable {
  Text name;
  uint32_t line = 0;
  Space space = Space::Reg;
  Linkage linkage = Linkage::Internal;
  Type type = Type::B8;
  uint32_t vectorSize = 1;
  uint32_t alignment = 1;
  /// The product of the array's dimensions; zero if it has no stated size.
  uint64_t elements = 1;
  /// `name<count>` declares `name0` and so on.
  std::optional<uint32_t> count;
  std::vector<InitialValue> initializer;

  uint64_t bytes() const { return elements * vectorSize * sizeOf(type); }
};

struct SourcePosition {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct Statement {
  uint32_t line = 0;
  uint32_t scope = 0;
  SourcePosition source;
  SourcePosition inlinedAt;
  Text guard;
  bool guardNegated = false;
  Text opcode;
  absl::InlinedVector<Text, 4> modifiers;
  std::vector<Term> operands;
};

/// What one pair of braces declares. Scope 0 is the function's body.
struct Scope {
  uint32_t parent = 0;
  std::vector<Variable> variables;
  /// The index of the statement that follows each label.
  absl::flat_hash_map<Text, uint32_t> labels;
  absl::flat_hash_map<Text, std::vector<Text>> branchTargets;
};

struct Function {
  Text name;
  uint32_t line = 0;
  Linkage linkage = Linkage::Internal;
  bool isKernel = false;
  bool hasBody = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<std::array<uint32_t, 3>> requiredBlock;
  uint64_t maxThreads = 0;
  uint32_t maxRegisters = 0;
  std::vector<Scope> scopes;
  std::vector<Statement> statements;
};

struct Alias {
  Text name;
  Text target;
  uint32_t line = 0;
};

struct Module {
  /// 87 for PTX 8.7.
  uint32_t version = 0;
  /// 90 for sm_90.
  uint32_t architecture = 0;
  absl::flat_hash_map<uint32_t, std::string> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Alias> aliases;
};

} // namespace syntax

/// Fails with `InvalidArgument` for malformed PTX, and with `Unimplemented` for
/// valid PTX that the simulator lacks. The message begins with the line.
absl::StatusOr<syntax::Module> parsePtx(Text text);

/// An error in the form that `parsePtx` gives.
absl::Status
ptxError(uint32_t line, Text message,
         absl::StatusCode code = absl::StatusCode::kInvalidArgument);

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_PTX_SYNTAX_H
