// Keeps what the kernels of a whole program reach, and hides it from the host.

#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Flang/DeviceModule.h"
#include "omp-simt/Flang/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_PRUNEDEVICECODEPASS
#include "omp-simt/Flang/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

static bool isExported(Operation *op) {
  auto global = dyn_cast<LLVM::GlobalOp>(op);
  return isKernel(op) || (global && isDeclareTarget(op) && isDefined(global));
}

static LogicalResult checkVariableUse(LLVM::AddressOfOp use,
                                      LLVM::GlobalOp global) {
  std::string name = getFortranName(global.getSymName());
  if (!isDefined(global))
    return use.emitError() << "'" << name
                           << "' is used on the device, but no file that "
                              "simt-flang compiled defines it";
  auto function = use->getParentOfType<LLVM::LLVMFuncOp>();
  bool isInMainProgram = global.getSymName().starts_with("_QFE");
  bool isLocal =
      global.getLinkage() == LLVM::Linkage::Internal && !isInMainProgram;
  if (function && !global.getConstant() && !isLocal && !isDeclareTarget(global))
    emitWarning(function.getLoc())
        << "'" << name
        << "' is not 'declare target', so this procedure sees only its initial "
           "value on the device";
  return success();
}

static LogicalResult checkVariables(ModuleOp module) {
  SymbolTableCollection symbols;
  DenseSet<Operation *> seen;
  WalkResult result = module.walk([&](LLVM::AddressOfOp use) -> WalkResult {
    LLVM::GlobalOp global = use.getGlobal(symbols);
    if (!global || !seen.insert(global).second)
      return success();
    return checkVariableUse(use, global);
  });
  return failure(result.wasInterrupted());
}

/// C names may yet be found in the device's libraries, but Fortran names not.
static LogicalResult checkCalls(ModuleOp module) {
  SymbolTable symbols(module);
  DenseSet<Operation *> missing;
  module.walk([&](LLVM::CallOp call) {
    StringRef name = call.getCallee().value_or("");
    auto callee = symbols.lookup<LLVM::LLVMFuncOp>(name);
    bool isFortran = name.starts_with("_Q") ||
                     (name.ends_with("_") && !name.starts_with("omp_"));
    if (isFortran && callee.isExternal() && missing.insert(callee).second)
      call.emitError() << "'" << getFortranName(name)
                       << "' has no device code; mark it '!$omp declare "
                          "target' and compile it with simt-flang";
  });
  return success(missing.empty());
}

static void setLinkage(Operation *op) {
  auto linkage =
      isExported(op) ? LLVM::Linkage::External : LLVM::Linkage::Internal;
  if (auto global = dyn_cast<LLVM::GlobalOp>(op); global && isDefined(global))
    global.setLinkage(linkage);
  if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
      function && !function.isExternal()) {
    function.setLinkage(linkage);
    if (!isKernel(function))
      function.setPrivate();
  }
}

static void dropOffloadAttributes(Operation *op) {
  for (NamedAttribute attr : llvm::to_vector(op->getDiscardableAttrs()))
    if (attr.getName().strref().starts_with("omp."))
      op->removeDiscardableAttr(attr.getName());
}

namespace {

struct PruneDeviceCode
    : mlir::omp_simt::impl::PruneDeviceCodePassBase<PruneDeviceCode> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!isDeviceModule(module))
      return markAllAnalysesPreserved();

    // Flang takes the address of each module variable that is in scope.
    module.walk([](LLVM::AddressOfOp address) {
      if (address->use_empty())
        address.erase();
    });
    SetVector<Operation *> needed = findReachableSymbols(module, isExported);
    for (Operation &op : llvm::make_early_inc_range(module.getOps()))
      if (!needed.contains(&op))
        op.erase();
    if (failed(checkVariables(module)) || failed(checkCalls(module)))
      return signalPassFailure();
    for (Operation &op : module.getOps()) {
      setLinkage(&op);
      dropOffloadAttributes(&op);
    }
    dropOffloadAttributes(module);
  }
};

} // namespace
