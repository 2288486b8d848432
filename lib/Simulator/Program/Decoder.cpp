// Checks and resolves the modifiers and operands of one statement.

#include "Program/Decoder.h"

#include "Instructions/Opcodes.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace omp_simt::sim {

using syntax::Term;

constexpr std::array kSpecialRegistersLeftOut = {
    "%aggr_smem", "%cluster", "%current_graph", "%envreg", "%is_explicit",
    "%ncluster",  "%pm",      "%reserved_smem"};

void Decoder::fail(Text message, absl::StatusCode code) {
  if (std::exchange(failed, true))
    return;
  std::string name(statement.opcode);
  for (Text modifier : statement.modifiers)
    absl::StrAppend(&name, ".", modifier);
  builder.fail(
      ptxError(statement.line, absl::StrCat("'", name, "': ", message), code));
}

void Decoder::decode() {
  inst.line = statement.line;
  inst.source = statement.source;
  inst.inlinedAt = statement.inlinedAt;
  if (!statement.guard.empty()) {
    inst.guarded = true;
    inst.guard = registerOperand({.kind = Term::Name,
                                  .negated = statement.guardNegated,
                                  .name = statement.guard},
                                 Type::Pred, Fit::Exact);
  }
  OpcodeTable::get().decode(*this);
  if (!modifiers.empty())
    fail(absl::StrCat("unknown or misplaced modifier '.", modifiers.front(),
                      "'"));
  if (hasOperand())
    fail("too many operands");
  builder.function.code.push_back(std::move(inst));
}

bool Decoder::take(Text modifier) {
  auto *found = std::ranges::find(modifiers, modifier);
  if (found == modifiers.end())
    return false;
  modifiers.erase(found);
  return true;
}

std::optional<unsigned>
Decoder::takeOneOf(std::initializer_list<Text> choices) {
  for (unsigned i = 0; i < choices.size() && !modifiers.empty(); ++i)
    if (take(choices.begin()[i]))
      return i;
  return std::nullopt;
}

unsigned Decoder::requireOneOf(std::initializer_list<Text> choices) {
  std::optional<unsigned> choice = takeOneOf(choices);
  if (!choice)
    fail(absl::StrCat("needs .", absl::StrJoin(choices, " or .")));
  return choice.value_or(0);
}

void Decoder::takeAllWithPrefix(Text prefix) {
  auto hasPrefix = [&](Text text) { return absl::StartsWith(text, prefix); };
  modifiers.erase(std::remove_if(modifiers.begin(), modifiers.end(), hasPrefix),
                  modifiers.end());
}

Type Decoder::takeType(TypeSet allowed) {
  for (Text modifier : modifiers) {
    std::optional<Type> type = parseType(modifier);
    if (!type)
      continue;
    if (!allowed.has(*type))
      fail(absl::StrCat("type .", modifier, " is not allowed here"));
    take(modifier);
    return *type;
  }
  fail("a type is missing");
  return Type::B32;
}

bool Decoder::takeRounding() {
  std::optional<unsigned> mode = takeOneOf({"rn", "rz", "rm", "rp"});
  inst.rounding = static_cast<Rounding>(mode.value_or(0));
  return mode.has_value();
}

Space Decoder::takeSpace() {
  if (take("shared::cluster"))
    unsupported("clusters are not simulated");
  for (Space space :
       {Space::Global, Space::Param, Space::Shared, Space::Local, Space::Const})
    if (take(nameOf(space)))
      return space;
  if (take("shared::cta"))
    return Space::Shared;
  return takeOneOf({"param::entry", "param::func"}) ? Space::Param
                                                    : Space::Generic;
}

const Term &Decoder::peek() const {
  static const Term missing;
  return hasOperand() ? statement.operands[position] : missing;
}

const Term &Decoder::next() {
  if (!hasOperand())
    fail("too few operands");
  const Term &term = peek();
  ++position;
  return term;
}

std::optional<Symbol> Decoder::symbol(Text name) {
  std::optional<Symbol> found = builder.lookUp(name, statement.scope);
  auto isPrefix = [&](Text prefix) { return absl::StartsWith(name, prefix); };
  if (!found && std::ranges::any_of(kSpecialRegistersLeftOut, isPrefix)) {
    unsupported(absl::StrCat("'", name, "' is not simulated"));
  } else if (!found) {
    fail(absl::StrCat("'", name, "' is not declared"));
  } else if (found->kind == Symbol::Undefined) {
    fail(absl::StrCat("undefined symbol '", name, "'"),
         absl::StatusCode::kNotFound);
    return std::nullopt;
  }
  return found;
}

static bool fits(Type held, Type wanted, Decoder::Fit fit) {
  if (held == Type::B128)
    return false;
  return sizeOf(held) == sizeOf(wanted) ||
         (fit == Decoder::Fit::Wider && sizeOf(held) > sizeOf(wanted));
}

Operand Decoder::registerOperand(const Term &term, Type type, Fit fit) {
  std::optional<Symbol> found =
      term.kind == Term::Name ? symbol(term.name) : std::nullopt;
  if (!found || found->kind != Symbol::Register || term.bits != 0) {
    fail("expected a register");
    return {SinkRow};
  }
  size_t element = 0;
  if (!term.component.empty())
    element = std::min(Text("xyzw").find(term.component),
                       Text("rgba").find(term.component));
  if (term.component.size() != (found->vectorSize > 1 ? 1 : 0) ||
      element >= found->vectorSize) {
    fail(absl::StrCat("expected one element of '", term.name, "'"));
    return {SinkRow};
  }
  if (!fits(found->type, type, fit))
    fail(absl::StrCat("'", term.name, "' is .", nameOf(found->type), " where .",
                      nameOf(type), " is needed"));
  if (term.negated && type != Type::Pred)
    fail("only a predicate can be negated");
  Operand operand = found->rows()[element];
  operand.negated = term.negated;
  return operand;
}

Operand Decoder::target(const Term &term, Type type, Fit fit) {
  if (term.kind == Term::Name && term.name == "_")
    return {SinkRow};
  if (term.negated)
    fail("a result cannot be negated");
  return registerOperand(term, type, fit);
}

Operand Decoder::value(const Term &term, Type type, Fit fit) {
  if (term.kind != Term::Name) {
    std::optional<uint64_t> bits = literalBits(term.kind, term.bits, type);
    if (!bits)
      fail(absl::StrCat("expected a value of type .", nameOf(type)));
    return constant(type == Type::Pred ? bits != 0 : bits.value_or(0));
  }
  if (term.name == "WARP_SZ")
    return constant(kWarpSize);
  std::optional<Instruction> read = makeSpecialRegisterRead(term);
  if (!read)
    return registerOperand(term, type, fit);
  Operand row{builder.addRows(1)};
  read->results = {row};
  read->line = statement.line;
  builder.function.code.push_back(*read);
  return row;
}

void Decoder::result(Type type, Fit fit) {
  inst.results.push_back(target(next(), type, fit));
}

void Decoder::source(Type type, Fit fit) {
  inst.sources.push_back(value(next(), type, fit));
}

void Decoder::resultAndPredicate(Type type) {
  if (peek().kind != Term::Pair) {
    result(type);
    inst.results.push_back({SinkRow});
    return;
  }
  const Term &pair = next();
  inst.results = {target(pair.elements[0], type, Fit::Exact),
                  target(pair.elements[1], Type::Pred, Fit::Exact)};
}

void Decoder::uniformOperands(unsigned count) {
  result(inst.type);
  for (unsigned i = 0; i < count; ++i)
    source(inst.type);
}

void Decoder::operands(Type resultType,
                       std::initializer_list<Type> sourceTypes) {
  result(resultType);
  for (Type type : sourceTypes)
    source(type);
}

absl::InlinedVector<Operand, 4> Decoder::vector(Type type, unsigned count,
                                                Fit fit, bool isResult) {
  auto element = [&](const Term &term) {
    return isResult ? target(term, type, fit) : value(term, type, fit);
  };
  const Term &term = next();
  absl::InlinedVector<Operand, 4> elements;
  if (term.kind == Term::Vector) {
    for (const Term &part : term.elements)
      elements.push_back(element(part));
  } else if (count == 1) {
    elements.push_back(element(term));
  } else if (term.kind == Term::Name) {
    std::optional<Symbol> found = symbol(term.name);
    if (found && found->kind == Symbol::Register &&
        fits(found->type == Type::B128 ? Type::B64 : found->type, type, fit))
      elements = found->rows();
  }
  if (elements.size() != count) {
    fail(absl::StrCat("expected ", count, " elements of type .", nameOf(type)));
    elements.assign(count, {SinkRow});
  }
  return elements;
}

void Decoder::results(Type type, unsigned count, Fit fit) {
  for (Operand element : vector(type, count, fit, /*isResult=*/true))
    inst.results.push_back(element);
}

void Decoder::sources(Type type, unsigned count, Fit fit) {
  for (Operand element : vector(type, count, fit, /*isResult=*/false))
    inst.sources.push_back(element);
}

std::optional<Space> Decoder::address(const Term &term) {
  inst.immediate = term.bits;
  inst.sources.insert(inst.sources.begin(), constant(0));
  std::optional<Symbol> found =
      term.name.empty() ? std::nullopt : symbol(term.name);
  if (!found)
    return std::nullopt;
  if (found->kind == Symbol::Register) {
    inst.sources[0] = registerOperand(
        {.kind = Term::Name, .name = term.name, .component = term.component},
        Type::B32, Fit::Wider);
    return std::nullopt;
  }
  if (found->kind == Symbol::CallParameter)
    unsupported(absl::StrCat("cannot take the address of '", term.name, "'"));
  if (found->kind == Symbol::Local)
    inst.sources[0] = {FrameBaseRow};
  if (found->function)
    found->function->addressTaken = true;
  if (found->space == Space::Shared && found->variable)
    builder.function.sharedVariables.push_back(found->variable);
  inst.immediate += found->address;
  return found->space;
}

} // namespace omp_simt::sim
