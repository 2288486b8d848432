// Splits PTX text into tokens.

#ifndef OMP_SIMT_SIMULATOR_PTX_LEXER_H
#define OMP_SIMT_SIMULATOR_PTX_LEXER_H

#include "Ptx/Types.h"

namespace omp_simt::sim {

struct Token {
  enum Kind : uint8_t {
    End,
    Invalid,
    Name,
    /// A directive or an instruction's modifier. `text` omits the dot.
    Dotted,
    Integer,
    Float32,
    Float64,
    /// `text` omits the quotes.
    String,
    Punctuation,
  };

  Kind kind = End;
  uint32_t line = 1;
  Text text;
  /// The value of an integer, or the bits of a floating-point number.
  uint64_t bits = 0;
};

class Lexer {
public:
  explicit Lexer(Text text) : text(text) {}
  Token next();

private:
  char peek(size_t ahead = 0) const {
    return position + ahead < text.size() ? text[position + ahead] : '\0';
  }
  bool skipBlanksAndComments();
  void skipNameCharacters();
  Token number();
  Token string();
  Token tokenFrom(Token::Kind kind, size_t start) const {
    return {kind, line, text.substr(start, position - start)};
  }

  Text text;
  size_t position = 0;
  uint32_t line = 1;
};

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_PTX_LEXER_H
