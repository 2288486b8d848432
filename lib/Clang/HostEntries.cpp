// The entries by which the host's code finds kernels and indirect functions.

#include "Steps.h"
#include "omp-simt/OffloadRuntime/ProgramTable.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using mlir::omp_simt::HostInterface;

namespace {
/// The operands of a node of `omp_offload.info`.
enum RegionField : uint8_t { Kind, DeviceID, FileID, Parent, Line, Count };
enum VariableField : uint8_t { Name = 1, Flags };
/// Those of an entry for libomptarget.
enum EntryField : uint8_t { EntryAddress = 4, EntryName };
} // namespace

static unsigned getNumber(const MDNode *node, unsigned field) {
  return mdconst::extract<ConstantInt>(node->getOperand(field))->getZExtValue();
}

static StringRef getText(const MDNode *node, unsigned field) {
  return cast<MDString>(node->getOperand(field))->getString();
}

static GlobalVariable *findEntry(Module &code, StringRef name) {
  return code.getNamedGlobal((".offloading.entry." + name).str());
}

uint64_t HostInterface::getIdentity(const Module &code) {
  if (!identity) {
    std::string bitcode;
    raw_string_ostream stream(bitcode);
    WriteBitcodeToFile(code, stream);
    identity = xxh3_64bits(bitcode);
  }
  return *identity;
}

/// The function of the source whose code has `region`, or null.
static Function *findLauncher(Value *region) {
  auto user = find_if(region->users(), IsaPred<Instruction>);
  if (user == region->user_end())
    return nullptr;
  Function *function = cast<Instruction>(*user)->getFunction();
  if (function->getName().contains(".omp_"))
    return findLauncher(function);
  return function->getName().contains('.') ? nullptr : function;
}

static std::string getKernelName(StringRef parent, unsigned device,
                                 unsigned file, unsigned line, unsigned count) {
  SmallString<128> name;
  TargetRegionEntryInfo::getTargetRegionEntryFnName(name, parent, device, file,
                                                    line, count);
  return name.str().str();
}

/// Clang names a kernel after its file and the function around its lambdas, and
/// lets any two of one name stand for each other. Here it belongs to the very
/// function that launches it, and is shared only as far as that one is.
void HostInterface::nameKernel(Module &code, MDNode *&node,
                               StringMap<unsigned> &counts) {
  StringRef parent = getText(node, Parent);
  unsigned device = getNumber(node, DeviceID), file = getNumber(node, FileID),
           line = getNumber(node, Line);
  std::string old =
      getKernelName(parent, device, file, line, getNumber(node, Count));
  GlobalVariable *region = code.getNamedGlobal("." + old + ".region_id");
  GlobalVariable *entry = findEntry(code, old);
  if (!region || !entry)
    return;
  if (llvm::Function *launcher = findLauncher(region))
    parent = launcher->getName();
  unsigned count = counts[getKernelName(parent, device, file, line, 0)]++;
  SmallVector<Metadata *> fields(node->operands());
  fields[Parent] = MDString::get(code.getContext(), parent);
  fields[Count] = ConstantAsMetadata::get(
      ConstantInt::get(llvm::Type::getInt32Ty(code.getContext()), count));
  node = MDNode::get(code.getContext(), fields);

  std::string name = getKernelName(parent, device, file, line, count);
  if (llvm::Function *owner = code.getFunction(parent);
      !owner || owner->hasLocalLinkage()) {
    uint64_t own = getIdentity(code);
    name = renamed[name] =
        getKernelName(parent, Hi_32(own), Lo_32(own), line, count);
  }
  if (llvm::Function *fallback = code.getFunction(old))
    fallback->setName(name);
  region->setName("." + name + ".region_id");
  entry->setName(".offloading.entry." + name);
  cast<GlobalVariable>(entry->getInitializer()->getOperand(EntryName))
      ->replaceInitializer(
          ConstantDataArray::getString(code.getContext(), name));
  // Each shared library has an image of its own.
  for (GlobalVariable *symbol : {region, entry})
    symbol->setVisibility(GlobalValue::HiddenVisibility);
}

/// The device learns the host's address from a variable that the runtime fills.
void HostInterface::registerIndirect(Module &code, StringRef name) {
  GlobalVariable *entry = findEntry(code, name);
  if (!entry)
    return;
  auto *function =
      cast<Constant>(entry->getInitializer()->getOperand(EntryAddress));
  std::string variable = "ompSimtIndirect" + utohexstr(getIdentity(code)) +
                         "_" + utostr(indirect.size()) +
                         ::omp_simt::kHostFunctionSuffix;
  indirect.push_back({function->getName().str(), name.str(), variable});
  variables.insert(variable);
  entry->eraseFromParent();
  offloading::emitOffloadingEntry(
      code, object::OFK_OpenMP,
      new GlobalVariable(code, function->getType(), /*isConstant=*/true,
                         GlobalValue::PrivateLinkage, function),
      variable, sizeof(void *), /*Flags=*/0, /*Data=*/0);
}

void HostInterface::repairEntries(Module &code) {
  NamedMDNode *list = code.getNamedMetadata("omp_offload.info");
  if (!list)
    return;
  SmallVector<MDNode *> nodes(list->operands());
  list->clearOperands();
  StringMap<unsigned> counts;
  using Manager = OffloadEntriesInfoManager;
  for (MDNode *node : nodes) {
    if (getNumber(node, Kind) ==
        Manager::OffloadEntryInfo::OffloadingEntryInfoTargetRegion) {
      nameKernel(code, node, counts);
    } else if (getNumber(node, Flags) ==
               Manager::OMPTargetGlobalVarEntryIndirect) {
      registerIndirect(code, getText(node, Name));
      continue;
    }
    // The last field is the position in the list.
    SmallVector<Metadata *> fields(node->operands());
    fields.back() = ConstantAsMetadata::get(ConstantInt::get(
        llvm::Type::getInt32Ty(code.getContext()), list->getNumOperands()));
    list->addOperand(MDNode::get(code.getContext(), fields));
  }
}

void mlir::omp_simt::matchEntries(llvm::Module &code,
                                  const HostInterface &host) {
  for (const auto &[own, name] : host.renamed)
    if (llvm::Function *kernel = code.getFunction(own))
      kernel->setName(name);
  for (const auto &[name, entry, variable] : host.indirect) {
    if (GlobalVariable *unused = code.getNamedGlobal(entry))
      unused->eraseFromParent();
    auto *type = PointerType::getUnqual(code.getContext());
    Constant *function = code.getFunction(name);
    new GlobalVariable(
        code, type, /*isConstant=*/false, GlobalValue::WeakODRLinkage,
        function ? function : Constant::getNullValue(type), variable);
  }
}
