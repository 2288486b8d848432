// Gives a function's variables their rows and addresses, and decodes its body.

#include "Instructions/Opcodes.h"
#include "Machine/Memory.h"
#include "Program/Decoder.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace omp_simt::sim {

constexpr uint32_t kMaxRows = 1U << 20;
constexpr uint64_t kMaxCallParameterBytes = 1U << 16;
constexpr uint64_t kMaxKernelParameterBytes = 32764;

absl::InlinedVector<Operand, 4> Symbol::rows() const {
  bool packed = kind == CallParameter || type == Type::B128;
  auto bits =
      static_cast<uint8_t>(packed ? 64 : std::max(sizeOf(type) * 8, 1U));
  absl::InlinedVector<Operand, 4> operands;
  for (uint32_t i = 0; i < (packed ? (bytes + 7) / 8 : vectorSize); ++i)
    operands.push_back({row + i, Operand::Register, bits});
  return operands;
}

uint32_t FunctionBuilder::addRows(uint64_t count) {
  if (function.rows + count > kMaxRows) {
    fail(ptxError(currentLine, "the function has too many registers"));
    return SinkRow;
  }
  return std::exchange(function.rows, function.rows + count);
}

Operand FunctionBuilder::carry() {
  if (!carryRow)
    carryRow = addRows(1);
  return {*carryRow, Operand::Register, 1};
}

Symbol FunctionBuilder::allocateLocal(const syntax::Variable &variable) {
  Symbol symbol{.kind = Symbol::Local,
                .space = Space::Local,
                .address = alignUp(function.frameBytes, variable.alignment),
                .bytes = variable.bytes()};
  function.frameBytes = symbol.address + symbol.bytes;
  function.frameAlignment =
      std::max(function.frameAlignment, variable.alignment);
  if (function.frameBytes > kStackTop)
    fail(ptxError(variable.line, "the function has too much local memory"));
  return symbol;
}

Symbol FunctionBuilder::allocate(const syntax::Variable &variable) {
  if (variable.space == Space::Local)
    return allocateLocal(variable);
  if (variable.space != Space::Reg && variable.space != Space::Param) {
    absl::StatusOr<Symbol> symbol = parent.define(variable);
    fail(symbol.ok() ? parent.initialize(variable, *symbol, moduleSymbols)
                     : symbol.status());
    return symbol.value_or(Symbol{});
  }
  bool isRegister = variable.space == Space::Reg;
  if (isRegister ? variable.elements != 1
                 : variable.bytes() > kMaxCallParameterBytes) {
    fail(ptxError(variable.line,
                  absl::StrCat("'", variable.name, "' is too large for .",
                               nameOf(variable.space))));
    return {};
  }
  Symbol symbol{.kind = isRegister ? Symbol::Register : Symbol::CallParameter,
                .space = variable.space,
                .type = variable.type,
                .vectorSize = variable.vectorSize,
                .bytes = variable.bytes()};
  symbol.row = addRows(symbol.rows().size());
  return symbol;
}

void FunctionBuilder::declare(const syntax::Variable &variable,
                              const Symbol &symbol, uint32_t scope) {
  if (!scopes[scope].symbols.emplace(variable.name, symbol).second)
    fail(ptxError(variable.line,
                  absl::StrCat("'", variable.name, "' is declared twice")));
}

void FunctionBuilder::declareKernelParameters() {
  for (const syntax::Variable &variable : syntax.parameters) {
    uint64_t offset = alignUp(function.parameterBytes, variable.alignment);
    function.parameters.push_back({offset, variable.bytes()});
    function.parameterBytes = offset + variable.bytes();
    if (function.parameterBytes > kMaxKernelParameterBytes)
      return fail(ptxError(variable.line,
                           absl::StrCat("the kernel's parameters exceed ",
                                        kMaxKernelParameterBytes, " bytes")));
    declare(variable,
            {.kind = Symbol::Static,
             .space = Space::Param,
             .address = kParameterWindow + offset,
             .bytes = variable.bytes()},
            0);
  }
}

void FunctionBuilder::declareFunctionParameters() {
  absl::flat_hash_set<Text> addressTaken;
  for (const syntax::Statement &statement : syntax.statements)
    if ((statement.opcode == "mov" || statement.opcode == "cvta") &&
        statement.operands.size() == 2)
      addressTaken.insert(statement.operands[1].name);

  for (const syntax::Variable &variable : syntax.results) {
    Symbol symbol = allocate(variable);
    for (Operand row : symbol.rows())
      function.resultRows.push_back(row);
    declare(variable, symbol, 0);
  }
  for (const syntax::Variable &variable : syntax.parameters) {
    Symbol symbol = allocate(variable);
    auto rows = symbol.rows();
    function.parameterRows.insert(function.parameterRows.end(), rows.begin(),
                                  rows.end());
    if (symbol.kind == Symbol::CallParameter &&
        addressTaken.contains(variable.name)) {
      // Its address is one in local memory, where it is copied on entry.
      syntax::Variable copy{.line = variable.line,
                            .type = Type::B64,
                            .alignment = std::max(variable.alignment, 8U),
                            .elements = rows.size()};
      symbol = allocateLocal(copy);
      for (size_t i = 0; i < rows.size(); ++i)
        function.code.push_back(makeSpill(rows[i], symbol.address + i * 8));
    }
    declare(variable, symbol, 0);
  }
}

void FunctionBuilder::declareVariables() {
  for (uint32_t scope = 0; scope < scopes.size(); ++scope) {
    for (const syntax::Variable &variable : syntax.scopes[scope].variables) {
      if (variable.count)
        scopes[scope].families[variable.name] = &variable;
      else if (status.ok())
        declare(variable, allocate(variable), scope);
    }
  }
}

std::optional<Symbol> FunctionBuilder::lookUp(Text name, uint32_t scope) {
  for (;; scope = syntax.scopes[scope].parent) {
    ScopeTable &table = scopes[scope];
    if (auto found = table.symbols.find(name); found != table.symbols.end())
      return found->second;
    size_t digits = name.find_last_not_of("0123456789") + 1;
    auto family = table.families.find(name.substr(0, digits));
    uint32_t index = 0;
    if (family != table.families.end() &&
        absl::SimpleAtoi(name.substr(digits), &index) &&
        index < *family->second->count)
      return table.symbols[name] = allocate(*family->second);
    if (scope == 0)
      break;
  }
  auto found = moduleSymbols.find(name);
  if (found == moduleSymbols.end())
    return std::nullopt;
  return found->second;
}

/// Finds `name` in one of the maps of `scope` or of a scope around it.
template <typename Map>
static const Map::mapped_type *findOutward(const syntax::Function &function,
                                           Map syntax::Scope::*map, Text name,
                                           uint32_t scope) {
  for (;; scope = function.scopes[scope].parent) {
    const Map &entries = function.scopes[scope].*map;
    if (auto found = entries.find(name); found != entries.end())
      return &found->second;
    if (scope == 0)
      return nullptr;
  }
}

std::optional<uint32_t> FunctionBuilder::lookUpLabel(Text name,
                                                     uint32_t scope) const {
  const uint32_t *index =
      findOutward(syntax, &syntax::Scope::labels, name, scope);
  return index ? std::optional(*index) : std::nullopt;
}

const std::vector<Text> *
FunctionBuilder::lookUpBranchTargets(Text name, uint32_t scope) const {
  return findOutward(syntax, &syntax::Scope::branchTargets, name, scope);
}

void FunctionBuilder::resolveBranches(
    std::span<const uint32_t> instructionOfStatement) {
  for (Instruction &inst : function.code)
    if (inst.flow == Flow::Branch)
      inst.immediate = instructionOfStatement[inst.immediate];
  for (std::vector<uint32_t> &table : function.branchTables)
    for (uint32_t &target : table)
      target = instructionOfStatement[target];
}

absl::Status FunctionBuilder::build() {
  currentLine = syntax.line;
  function.requiredBlock = syntax.requiredBlock;
  function.maxThreads = syntax.maxThreads;
  function.maxRegisters = syntax.maxRegisters;
  function.code.reserve(syntax.statements.size() + 1);
  if (syntax.isKernel)
    declareKernelParameters();
  else
    declareFunctionParameters();
  declareVariables();

  std::vector<uint32_t> instructionOfStatement;
  for (const syntax::Statement &statement : syntax.statements) {
    if (!status.ok())
      return status;
    currentLine = statement.line;
    instructionOfStatement.push_back(function.code.size());
    Decoder(*this, statement).decode();
  }
  // Running past the last statement returns.
  instructionOfStatement.push_back(function.code.size());
  function.code.push_back(
      {.flow = Flow::Return, .counted = false, .line = currentLine});
  if (status.ok())
    resolveBranches(instructionOfStatement);
  return status;
}

} // namespace omp_simt::sim
