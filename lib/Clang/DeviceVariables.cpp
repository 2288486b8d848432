// Makes each `declare target` variable one that libomptarget can find, and
// gives the device the constants that it uses.

#include "Steps.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using mlir::omp_simt::HostInterface;

/// Clang registers neither a `static` variable nor a hidden one, and the host's
/// and the device's would silently go their own ways.
void HostInterface::registerPrivateVariables(Module &code) {
  if (variables.empty())
    return;
  for (GlobalVariable *variable :
       to_vector(make_pointer_range(code.globals()))) {
    std::string name = variable->getName().str();
    if (!variables.contains(name) || variable->isDeclaration() ||
        (!variable->hasLocalLinkage() && !variable->hasHiddenVisibility()))
      continue;
    if (variable->hasLocalLinkage())
      name = renamed[variable->getName()] = formatv(
          "ompSimtStatic{0:X-}_{1:X-}", getIdentity(code), xxh3_64bits(name));
    offloading::emitOffloadingEntry(
        code, object::OFK_OpenMP, variable, name,
        code.getDataLayout().getTypeAllocSize(variable->getValueType()),
        /*Flags=*/0, /*Data=*/0);
    variables.insert(name);
  }
}

void HostInterface::readConstants(const Module &code) {
  for (const GlobalVariable &variable : code.globals()) {
    if (variable.hasPrivateLinkage() || !variable.isConstant() ||
        !variable.hasInitializer() ||
        variable.getInitializer()->needsRelocation())
      continue;
    Constant *bytes = ReadByteArrayFromGlobal(&variable, /*Offset=*/0);
    if (auto *data = dyn_cast_if_present<ConstantDataArray>(bytes))
      constants[variable.getName()] = data->getRawDataValues();
    else if (bytes)
      constants[variable.getName()].resize(
          bytes->getType()->getArrayNumElements());
  }
}

/// Clang only declares one whose address is used, as by `std::max`.
static void defineConstant(GlobalVariable &variable, StringRef bytes) {
  variable.replaceInitializer(ConstantDataArray::getString(
      variable.getContext(), bytes, /*AddNull=*/false));
  variable.setConstant(true);
  variable.setLinkage(GlobalValue::InternalLinkage);
}

void mlir::omp_simt::exposeVariables(llvm::Module &code,
                                     const HostInterface &host) {
  for (GlobalVariable *variable :
       llvm::to_vector(make_pointer_range(code.globals()))) {
    if (std::string name = host.renamed.lookup(variable->getName());
        !name.empty()) {
      variable->setName(name);
      variable->setLinkage(GlobalValue::WeakODRLinkage);
    }
    if (auto bytes = host.constants.find(variable->getName());
        bytes != host.constants.end() && variable->isDeclaration() &&
        !host.variables.contains(variable->getName()))
      defineConstant(*variable, bytes->second);
    if (variable->getAddressSpace() != kSharedAddressSpace)
      continue;
    // Each team has its own, without an initial value. The host gets another.
    std::string name = variable->getName().str();
    variable->setName(name + ".team");
    if (variable->isDeclaration())
      continue;
    if (host.variables.contains(name))
      new GlobalVariable(code, variable->getValueType(), /*isConstant=*/false,
                         variable->getLinkage(), variable->getInitializer(),
                         name);
    variable->setInitializer(UndefValue::get(variable->getValueType()));
  }
}
