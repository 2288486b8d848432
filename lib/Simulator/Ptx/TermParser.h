// The lower half of the PTX parser: tokens, constant expressions, operands and
// variable declarations.

#ifndef OMP_SIMT_SIMULATOR_PTX_TERMPARSER_H
#define OMP_SIMT_SIMULATOR_PTX_TERMPARSER_H

#include "Ptx/Lexer.h"
#include "Ptx/Syntax.h"

#include <span>

namespace omp_simt::sim {

/// After the first error every token is `End`, so all loops stop by themselves.
class TermParser {
protected:
  explicit TermParser(Text text) : lexer(text) { advance(); }

  Token advance();
  bool at(Text punctuation) const {
    return token.kind == Token::Punctuation && token.text == punctuation;
  }
  bool accept(Text punctuation);
  bool acceptDirective(Text name);
  void expect(Text punctuation);
  Token expect(Token::Kind kind, Text what);
  uint32_t smallInteger();
  void fail(Text message,
            absl::StatusCode code = absl::StatusCode::kInvalidArgument);
  void failExpecting(Text what);

  syntax::Term operand(bool allowList);
  std::optional<Space> acceptSpace();
  /// What follows the state space, up to the name.
  syntax::Variable variableType(Space space);
  /// The name, dimensions and initializer.
  syntax::Variable declarator(syntax::Variable variable);

  Token token;
  absl::Status status;

private:
  syntax::Term expression(int minPrecedence = 1, unsigned depth = 0);
  syntax::Term unary(unsigned depth);
  uint64_t integer(const syntax::Term &term);
  syntax::Term simpleOperand();
  syntax::Term sequence(syntax::Term::Kind kind, Text close);
  syntax::InitialValue initialValue();
  /// `strides` has the elements per step in each remaining dimension.
  void initializer(syntax::Variable &variable, uint64_t first,
                   std::span<const uint64_t> strides);

  Lexer lexer;
};

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_PTX_TERMPARSER_H
