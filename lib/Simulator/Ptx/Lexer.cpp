// Splits PTX text into tokens.

#include "Ptx/Lexer.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

#include <bit>
#include <charconv>

namespace omp_simt::sim {

static bool isNameCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$';
}

static bool parseDigits(Text digits, int base, uint64_t &value) {
  const char *end = digits.data() + digits.size();
  auto [stop, error] = std::from_chars(digits.begin(), end, value, base);
  return error == std::errc() && stop == end;
}

/// Returns false inside a comment that never ends.
bool Lexer::skipBlanksAndComments() {
  while (position < text.size()) {
    char c = peek();
    if (absl::ascii_isspace(c)) {
      line += c == '\n';
      ++position;
    } else if (c == '/' && peek(1) == '/') {
      position = std::min(text.find('\n', position), text.size());
    } else if (c == '/' && peek(1) == '*') {
      size_t end = text.find("*/", position + 2);
      if (end == Text::npos)
        return false;
      for (; position < end + 2; ++position)
        line += peek() == '\n';
    } else {
      break;
    }
  }
  return true;
}

void Lexer::skipNameCharacters() {
  while (isNameCharacter(peek()))
    ++position;
}

Token Lexer::number() {
  size_t start = position;
  char prefix = peek() == '0' ? absl::ascii_tolower(peek(1)) : '\0';
  bool hasPrefix = prefix != '\0' && absl::StrContains("xbfd", prefix);
  skipNameCharacters();
  if (!hasPrefix && peek() == '.') {
    ++position;
    skipNameCharacters();
  }
  if (!hasPrefix && absl::ascii_tolower(text[position - 1]) == 'e' &&
      (peek() == '+' || peek() == '-')) {
    ++position;
    skipNameCharacters();
  }

  Token token = tokenFrom(Token::Integer, start);
  Text digits = token.text.substr(hasPrefix ? 2 : 0);
  bool valid = false;
  if (prefix == 'f' || prefix == 'd') {
    token.kind = prefix == 'f' ? Token::Float32 : Token::Float64;
    valid = digits.size() == (prefix == 'f' ? 8 : 16) &&
            parseDigits(digits, 16, token.bits);
  } else if (!hasPrefix && digits.find_first_of(".eE") != Text::npos) {
    double value = 0;
    valid = absl::SimpleAtod(digits, &value);
    token.kind = Token::Float64;
    token.bits = std::bit_cast<uint64_t>(value);
  } else {
    absl::ConsumeSuffix(&digits, "U");
    int plainBase = token.text[0] == '0' ? 8 : 10;
    int base = hasPrefix ? (prefix == 'x' ? 16 : 2) : plainBase;
    valid = parseDigits(digits, base, token.bits);
  }
  if (!valid)
    token.kind = Token::Invalid;
  return token;
}

Token Lexer::string() {
  size_t start = ++position;
  while (position < text.size() && peek() != '"' && peek() != '\n')
    position += peek() == '\\' && peek(1) != '\0' ? 2 : 1;
  if (peek() != '"')
    return tokenFrom(Token::Invalid, start - 1);
  Token token = tokenFrom(Token::String, start);
  ++position;
  return token;
}

Token Lexer::next() {
  if (!skipBlanksAndComments())
    return {Token::Invalid, line, "/*"};
  size_t start = position;
  if (position == text.size())
    return tokenFrom(Token::End, start);
  char c = peek();
  if (absl::ascii_isdigit(c))
    return number();
  if (c == '"')
    return string();
  ++position;
  if (isNameCharacter(c) || (c == '%' && isNameCharacter(peek()))) {
    skipNameCharacters();
    return tokenFrom(Token::Name, start);
  }
  if (c == '.' && isNameCharacter(peek())) {
    skipNameCharacters();
    while (peek() == ':' && peek(1) == ':') {
      position += 2;
      skipNameCharacters();
    }
    return tokenFrom(Token::Dotted, start + 1);
  }
  if ((c == '<' || c == '>') && peek() == c)
    ++position;
  bool known = absl::StrContains("{}[]()<>,;:@!|+-*/%&^~=", c);
  return tokenFrom(known ? Token::Punctuation : Token::Invalid, start);
}

} // namespace omp_simt::sim
