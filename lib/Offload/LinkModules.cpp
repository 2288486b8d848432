// Joins the device modules of a program's source files.

#include "omp-simt/Offload/LinkModules.h"

#include "Support/Emitter.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Offload/DeviceModule.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

/// Of two symbols with one name, the stronger stays.
enum class Strength { Local, Declaration, Mergeable, Definition };

} // namespace

static Strength getStrength(Operation *symbol) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(symbol);
  auto global = dyn_cast<LLVM::GlobalOp>(symbol);
  // A critical section's name is the program's; a recipe is its file's.
  if (!function && !global)
    return isa<omp::CriticalDeclareOp>(symbol) ? Strength::Mergeable
                                               : Strength::Local;
  if (function ? function.isExternal() : !isDefined(global))
    return Strength::Declaration;
  switch (function ? function.getLinkage() : global.getLinkage()) {
  case LLVM::Linkage::Private:
  case LLVM::Linkage::Internal:
    return Strength::Local;
  case LLVM::Linkage::External:
    return Strength::Definition;
  default:
    return Strength::Mergeable;
  }
}

/// Gives the local symbols of `module` names that no other module has.
static void renameLocals(ModuleOp module, unsigned number,
                         const DenseMap<StringAttr, unsigned> &nameCounts) {
  DenseMap<StringAttr, FlatSymbolRefAttr> names;
  for (Operation *symbol : getNamedOps(module)) {
    StringAttr name = SymbolTable::getSymbolName(symbol);
    if (getStrength(symbol) != Strength::Local || nameCounts.lookup(name) == 1)
      continue;
    SymbolTable::setSymbolName(symbol,
                               (name.getValue() + "$" + Twine(number)).str());
    names[name] = FlatSymbolRefAttr::get(SymbolTable::getSymbolName(symbol));
  }
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr reference) -> Attribute {
    FlatSymbolRefAttr renamed = names.lookup(reference.getAttr());
    return renamed ? renamed : reference;
  });
  if (!names.empty())
    replacer.recursivelyReplaceElementsIn(module);
}

static uint64_t getSize(LLVM::GlobalOp global) {
  return DataLayout::closest(global).getTypeSize(global.getGlobalType());
}

/// Whether `second` should replace `first`, which has its name.
static FailureOr<bool> replaces(Operation *second, Operation *first) {
  Strength strength = getStrength(second);
  if (first->getName() != second->getName() ||
      (strength == Strength::Definition && getStrength(first) == strength)) {
    InFlightDiagnostic error = second->emitError()
                               << "'" << getSourceName(second)
                               << "' is defined twice for the device";
    error.attachNote(first->getLoc()) << "the other one is here";
    return error;
  }
  // A common block has the size of its largest declaration.
  if (auto global = dyn_cast<LLVM::GlobalOp>(second);
      global && strength == Strength::Mergeable &&
      getStrength(first) == strength)
    return getSize(global) > getSize(cast<LLVM::GlobalOp>(first));
  return strength > getStrength(first);
}

static bool isByte(Type type) {
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  return type.isInteger(1) || type.isInteger(8) ||
         (array && array.getNumElements() == 1 &&
          array.getElementType().isInteger(8));
}

static Value convertByte(Emitter &emit, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (isa<LLVM::LLVMArrayType>(value.getType()))
    value = emit.make<LLVM::ExtractValueOp>(value, 0);
  if (type.isInteger())
    return emit.zextOrTrunc(value, type);
  return emit.make<LLVM::InsertValueOp>(
      emit.make<LLVM::PoisonOp>(type),
      emit.zextOrTrunc(value, emit.getI8Type()), ArrayRef<int64_t>{0});
}

/// Clang and Flang have different types for a `bool` and for a `char`.
static bool convertBytes(LLVM::CallOp call, LLVM::LLVMFuncOp callee) {
  auto agree = [](Type left, Type right) {
    return left == right || (isByte(left) && isByte(right));
  };
  if (callee.isVarArg() ||
      !llvm::equal(call.getOperandTypes(), callee.getArgumentTypes(), agree) ||
      !llvm::equal(call.getResultTypes(), callee.getResultTypes(), agree))
    return false;
  Emitter emit(call);
  Values arguments;
  for (auto [value, type] :
       llvm::zip(call.getOperands(), callee.getArgumentTypes()))
    arguments.push_back(convertByte(emit, value, type));
  auto converted = emit.make<LLVM::CallOp>(callee, arguments);
  for (auto [old, result] :
       llvm::zip(call.getResults(), converted.getResults()))
    old.replaceAllUsesWith(convertByte(emit, result, old.getType()));
  call.erase();
  return true;
}

/// Without an interface, a caller may disagree with its callee: it passes a
/// string's length that nobody reads, say. It then calls through the address.
static void adaptCalls(ModuleOp program, SymbolTable &symbols) {
  program.walk([&](LLVM::CallOp call) {
    auto callee = call.getCallee()
                      ? symbols.lookup<LLVM::LLVMFuncOp>(*call.getCallee())
                      : nullptr;
    if (!callee || callee.getFunctionType() == call.getCalleeFunctionType() ||
        convertBytes(call, callee))
      return;
    Value address = Emitter(call).make<LLVM::AddressOfOp>(callee);
    SmallVector<Value> operands = {address};
    llvm::append_range(operands, call.getCalleeOperands());
    call.removeCalleeAttr();
    call.getCalleeOperandsMutable().assign(operands);
  });
}

OwningOpRef<ModuleOp> mlir::omp_simt::linkModules(ArrayRef<ModuleOp> modules) {
  ModuleOp front = modules.front();
  OwningOpRef<ModuleOp> program = ModuleOp::create(front.getLoc());
  (*program)->setAttrs(front->getAttrDictionary());

  DenseMap<StringAttr, unsigned> nameCounts;
  for (ModuleOp module : modules) {
    if (module->getAttr(kConventionsAttr) != front->getAttr(kConventionsAttr)) {
      module.emitError("cannot link modules that were lowered for different "
                       "stack or uniformity conventions")
              .attachNote(front.getLoc())
          << "the other one is here";
      return nullptr;
    }
    for (Operation *symbol : getNamedOps(module))
      ++nameCounts[SymbolTable::getSymbolName(symbol)];
  }

  SymbolTable symbols(*program);
  for (auto [number, module] :
       llvm::enumerate(SmallVector<ModuleOp>(modules))) {
    renameLocals(module, number, nameCounts);
    if (StringRef name = LLVM::LLVMDialect::getIdentAttrName();
        module->hasAttr(name))
      (*program)->setAttr(name, module->getAttr(name));
    for (Operation *symbol : getNamedOps(module)) {
      if (Operation *first =
              symbols.lookup(SymbolTable::getSymbolName(symbol))) {
        FailureOr<bool> isBetter = replaces(symbol, first);
        if (failed(isBetter))
          return nullptr;
        // Any file may say that a variable is on the device.
        auto [kept, dropped] =
            *isBetter ? std::pair(symbol, first) : std::pair(first, symbol);
        if (isDeclareTarget(dropped))
          kept->setAttr(kDeclareTargetAttr,
                        dropped->getAttr(kDeclareTargetAttr));
        if (!*isBetter)
          continue;
        symbols.erase(first);
      }
      symbol->remove();
      symbols.insert(symbol);
    }
    for (Operation &op : llvm::make_early_inc_range(module.getOps()))
      if (isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp>(op))
        op.moveBefore(program->getBody(), program->getBody()->end());
  }
  adaptCalls(*program, symbols);
  return program;
}
