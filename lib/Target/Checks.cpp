// Finds, while source lines are at hand, what the back end or ptxas would
// refuse without saying where.

#include "Stages.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "omp-simt/Dialect/SimtTarget.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace mlir;
using namespace mlir::omp_simt;

static LogicalResult checkOp(Operation *op) {
  if (!isa_and_present<LLVM::LLVMDialect, NVVM::NVVMDialect>(op->getDialect()))
    return emitError(op->getLoc())
           << "'" << op->getName() << "' is not supported on the device";
  const StringRef scopes[] = {"", TargetInfo().deviceScope,
                              TargetInfo().blockScope, "cluster",
                              "singlethread"};
  if (auto scope = op->getAttrOfType<StringAttr>("syncscope");
      scope && !llvm::is_contained(scopes, scope.getValue()))
    return emitError(op->getLoc())
           << "unknown synchronization scope '" << scope.getValue()
           << "'; use 'block', 'device', or none for the system";
  return success();
}

LogicalResult mlir::omp_simt::checkLowered(ModuleOp module) {
  WalkResult result = module.getBodyRegion().walk<WalkOrder::PreOrder>(
      [](Operation *op) -> WalkResult { return checkOp(op); });
  return failure(result.wasInterrupted());
}

static Location locate(const llvm::Value *value, Location fallback) {
  MLIRContext *context = fallback.getContext();
  if (const auto *instruction = dyn_cast<llvm::Instruction>(value)) {
    const llvm::DILocation *line = instruction->getDebugLoc();
    if (!line || line->getLine() == 0)
      return locate(instruction->getFunction(), fallback);
    return FileLineColLoc::get(context, line->getFilename(), line->getLine(),
                               line->getColumn());
  }
  const auto *function = dyn_cast<llvm::Function>(value);
  if (const auto *scope = function ? function->getSubprogram() : nullptr)
    return FileLineColLoc::get(context, scope->getFilename(), scope->getLine(),
                               0);
  return fallback;
}

static Location locateUse(const llvm::Value *value, Location fallback) {
  for (const llvm::User *user : value->users()) {
    if (isa<llvm::Instruction>(user))
      return locate(user, fallback);
    if (!isa<llvm::GlobalValue>(user))
      return locateUse(user, fallback);
  }
  return fallback;
}

static bool isProvidedByDriver(const llvm::GlobalValue &symbol) {
  if (const auto *function = dyn_cast<llvm::Function>(&symbol))
    return function->isIntrinsic() ||
           llvm::is_contained({"vprintf", "malloc", "free", "__assertfail"},
                              function->getName());
  return symbol.getAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED;
}

static bool isIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         (name.size() > 1 || llvm::isAlpha(name.front())) &&
         name != "WARP_SZ" && llvm::all_of(name, [](char letter) {
           return llvm::isAlnum(letter) || letter == '_' || letter == '$';
         });
}

static bool isWideFloat(const llvm::Value *value) {
  llvm::Type *type = value->getType()->getScalarType();
  return type->isFloatingPointTy() && type->getScalarSizeInBits() > 64;
}

static bool hasWideFloat(const llvm::Value *value) {
  const auto *parts = dyn_cast<llvm::ConstantAggregate>(value);
  return parts ? llvm::any_of(parts->operand_values(), hasWideFloat)
               : isWideFloat(value);
}

static LogicalResult checkSymbol(llvm::GlobalValue &symbol, Location loc) {
  StringRef name = symbol.getName();
  symbol.removeDeadConstantUsers();
  if (symbol.isDeclaration() && !symbol.use_empty() &&
      !isProvidedByDriver(symbol))
    return emitError(locateUse(&symbol, loc))
           << "the " << (isa<llvm::Function>(symbol) ? "function" : "variable")
           << " '" << name << "' has no definition on the device";
  if (auto *variable = dyn_cast<llvm::GlobalVariable>(&symbol);
      variable && variable->hasInitializer() &&
      !variable->getInitializer()->isNullValue() &&
      hasWideFloat(variable->getInitializer()))
    return emitError(locateUse(&symbol, loc))
           << "the device cannot initialize a float wider than 64 bits, as in '"
           << name << "'";
  // LLVM renames the symbols that nothing outside refers to.
  if (!symbol.isDeclaration() && !symbol.hasLocalLinkage() &&
      !name.starts_with("llvm.") && !isIdentifier(name))
    return emitError(locate(&symbol, loc))
           << "'" << name
           << "' is not a name that PTX allows: use letters, digits, '_' and "
              "'$', and start with no digit";
  return success();
}

static LogicalResult checkFunction(llvm::Function &function, Location loc) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    if (isa<llvm::LoadInst, llvm::StoreInst, llvm::BitCastInst, llvm::PHINode,
            llvm::SelectInst>(instruction))
      continue;
    if (isWideFloat(&instruction) ||
        llvm::any_of(instruction.operand_values(), isWideFloat))
      return emitError(locate(&instruction, loc))
             << "the device has no arithmetic on floats wider than 64 bits";
  }
  return success();
}

LogicalResult mlir::omp_simt::checkSelectable(llvm::Module &module,
                                              Location loc) {
  bool isValid = true;
  for (llvm::GlobalValue &symbol : module.global_values())
    isValid &= succeeded(checkSymbol(symbol, loc));
  for (llvm::Function &function : module)
    isValid &= succeeded(checkFunction(function, loc));
  return success(isValid);
}
