// Parses a PTX module: its directives, functions and statements.

#include "Ptx/TermParser.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include <bit>
#include <cmath>

namespace omp_simt::sim {
namespace {

using namespace syntax;

constexpr unsigned kMaxScopeDepth = 256;

class Parser : TermParser {
public:
  explicit Parser(Text text) : TermParser(text) {}

  absl::StatusOr<Module> parse() {
    header();
    while (token.kind != Token::End)
      topLevel();
    if (!status.ok())
      return status;
    return std::move(module);
  }

private:
  void header() {
    if (!acceptDirective("version"))
      failExpecting("'.version'");
    auto version =
        std::bit_cast<double>(expect(Token::Float64, "a version").bits);
    module.version = std::lround(std::min(version, 1000.0) * 10);
    if (!acceptDirective("target"))
      failExpecting("'.target'");
    do {
      Text name = expect(Token::Name, "a target").text;
      if (absl::ConsumePrefix(&name, "sm_") &&
          !absl::SimpleAtoi(name.substr(0, name.find_first_of("af")),
                            &module.architecture))
        fail("malformed target");
    } while (accept(","));
    if (module.architecture == 0)
      fail("'.target' names no architecture");
    if (!acceptDirective("address_size") || smallInteger() != 64)
      fail("only '.address_size 64' is simulated",
           absl::StatusCode::kUnimplemented);
  }

  void topLevel() {
    if (acceptDirective("file"))
      return file();
    if (acceptDirective("section"))
      return skipThrough("}");
    if (acceptDirective("pragma"))
      return skipThrough(";");
    if (acceptDirective("alias"))
      return alias();
    Linkage linkage = acceptLinkage();
    if (acceptDirective("entry"))
      return function({.linkage = linkage, .isKernel = true});
    if (acceptDirective("func"))
      return function({.linkage = linkage});
    std::optional<Space> space = acceptSpace();
    if (!space)
      return failExpecting("a function or a variable");
    if (*space == Space::Reg || *space == Space::Param ||
        *space == Space::Local)
      return fail("this state space is allowed only inside a function");
    variables(*space, linkage, module.variables);
  }

  Linkage acceptLinkage() {
    if (acceptDirective("extern"))
      return Linkage::Extern;
    if (acceptDirective("weak") || acceptDirective("common"))
      return Linkage::Weak;
    return acceptDirective("visible") ? Linkage::Visible : Linkage::Internal;
  }

  void skipThrough(Text punctuation) {
    while (!at(punctuation) && token.kind != Token::End)
      advance();
    expect(punctuation);
  }

  void file() {
    uint32_t index = smallInteger();
    Text name = expect(Token::String, "a file name").text;
    std::string &path = module.files[index];
    if (!absl::CUnescape(name, &path))
      path = std::string(name);
    while (accept(","))
      expect(Token::Integer, "a time or a size");
  }

  void alias() {
    Alias alias{.line = token.line};
    alias.name = expect(Token::Name, "a name").text;
    expect(",");
    alias.target = expect(Token::Name, "a function").text;
    expect(";");
    module.aliases.push_back(alias);
  }

  void variables(Space space, Linkage linkage, std::vector<Variable> &into) {
    Variable type = variableType(space);
    type.linkage = linkage;
    do
      into.push_back(declarator(type));
    while (accept(","));
    expect(";");
  }

  std::vector<Variable> parameters() {
    std::vector<Variable> list;
    if (!accept("(") || accept(")"))
      return list;
    do {
      std::optional<Space> space = acceptSpace();
      if (space != Space::Param && space != Space::Reg)
        failExpecting("'.param' or '.reg'");
      list.push_back(declarator(variableType(space.value_or(Space::Param))));
    } while (accept(","));
    expect(")");
    return list;
  }

  std::array<uint32_t, 3> dimensions() {
    std::array<uint32_t, 3> sizes = {smallInteger(), 1, 1};
    for (size_t i = 1; i < sizes.size() && accept(","); ++i)
      sizes[i] = smallInteger();
    return sizes;
  }

  void tuningDirectives(Function &function) {
    while (token.kind == Token::Dotted) {
      if (acceptDirective("reqntid")) {
        function.requiredBlock = dimensions();
      } else if (acceptDirective("maxntid")) {
        auto [x, y, z] = dimensions();
        function.maxThreads = uint64_t{x} * y * z;
      } else if (acceptDirective("maxnreg")) {
        function.maxRegisters = smallInteger();
      } else if (acceptDirective("minnctapersm") ||
                 acceptDirective("maxnctapersm")) {
        smallInteger();
      } else if (acceptDirective("pragma")) {
        skipThrough(";");
      } else if (absl::StrContains(token.text, "cluster")) {
        fail("clusters are not simulated", absl::StatusCode::kUnimplemented);
      } else if (!acceptDirective("noreturn")) {
        failExpecting("a function body");
      }
    }
  }

  void function(Function function) {
    function.line = token.line;
    if (!function.isKernel)
      function.results = parameters();
    function.name = expect(Token::Name, "a function name").text;
    function.parameters = parameters();
    tuningDirectives(function);
    if (!accept(";")) {
      function.hasBody = true;
      source = inlinedAt = {};
      block(function, 0, 0);
    }
    module.functions.push_back(std::move(function));
  }

  void block(Function &function, uint32_t parent, unsigned depth) {
    if (depth > kMaxScopeDepth)
      fail("braces are nested too deeply");
    expect("{");
    auto scope = static_cast<uint32_t>(function.scopes.size());
    function.scopes.push_back({.parent = parent});
    while (token.kind != Token::End && !at("}")) {
      if (at("{"))
        block(function, scope, depth + 1);
      else if (token.kind == Token::Dotted)
        bodyDirective(function.scopes[scope]);
      else
        labelOrInstruction(function, scope);
    }
    expect("}");
  }

  SourcePosition position() {
    return {smallInteger(), smallInteger(), smallInteger()};
  }

  void location() {
    source = position();
    inlinedAt = {};
    while (accept(",")) {
      if (expect(Token::Name, "an attribute").text == "inlined_at")
        inlinedAt = position();
      else if (acceptDirective("debug_str") && accept("+"))
        smallInteger();
      else if (token.kind == Token::Name)
        operand(/*allowList=*/false);
    }
  }

  void bodyDirective(Scope &scope) {
    if (acceptDirective("loc"))
      return location();
    if (acceptDirective("file"))
      return file();
    if (acceptDirective("pragma"))
      return skipThrough(";");
    if (std::optional<Space> space = acceptSpace())
      return variables(*space, Linkage::Internal, scope.variables);
    failExpecting("a declaration or an instruction");
  }

  void label(Function &function, Scope &scope, Text name) {
    // An indirect call is checked against the callee that it reaches.
    if (acceptDirective("callprototype") || acceptDirective("calltargets"))
      return skipThrough(";");
    if (acceptDirective("branchtargets")) {
      do
        scope.branchTargets[name].push_back(
            expect(Token::Name, "a label").text);
      while (accept(","));
      return expect(";");
    }
    if (!scope.labels.emplace(name, function.statements.size()).second)
      fail(absl::StrCat("label '", name, "' is defined twice"));
  }

  void labelOrInstruction(Function &function, uint32_t scope) {
    Statement statement{.line = token.line,
                        .scope = scope,
                        .source = source,
                        .inlinedAt = inlinedAt};
    if (accept("@")) {
      statement.guardNegated = accept("!");
      statement.guard = expect(Token::Name, "a predicate").text;
    }
    statement.opcode = expect(Token::Name, "an instruction").text;
    if (statement.guard.empty() && accept(":"))
      return label(function, function.scopes[scope], statement.opcode);
    while (token.kind == Token::Dotted)
      statement.modifiers.push_back(advance().text);
    if (!at(";")) {
      statement.operands.reserve(3);
      do
        statement.operands.push_back(operand(statement.opcode == "call"));
      while (accept(","));
    }
    expect(";");
    function.statements.push_back(std::move(statement));
  }

  Module module;
  SourcePosition source;
  SourcePosition inlinedAt;
};

} // namespace

absl::StatusOr<syntax::Module> parsePtx(Text text) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  return Parser(text).parse();
}

} // namespace omp_simt::sim
