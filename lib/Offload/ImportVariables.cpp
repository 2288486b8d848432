// Lets kernels use the variables of another device image.

#include "omp-simt/Offload/ImportVariables.h"

#include "Analysis/Calls.h"
#include "Support/Emitter.h"
#include "Support/ModuleEditing.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Offload/DeviceModule.h"
#include "omp-simt/OffloadRuntime/ProgramTable.h"

using namespace mlir;
using namespace mlir::omp_simt;

static LLVM::GlobalOp definePointer(LLVM::GlobalOp variable) {
  variable.getContext()->loadDialect<omp::OpenMPDialect>();
  Emitter emit(variable);
  auto pointer = emit.make<LLVM::GlobalOp>(
      emit.getPointerType(), /*isConstant=*/false, LLVM::Linkage::External,
      (variable.getSymName() + ::omp_simt::kImportSuffix).str(),
      LLVM::ZeroAttr::get(emit.getContext()));
  cast<omp::DeclareTargetInterface>(*pointer).setDeclareTarget(
      omp::DeclareTargetDeviceType::any, omp::DeclareTargetCaptureClause::to,
      /*automap=*/false);
  return pointer;
}

/// Several images may define an `inline` variable or a common block. The host
/// has one, and libomptarget maps it to the first.
static bool mayBeForeign(LLVM::GlobalOp variable, const LinkedSymbols &linked) {
  if (!isDefined(variable))
    return !linked.own.contains(variable.getSymName());
  return isDeclareTarget(variable) && !variable.getConstant() &&
         variable.getLinkage() != LLVM::Linkage::External &&
         linked.dynamic.contains(variable.getSymName());
}

SmallVector<StringRef>
mlir::omp_simt::importVariables(ModuleOp program, const LinkedSymbols &linked) {
  SymbolTable symbols(program);
  DenseSet<Operation *> used = findReachable(program, isKernel);
  llvm::MapVector<StringRef, LLVM::GlobalOp> pointers;
  for (auto address : collectOps<LLVM::AddressOfOp>(program)) {
    StringRef name = address.getGlobalName();
    auto variable = symbols.lookup<LLVM::GlobalOp>(name);
    Operation *user = program.getBody()->findAncestorOpInBlock(*address);
    // An initializer cannot load.
    if (!variable || !mayBeForeign(variable, linked) || address->use_empty() ||
        !used.contains(user) || isa<LLVM::GlobalOp>(user))
      continue;
    LLVM::GlobalOp &pointer = pointers[name];
    if (!pointer)
      pointer = definePointer(variable);
    Emitter emit(address);
    auto load = emit.make<LLVM::LoadOp>(address.getType(),
                                        emit.make<LLVM::AddressOfOp>(pointer));
    load.setInvariant(true);
    address.replaceAllUsesWith(load.getResult());
    address.erase();
  }
  return llvm::to_vector(pointers.keys());
}
