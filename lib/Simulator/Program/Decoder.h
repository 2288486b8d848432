// Turns one statement into an instruction. An opcode's decoding function takes
// the modifiers and operands that it knows; whatever is left is an error.

#ifndef OMP_SIMT_SIMULATOR_PROGRAM_DECODER_H
#define OMP_SIMT_SIMULATOR_PROGRAM_DECODER_H

#include "Program/Symbols.h"

namespace omp_simt::sim {

class Decoder {
public:
  Decoder(FunctionBuilder &builder, const syntax::Statement &statement)
      : builder(builder), statement(statement), modifiers(statement.modifiers) {
  }

  /// Appends the instruction to the function, or records an error there.
  void decode();

  bool take(Text modifier);
  /// The position in `choices` of the modifier that is present.
  std::optional<unsigned> takeOneOf(std::initializer_list<Text> choices);
  unsigned requireOneOf(std::initializer_list<Text> choices);
  void takeAllWithPrefix(Text prefix);
  /// Takes the next type modifier.
  Type takeType(TypeSet allowed);
  /// Sets `inst.rounding` from `.rn`, `.rz`, `.rm` or `.rp`, if one is there.
  bool takeRounding();
  Space takeSpace();

  /// `ld`, `st` and `cvt` accept registers wider than their type.
  enum class Fit : uint8_t { Exact, Wider };

  bool hasOperand() const { return position < statement.operands.size(); }
  const syntax::Term &peek() const;
  const syntax::Term &next();
  void result(Type type, Fit fit = Fit::Exact);
  void source(Type type, Fit fit = Fit::Exact);
  /// `d|p`. A missing `p` becomes the sink.
  void resultAndPredicate(Type type);
  /// One result and `count` sources, all of the instruction's type.
  void uniformOperands(unsigned count);
  void operands(Type resultType, std::initializer_list<Type> sourceTypes);
  /// `count` elements: in braces, in a vector register, or one scalar.
  void results(Type type, unsigned count, Fit fit);
  void sources(Type type, unsigned count, Fit fit);
  /// Makes the first source and `inst.immediate` add up to the address of
  /// `term`, and returns the space of the variable that it names, if any.
  std::optional<Space> address(const syntax::Term &term);

  std::optional<Symbol> symbol(Text name);
  Operand value(const syntax::Term &term, Type type, Fit fit);
  Operand constant(uint64_t bits) { return builder.parent.constant(bits); }

  void fail(Text message,
            absl::StatusCode code = absl::StatusCode::kInvalidArgument);
  void unsupported(Text message) {
    fail(message, absl::StatusCode::kUnimplemented);
  }

  FunctionBuilder &builder;
  const syntax::Statement &statement;
  Instruction inst;

private:
  Operand registerOperand(const syntax::Term &term, Type type, Fit fit);
  Operand target(const syntax::Term &term, Type type, Fit fit);
  absl::InlinedVector<Operand, 4> vector(Type type, unsigned count, Fit fit,
                                         bool isResult);

  absl::InlinedVector<Text, 4> modifiers;
  size_t position = 0;
  bool failed = false;
};

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_PROGRAM_DECODER_H
