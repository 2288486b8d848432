// Parses PTX's constant expressions, operands and variable declarations.

#include "Ptx/TermParser.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include <bit>

namespace omp_simt::sim {

using syntax::Term;

constexpr unsigned kMaxExpressionDepth = 64;
constexpr size_t kMaxDimensions = 16;
constexpr uint64_t kMaxElements = uint64_t{1} << 40;
constexpr uint32_t kMaxAlignment = 1U << 20;

absl::Status ptxError(uint32_t line, Text message, absl::StatusCode code) {
  return {code, absl::StrCat("PTX line ", line, ": ", message)};
}

Token TermParser::advance() {
  Token previous = token;
  if (status.ok())
    token = lexer.next();
  if (token.kind == Token::Invalid)
    fail(absl::StrCat("malformed token '",
                      absl::CHexEscape(token.text.substr(0, 40)), "'"));
  return previous;
}

void TermParser::fail(Text message, absl::StatusCode code) {
  status.Update(ptxError(token.line, message, code));
  token.kind = Token::End;
}

void TermParser::failExpecting(Text what) {
  std::string found =
      token.kind == Token::End
          ? "the end of the text"
          : absl::StrCat(token.kind == Token::Dotted ? "'." : "'",
                         absl::CHexEscape(token.text.substr(0, 80)), "'");
  fail(absl::StrCat("expected ", what, ", found ", found));
}

bool TermParser::accept(Text punctuation) {
  if (!at(punctuation))
    return false;
  advance();
  return true;
}

bool TermParser::acceptDirective(Text name) {
  if (token.kind != Token::Dotted || token.text != name)
    return false;
  advance();
  return true;
}

void TermParser::expect(Text punctuation) {
  if (!accept(punctuation))
    failExpecting(absl::StrCat("'", punctuation, "'"));
}

Token TermParser::expect(Token::Kind kind, Text what) {
  if (token.kind != kind)
    failExpecting(what);
  return advance();
}

uint32_t TermParser::smallInteger() {
  if (token.kind == Token::Integer && token.bits > UINT32_MAX)
    failExpecting("an integer of 32 bits");
  return expect(Token::Integer, "an integer").bits;
}

uint64_t TermParser::integer(const Term &term) {
  if (term.kind != Term::Integer)
    fail("expected an integer constant");
  return term.bits;
}

Term TermParser::unary(unsigned depth) {
  if (depth > kMaxExpressionDepth)
    fail("the expression is nested too deeply");
  if (accept("+"))
    return unary(depth + 1);
  if (accept("~"))
    return {.bits = ~integer(unary(depth + 1))};
  if (accept("-")) {
    Term term = unary(depth + 1);
    if (term.kind == Term::Integer)
      term.bits = -term.bits;
    else
      term.bits ^= uint64_t{1} << (term.kind == Term::Float32 ? 31 : 63);
    return term;
  }
  if (accept("(")) {
    Term term = expression(1, depth + 1);
    expect(")");
    return term;
  }
  if (token.kind == Token::Float32)
    return {.kind = Term::Float32, .bits = advance().bits};
  if (token.kind == Token::Float64)
    return {.kind = Term::Float64, .bits = advance().bits};
  return {.bits = expect(Token::Integer, "an operand").bits};
}

static int precedenceOf(const Token &token) {
  if (token.kind != Token::Punctuation)
    return 0;
  switch (token.text[0]) {
  case '|':
    return 1;
  case '^':
    return 2;
  case '&':
    return 3;
  case '<':
  case '>':
    return token.text.size() == 2 ? 4 : 0;
  case '+':
  case '-':
    return 5;
  case '*':
  case '/':
  case '%':
    return 6;
  default:
    return 0;
  }
}

static uint64_t evaluate(char op, uint64_t a, uint64_t b) {
  switch (op) {
  case '|':
    return a | b;
  case '^':
    return a ^ b;
  case '&':
    return a & b;
  case '<':
    return a << (b & 63);
  case '>':
    return static_cast<int64_t>(a) >> (b & 63);
  case '+':
    return a + b;
  case '-':
    return a - b;
  case '*':
    return a * b;
  case '%':
    return a % b;
  default:
    return b == ~uint64_t{0}
               ? -a
               : static_cast<int64_t>(a) / static_cast<int64_t>(b);
  }
}

Term TermParser::expression(int minPrecedence, unsigned depth) {
  Term left = unary(depth);
  for (int precedence = precedenceOf(token); precedence >= minPrecedence;
       precedence = precedenceOf(token)) {
    char op = advance().text[0];
    uint64_t right = integer(expression(precedence + 1, depth + 1));
    if (right == 0 && (op == '/' || op == '%'))
      fail("division by zero in a constant");
    else
      left.bits = evaluate(op, integer(left), right);
  }
  return left;
}

Term TermParser::simpleOperand() {
  bool negated = accept("!");
  if (!negated && token.kind != Token::Name)
    return expression();
  Term term{.kind = Term::Name,
            .negated = negated,
            .name = expect(Token::Name, "a predicate").text};
  if (token.kind == Token::Dotted)
    term.component = advance().text;
  if (at("+") || at("-"))
    term.bits = integer(expression());
  return term;
}

Term TermParser::sequence(Term::Kind kind, Text close) {
  Term term{.kind = kind};
  if (!at(close))
    do
      term.elements.push_back(simpleOperand());
    while (accept(","));
  expect(close);
  return term;
}

Term TermParser::operand(bool allowList) {
  if (allowList && accept("("))
    return sequence(Term::List, ")");
  if (accept("[")) {
    Term term = simpleOperand();
    if (at(","))
      fail("textures, surfaces and tensors are not simulated",
           absl::StatusCode::kUnimplemented);
    if (term.negated || (term.kind != Term::Name && term.kind != Term::Integer))
      fail("malformed address");
    expect("]");
    term.kind = Term::Address;
    return term;
  }
  Term term = accept("{") ? sequence(Term::Vector, "}") : simpleOperand();
  if (accept("|"))
    return {.kind = Term::Pair, .elements = {term, simpleOperand()}};
  return term;
}

std::optional<Space> TermParser::acceptSpace() {
  for (Space space : {Space::Reg, Space::Param, Space::Global, Space::Const,
                      Space::Shared, Space::Local})
    if (acceptDirective(nameOf(space)))
      return space;
  return std::nullopt;
}

syntax::Variable TermParser::variableType(Space space) {
  syntax::Variable variable{.space = space};
  std::optional<Type> type;
  // After `.ptr`, a space and an alignment describe what is pointed to.
  bool isPointer = false;
  while (token.kind == Token::Dotted) {
    if (acceptDirective("align")) {
      uint32_t alignment = smallInteger();
      if (!std::has_single_bit(alignment) || alignment > kMaxAlignment)
        fail("an alignment must be a power of two, up to 2^20");
      else if (!isPointer)
        variable.alignment = alignment;
    } else if (acceptDirective("v2")) {
      variable.vectorSize = 2;
    } else if (acceptDirective("v4")) {
      variable.vectorSize = 4;
    } else if (acceptDirective("ptr")) {
      isPointer = true;
    } else if (token.text == "attribute" || token.text == "texref" ||
               token.text == "surfref" || token.text == "samplerref") {
      fail(absl::StrCat("'.", token.text, "' is not simulated"),
           absl::StatusCode::kUnimplemented);
    } else if (!type && parseType(token.text)) {
      type = parseType(advance().text);
    } else if (!isPointer || !acceptSpace()) {
      break;
    }
  }
  if (!type)
    failExpecting("a type");
  variable.type = type.value_or(Type::B8);
  if (variable.type == Type::Pred && space != Space::Reg)
    fail("a predicate must be a register");
  variable.alignment =
      std::max(variable.alignment, sizeOf(variable.type) * variable.vectorSize);
  return variable;
}

syntax::InitialValue TermParser::initialValue() {
  syntax::InitialValue value;
  Term term = simpleOperand();
  bool masked = term.kind == Term::Integer && accept("(");
  if (masked) {
    value.mask = term.bits;
    if (value.mask == 0)
      fail("a mask must not be zero");
    term = simpleOperand();
  }
  // A variable's generic address is its address in global or constant memory.
  if (term.name == "generic" && accept("(")) {
    term.name = expect(Token::Name, "a variable").text;
    expect(")");
    if (at("+") || at("-"))
      term.bits = integer(expression());
  }
  if (masked)
    expect(")");
  value.kind = term.kind;
  value.bits = term.bits;
  value.name = term.name;
  return value;
}

void TermParser::initializer(syntax::Variable &variable, uint64_t first,
                             std::span<const uint64_t> strides) {
  if (strides.empty()) {
    variable.initializer.push_back(initialValue());
    variable.initializer.back().index = first;
    return;
  }
  expect("{");
  while (!at("}") && token.kind != Token::End) {
    if (first > kMaxElements)
      fail("the initializer is too large");
    initializer(variable, first, strides.subspan(1));
    first += strides.front();
    if (!accept(","))
      break;
  }
  expect("}");
}

syntax::Variable TermParser::declarator(syntax::Variable variable) {
  variable.line = token.line;
  variable.name = expect(Token::Name, "a name").text;
  if (accept("<")) {
    variable.count = smallInteger();
    expect(">");
  }
  std::vector<uint64_t> dimensions;
  while (accept("[")) {
    dimensions.push_back(at("]") ? 0 : integer(expression()));
    expect("]");
  }
  if (variable.vectorSize > 1)
    dimensions.push_back(variable.vectorSize);
  std::vector<uint64_t> strides(dimensions.size());
  uint64_t scalars = 1;
  for (size_t i = dimensions.size(); i-- > 0;) {
    strides[i] = scalars;
    if (__builtin_mul_overflow(scalars, dimensions[i], &scalars) ||
        scalars > kMaxElements || dimensions.size() > kMaxDimensions) {
      fail("the array is too large");
      return variable;
    }
  }
  if (accept("=")) {
    if (variable.space != Space::Global && variable.space != Space::Const)
      fail("only global and constant variables have initializers");
    initializer(variable, 0, strides);
    if (scalars == 0 && !variable.initializer.empty() && strides.front() != 0)
      scalars = alignUp(variable.initializer.back().index + 1, strides.front());
    for (const syntax::InitialValue &value : variable.initializer)
      if (value.index >= scalars && status.ok())
        fail(absl::StrCat("too many initial values for '", variable.name, "'"));
  }
  variable.elements = scalars / variable.vectorSize;
  return variable;
}

} // namespace omp_simt::sim
