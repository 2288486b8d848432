// Queries on the device half of an offloading program.

#include "omp-simt/Flang/DeviceModule.h"

using namespace mlir;
using namespace mlir::omp_simt;

bool mlir::omp_simt::isDeviceModule(ModuleOp module) {
  auto flag = module->getAttrOfType<BoolAttr>("omp.is_target_device");
  return flag && flag.getValue();
}

bool mlir::omp_simt::isDeclareTarget(Operation *symbol) {
  auto mark = dyn_cast_if_present<omp::DeclareTargetInterface>(symbol);
  return mark && mark.isDeclareTarget() &&
         mark.getDeclareTargetDeviceType() !=
             omp::DeclareTargetDeviceType::host;
}

SmallVector<Operation *> mlir::omp_simt::getNamedOps(ModuleOp module) {
  return llvm::filter_to_vector(
      llvm::make_pointer_range(module.getOps()), [](Operation *op) {
        return op->hasAttr(SymbolTable::getSymbolAttrName());
      });
}

Value mlir::omp_simt::getMapOfPrivate(omp::TargetOp target, unsigned index) {
  return target.getPrivateMapsAttr() ? target.getMappedValueForPrivateVar(index)
                                     : Value();
}

bool mlir::omp_simt::isDefined(LLVM::GlobalOp global) {
  return global.getValueOrNull() || global.getInitializerBlock();
}

void mlir::omp_simt::forEachReference(Operation *op,
                                      function_ref<void(StringAttr)> visit) {
  AttrTypeWalker walker;
  walker.addWalk([&](SymbolRefAttr name) { visit(name.getRootReference()); });
  op->walk(
      [&](Operation *nested) { walker.walk(nested->getAttrDictionary()); });
}

SetVector<Operation *>
mlir::omp_simt::findReachableSymbols(ModuleOp module,
                                     function_ref<bool(Operation *)> isRoot) {
  SymbolTable symbols(module);
  SetVector<Operation *> reached;
  for (Operation &op : module.getOps())
    if (isRoot(&op))
      reached.insert(&op);
  for (size_t next = 0; next < reached.size(); ++next)
    forEachReference(reached[next], [&](StringAttr name) {
      if (Operation *symbol = symbols.lookup(name))
        reached.insert(symbol);
    });
  return reached;
}

std::string mlir::omp_simt::getFortranName(StringRef symbol) {
  // Scopes and kinds are capital letters, and names are in lower case.
  if (symbol.starts_with("_Q"))
    return symbol.substr(symbol.find_last_of("EPQ") + 1).str();
  symbol.consume_back("_");
  return symbol.str();
}
