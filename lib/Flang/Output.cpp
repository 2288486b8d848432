// Lowers `print` and `stop`. A statement is one call of `vprintf`, so that the
// lines of different threads do not mix.

#include "RuntimeCalls.h"

#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

static constexpr size_t kMaxPrintArguments = 32;
static constexpr int64_t kErrorUnit = 0;
static constexpr int64_t kOutputUnit = 6;

namespace {

/// One line of output.
class Line {
public:
  Line(Operation *statement, SymbolTableCollection &symbols)
      : symbols(symbols),
        table(symbols.getSymbolTable(statement->getParentOfType<ModuleOp>())) {}

  void addText(StringRef text);
  void addString(Emitter &emit, Value address, Value length);
  void addInteger(Emitter &emit, Value value);
  /// Fails for an item that is neither a scalar nor a string.
  LogicalResult addItem(LLVM::CallOp item);
  LogicalResult print(Emitter &emit);

private:
  void addReal(Emitter &emit, Value value);
  Value allocate(Emitter &emit, Type type);

  SymbolTableCollection &symbols;
  SymbolTable &table;
  std::string format;
  SmallVector<Value> arguments;
  SmallVector<Value> heapCopies;
  bool endsWithString = false;
};

} // namespace

static std::optional<StringRef> getText(Value address, Value length,
                                        SymbolTableCollection &symbols) {
  std::optional<StringRef> text = getConstantString(address, symbols);
  std::optional<int64_t> bytes = getConstant(length);
  if (text && bytes)
    return text->take_front(*bytes);
  return std::nullopt;
}

void Line::addText(StringRef text) {
  for (char letter : text)
    format.append(letter == '%' ? 2 : 1, letter ? letter : ' ');
}

Value Line::allocate(Emitter &emit, Type type) {
  OpBuilder::InsertionGuard guard(emit);
  emit.setInsertionPointToStart(
      &emit.getInsertionBlock()->getParent()->front());
  return emit.variable(type);
}

void Line::addString(Emitter &emit, Value address, Value length) {
  if (std::optional<StringRef> text = getText(address, length, symbols))
    return addText(*text);
  // C wants a terminator, and the original may be gone by the end.
  Value copy;
  if (std::optional<int64_t> bytes = getConstant(length)) {
    copy =
        allocate(emit, LLVM::LLVMArrayType::get(emit.getI8Type(), *bytes + 1));
  } else {
    copy = callExternal(emit, table, "malloc", emit.getPointerType(),
                        emit.add(length, emit.i64(1)));
    checkAllocation(emit, copy);
    heapCopies.push_back(copy);
  }
  emit.make<LLVM::MemcpyOp>(copy, address, length, /*isVolatile=*/false);
  emit.store(emit.constant(emit.getI8Type(), 0),
             emit.byteAddress(copy, length));
  format += "%s";
  arguments.push_back(copy);
}

void Line::addInteger(Emitter &emit, Value value) {
  format += "%lld";
  arguments.push_back(emit.sextOrTrunc(value, emit.getI64Type()));
}

/// With enough digits to read the same value back.
void Line::addReal(Emitter &emit, Value value) {
  bool isSingle = value.getType().isF32();
  format += isSingle ? "%#.9G" : "%#.17G";
  arguments.push_back(
      isSingle ? emit.make<LLVM::FPExtOp>(emit.getF64Type(), value) : value);
}

LogicalResult Line::addItem(LLVM::CallOp item) {
  Emitter emit(item);
  StringRef kind = getRoutineName(item);
  ValueRange values = item.getArgOperands().drop_front();
  bool isString = kind == "ioOutputAscii";
  if (!isString || !endsWithString)
    addText(" ");
  endsWithString = isString;

  if (isString) {
    addString(emit, values[0], values[1]);
  } else if (kind.starts_with("ioOutputInteger") && !kind.ends_with("128")) {
    addInteger(emit, values[0]);
  } else if (kind.starts_with("ioOutputReal")) {
    addReal(emit, values[0]);
  } else if (kind.starts_with("ioOutputComplex")) {
    addText("(");
    addReal(emit, values[0]);
    addText(",");
    addReal(emit, values[1]);
    addText(")");
  } else if (kind == "ioOutputLogical") {
    format += "%c";
    arguments.push_back(emit.select(values[0], emit.i32('T'), emit.i32('F')));
  } else {
    return failure();
  }
  return success();
}

LogicalResult Line::print(Emitter &emit) {
  if (arguments.size() > kMaxPrintArguments)
    return emit.emitError()
           << "the device prints at most " << kMaxPrintArguments
           << " values in a statement, but this has " << arguments.size();
  Type pointer = emit.getPointerType();
  Value buffer = emit.make<LLVM::ZeroOp>(pointer);
  if (!arguments.empty()) {
    auto layout = LLVM::LLVMStructType::getLiteral(
        emit.getContext(), llvm::to_vector(ValueRange(arguments).getTypes()));
    buffer = allocate(emit, layout);
    for (auto [index, value] : llvm::enumerate(arguments))
      emit.store(value, emit.make<LLVM::GEPOp>(
                            pointer, layout, buffer,
                            ArrayRef<LLVM::GEPArg>{0, int32_t(index)}));
  }

  format.append("\n\0", 2);
  OpBuilder detached(emit.getContext());
  auto global = LLVM::GlobalOp::create(
      detached, emit.getLoc(),
      LLVM::LLVMArrayType::get(emit.getI8Type(), format.size()),
      /*isConstant=*/true, LLVM::Linkage::Internal, "print_format",
      emit.getStringAttr(format));
  table.insert(global);
  callExternal(emit, table, "vprintf", emit.getI32Type(),
               {emit.make<LLVM::AddressOfOp>(global), buffer});
  for (Value copy : heapCopies)
    callExternal(emit, table, "free", {}, copy);
  return success();
}

/// The items of the statement in order, then its end. Empty unless each of them
/// runs exactly once.
static SmallVector<LLVM::CallOp> findItems(LLVM::CallOp begin,
                                           DominanceInfo &dominance) {
  SmallVector<LLVM::CallOp> calls;
  Operation *end = nullptr;
  for (Operation *user : begin->getUsers()) {
    calls.push_back(dyn_cast<LLVM::CallOp>(user));
    if (!calls.back())
      return {};
    if (getRoutineName(calls.back()) == "ioEndIoStatement")
      end = user;
  }
  if (!end || !llvm::all_of(calls, [&](Operation *call) {
        return call->use_empty() && dominance.dominates(call, end);
      }))
    return {};
  llvm::sort(calls, [&](Operation *first, Operation *second) {
    return dominance.properlyDominates(first, second);
  });
  return calls;
}

LogicalResult
mlir::omp_simt::lowerOutputStatement(LLVM::CallOp begin,
                                     DominanceInfo &dominance,
                                     SymbolTableCollection &symbols) {
  std::optional<int64_t> unit = getConstant(begin.getArgOperands()[0]);
  if (unit != kOutputUnit && unit != kErrorUnit)
    return begin.emitError("the device can write only to the standard units");
  SmallVector<LLVM::CallOp> calls = findItems(begin, dominance);
  if (calls.empty())
    return begin.emitError("the device cannot print with an implied 'do', "
                           "'iostat' or 'err'");
  Line line(begin, symbols);
  for (LLVM::CallOp item : llvm::drop_end(calls))
    if (failed(line.addItem(item)))
      return item.emitError() << "the device prints only scalars and strings, "
                                 "but this needs '"
                              << *item.getCallee() << "'";
  Emitter emit(calls.back());
  if (failed(line.print(emit)))
    return failure();
  for (LLVM::CallOp call : calls)
    call.erase();
  begin.erase();
  return success();
}

/// The statement as Flang's runtime reports it. A code that is known only at
/// run time gets a line of its own.
static std::string describeStop(Emitter &emit, LLVM::CallOp call,
                                SymbolTableCollection &symbols) {
  ValueRange values = call.getArgOperands();
  bool hasText = getRoutineName(call) == "StopStatementText";
  std::string statement =
      getConstant(values[hasText ? 2 : 1]) == 0 ? "STOP" : "ERROR STOP";
  if (hasText) {
    if (auto text = getText(values[0], values[1], symbols))
      return statement + " " + text->str();
  } else if (std::optional<int64_t> code = getConstant(values[0])) {
    return *code ? statement + " " + std::to_string(*code) : statement;
  }
  Line line(call, symbols);
  line.addText(statement + " ");
  if (hasText)
    line.addString(emit, values[0], values[1]);
  else
    line.addInteger(emit, values[0]);
  (void)line.print(emit);
  return statement;
}

bool mlir::omp_simt::lowerStop(LLVM::CallOp call,
                               SymbolTableCollection &symbols) {
  Emitter emit(call);
  StringRef routine = getRoutineName(call);
  std::string message;
  if (routine == "StopStatement" || routine == "StopStatementText")
    message = describeStop(emit, call, symbols);
  else if (routine == "ReportFatalUserError")
    message = getConstantString(call.getArgOperands()[0], symbols)
                  .value_or("Fortran error")
                  .rtrim('\0');
  else
    return false;
  emit.make<AssertOp>(emit.boolean(false), message);
  call.erase();
  return true;
}
