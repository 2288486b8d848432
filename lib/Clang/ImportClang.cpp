// From the IR that Clang makes of a rewritten AST to `llvm` and `omp` ops.

#include "Steps.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/LLVMIRToNVVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Offload/DeviceModule.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace mlir;
using namespace mlir::omp_simt;

void HostInterface::read(const llvm::Module &module) {
  for (const llvm::Function &function : module) {
    // The functions of a kernel's parallel regions have suffixes.
    if (!function.getName().starts_with("__omp_offloading_") ||
        function.getName().contains('.') ||
        function.getName().ends_with("_debug__"))
      continue;
    // A region with a constant `if(false)` is the host's alone.
    if (!function.hasKernelCallingConv() &&
        !module.getNamedValue(("." + function.getName() + ".region_id").str()))
      continue;
    SmallVector<Parameter> &list = parameters[function.getName()];
    for (const llvm::Argument &argument : function.args())
      list.push_back(
          {argument.getName().str(), argument.getType()->isPointerTy()});
    if (function.hasKernelCallingConv())
      list.erase(list.begin());
  }
  using Entry = llvm::OffloadEntriesInfoManager::OffloadEntryInfo;
  if (llvm::NamedMDNode *entries = module.getNamedMetadata("omp_offload.info"))
    for (llvm::MDNode *entry : entries->operands())
      if (llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(0))
              ->equalsInt(Entry::OffloadingEntryInfoDeviceGlobalVar))
        variables.insert(
            cast<llvm::MDString>(entry->getOperand(1))->getString());
}

/// Debug scopes would clash with our line tables. What has no line gets that of
/// the op before it.
static void keepOnlyLines(Operation *symbol) {
  Location last = UnknownLoc::get(symbol->getContext());
  symbol->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto line = op->getLoc()->findInstanceOf<FileLineColLoc>();
        line && line.getLine() != 0)
      last = line;
    op->setLoc(last);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(last);
  });
}

static void describe(Operation *symbol, const HostInterface &host) {
  StringRef name = SymbolTable::getSymbolName(symbol);
  auto global = dyn_cast<LLVM::GlobalOp>(symbol);
  if (name.starts_with("_Z"))
    symbol->setAttr(
        kNameAttr, StringAttr::get(symbol->getContext(), llvm::demangle(name)));
  if (global && host.variables.contains(name) &&
      global.getLinkage() != LLVM::Linkage::Internal)
    cast<omp::DeclareTargetInterface>(symbol).setDeclareTarget(
        omp::DeclareTargetDeviceType::any, omp::DeclareTargetCaptureClause::to,
        /*automap=*/false);
}

namespace {

class Importer {
public:
  Importer(ModuleOp module, const marker::Table &markers,
           const HostInterface &host, const HostInterface &device)
      : markers(markers), host(host), device(device), symbols(module) {}

  LogicalResult import(Function function);

private:
  LogicalResult startKernel(Function function, LLVM::CallOp call);

  const marker::Table &markers;
  const HostInterface &host, &device;
  SymbolTable symbols;
};

} // namespace

LogicalResult Importer::startKernel(Function function, LLVM::CallOp call) {
  const auto &record = *getRecord<marker::Kernel>(call, markers);
  auto own = device.parameters.find(function.getName());
  if (own != device.parameters.end()) {
    function->setLoc(call.getLoc());
    call.erase();
    return finishKernel(function, record, own->second,
                        host.parameters.lookup(function.getName()));
  }
  // Clang has put the region into a function that the device calls.
  Emitter emit(call);
  emit.make<AssertOp>(emit.boolean(false),
                      "a target region was reached on the device");
  emit.splitBlock();
  emit.make<LLVM::UnreachableOp>();
  call.erase();
  return success();
}

LogicalResult Importer::import(Function function) {
  std::string name = function.getName().str();
  llvm::PrettyStackTraceFormat note("raising the constructs of '%s'",
                                    name.c_str());
  auto calls = llvm::filter_to_vector(
      collectOps<LLVM::CallOp>(function),
      [](LLVM::CallOp call) { return getMarker(call).has_value(); });
  for (LLVM::CallOp call : calls)
    if (getRecord<marker::Kernel>(call, markers) &&
        failed(startKernel(function, call)))
      return failure();
  IRRewriter rewriter(function.getContext());
  (void)eraseUnreachableBlocks(rewriter, function.getBody());
  if (failed(lowerLibraryCalls(function, symbols)))
    return failure();
  if (calls.empty())
    return success();
  if (failed(raiseMarkers(function, markers, symbols)))
    return failure();
  placeLocalVariables(function, markers);
  return success();
}

/// Whether another file, or the host, may use it.
static bool isRoot(Operation *op) {
  auto function = dyn_cast<Function>(op);
  auto global = dyn_cast<LLVM::GlobalOp>(op);
  if (!function && !global)
    return isa<LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp>(op);
  LLVM::Linkage linkage =
      function ? function.getLinkage() : global.getLinkage();
  return (function ? !function.isExternal() : isDefined(global)) &&
         (isDeclareTarget(op) ||
          !llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private,
                               LLVM::Linkage::LinkonceODR},
                              linkage));
}

/// Clang leaves out a kernel that has another name on the device.
static LogicalResult checkKernels(const HostInterface &host,
                                  const HostInterface &device, StringRef file,
                                  MLIRContext &context) {
  for (StringRef name : host.parameters.keys())
    if (!device.parameters.contains(name))
      return emitError(FileLineColLoc::get(&context, file, 0, 0))
             << "the target region of line " << name.rsplit("_l").second
             << " is missing from the device's code, or its function has "
                "another name there: "
             << name;
  return success();
}

OwningOpRef<ModuleOp>
mlir::omp_simt::importClang(std::unique_ptr<llvm::Module> code,
                            const marker::Table &markers,
                            const HostInterface &host, MLIRContext &context) {
  matchEntries(*code, host);
  HostInterface device;
  device.read(*code);
  if (failed(checkKernels(host, device, code->getSourceFileName(), context)))
    return nullptr;
  prepareForImport(*code, host);
  llvm::DataLayout layout = code->getDataLayout();
  // The import warns of each part that MLIR has no use for.
  code->setDataLayout("e-i64:64-i128:128");

  registerLLVMDialectImport(context);
  registerNVVMDialectImport(context);
  context.loadDialect<LLVM::LLVMDialect, NVVM::NVVMDialect, DLTIDialect,
                      omp::OpenMPDialect, SimtDialect>();
  // Two files may each have a `class.anon`.
  OwningOpRef<ModuleOp> module = translateLLVMIRToModule(
      std::move(code), &context, /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/true, /*loadAllDialects=*/false,
      /*preferUnregisteredIntrinsics=*/false, /*importStructsAsLiterals=*/true);
  if (!module)
    return nullptr;
  Builder builder(&context);
  (*module)->setAttr("omp.is_target_device", builder.getBoolAttr(true));
  (*module)->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                     builder.getStringAttr(layout.getStringRepresentation()));
  (*module)->setAttr(DLTIDialect::kDataLayoutAttrName,
                     translateDataLayout(layout, &context));
  // Flang's modules have none, so this keeps its repairs away.
  (*module)->setAttr(LLVM::LLVMDialect::getIdentAttrName(),
                     builder.getStringAttr("simt-clang"));

  Importer importer(*module, markers, host, device);
  bool isValid = true;
  for (Operation *symbol : getNamedOps(*module)) {
    keepOnlyLines(symbol);
    if (auto function = dyn_cast<Function>(symbol);
        function && !function.isExternal())
      isValid &= succeeded(importer.import(function));
    describe(symbol, host);
  }
  if (!isValid)
    return nullptr;
  for (auto address : collectOps<LLVM::AddressOfOp>(*module))
    if (address->use_empty())
      address.erase();
  eraseUnreachable(*module, isRoot);
  return succeeded(verify(*module)) ? std::move(module) : nullptr;
}
