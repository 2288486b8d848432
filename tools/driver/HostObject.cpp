// The object file that holds a program's device images and registers them with
// our runtime, which hands libomptarget those that the machine needs.

#include "HostObject.h"

#include "Process.h"

#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Offload/DeviceModule.h"
#include "omp-simt/OffloadRuntime/ProgramTable.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace mlir;
using namespace mlir::omp_simt;
using llvm::Constant;
using ::omp_simt::KernelRecord;

/// Before the constructors of users, from 101 on, which may launch kernels.
static constexpr int kConstructorPriority = 100;

namespace {

/// Lays out the structures of ProgramTable.h.
class TableBuilder {
public:
  TableBuilder(llvm::Module &module, const DefaultThreads &defaultThreads,
               bool hasFortran)
      : module(module), defaultThreads(defaultThreads), hasFortran(hasFortran),
        builder(module.getContext()) {}

  void registerProgram(ModuleOp program, ArrayRef<DeviceImage> images,
                       std::pair<Constant *, Constant *> entries);

private:
  Constant *record(ArrayRef<Constant *> fields) {
    return llvm::ConstantStruct::getAnon(module.getContext(), fields);
  }
  Constant *addressOf(Constant *value) {
    return new llvm::GlobalVariable(module, value->getType(),
                                    /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value);
  }
  Constant *text(StringRef bytes) {
    return addressOf(
        llvm::ConstantDataArray::getString(module.getContext(), bytes));
  }
  Constant *describe(Operation *kernel, bool prints);
  llvm::Function *defineCall(StringRef callee, Constant *table);

  llvm::Module &module;
  const DefaultThreads &defaultThreads;
  bool hasFortran;
  llvm::IRBuilder<> builder;
};

} // namespace

Constant *TableBuilder::describe(Operation *kernel, bool prints) {
  auto place = kernel->getLoc()->findInstanceOf<FileLineColLoc>();
  StringRef name = SymbolTable::getSymbolName(kernel);
  std::string file = place.getFilename().str();
  std::ranges::replace(file, ';', '?');
  Constant *flush = Constant::getNullValue(builder.getPtrTy());
  if (prints && hasFortran)
    flush = cast<Constant>(module
                               .getOrInsertFunction("_FortranAFlush",
                                                    builder.getVoidTy(),
                                                    builder.getInt32Ty())
                               .getCallee());
  uint32_t flags = prints ? KernelRecord::Prints : 0;
  if (takesThreadLimit(kernel))
    flags |= KernelRecord::TakesThreadLimit;
  if (defaultThreads.contains(kernel))
    flags |= KernelRecord::ObeysTeamsThreadLimit;
  return record({text(name),
                 text(llvm::formatv(";{0};{1};{2};{3};;", file, name,
                                    place.getLine(), place.getColumn())
                          .str()),
                 flush, builder.getInt32(flags),
                 builder.getInt32(defaultThreads.lookup(kernel))});
}

void TableBuilder::registerProgram(ModuleOp program,
                                   ArrayRef<DeviceImage> images,
                                   std::pair<Constant *, Constant *> entries) {
  SmallVector<Constant *> imageRecords;
  for (const DeviceImage &image : images) {
    uint64_t number = 0;
    StringRef(image.architecture).drop_front(3).consumeInteger(10, number);
    imageRecords.push_back(record({builder.getInt64(number), text(image.code),
                                   builder.getInt64(image.code.size())}));
  }
  DenseSet<Operation *> printing =
      findUsersOf(program, {"_FortranAioBeginExternalListOutput", "printf"});
  SmallVector<Constant *> kernelRecords;
  for (Operation *symbol : getNamedOps(program))
    if (isKernel(symbol))
      kernelRecords.push_back(describe(symbol, printing.contains(symbol)));
  Constant *table = addressOf(record(
      {builder.getInt64(::omp_simt::kProgramTableVersion),
       addressOf(record(imageRecords)), builder.getInt64(imageRecords.size()),
       addressOf(record(kernelRecords)), builder.getInt64(kernelRecords.size()),
       entries.first, entries.second}));

  llvm::Function *destructor =
      defineCall(::omp_simt::kUnregisterProgramSymbol, table);
  llvm::Function *constructor =
      defineCall(::omp_simt::kRegisterProgramSymbol, table);
  // Handlers run last to first, so this one precedes the driver's own.
  builder.CreateCall(module.getOrInsertFunction("atexit", builder.getInt32Ty(),
                                                builder.getPtrTy()),
                     destructor);
  llvm::appendToGlobalCtors(module, constructor, kConstructorPriority);
}

/// Leaves the builder before the function's return.
llvm::Function *TableBuilder::defineCall(StringRef callee, Constant *table) {
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, "omp_simt." + callee, module);
  builder.SetInsertPoint(
      llvm::BasicBlock::Create(module.getContext(), "", function));
  builder.CreateCall(module.getOrInsertFunction(callee, builder.getVoidTy(),
                                                builder.getPtrTy()),
                     table);
  builder.SetInsertPoint(builder.CreateRetVoid());
  return function;
}

/// The entry's variable holds the addresses of `symbols`. One that the host's
/// optimizer has dropped is null.
static void addEntry(llvm::Module &module, const Twine &name,
                     ArrayRef<StringRef> symbols,
                     llvm::GlobalValue::LinkageTypes linkage) {
  auto addresses =
      llvm::map_to_vector(symbols, [&](StringRef symbol) -> Constant * {
        return new llvm::GlobalVariable(
            module, llvm::Type::getInt8Ty(module.getContext()),
            /*isConstant=*/false, linkage, /*Initializer=*/nullptr, symbol);
      });
  Constant *table = llvm::ConstantStruct::getAnon(addresses);
  auto *variable =
      new llvm::GlobalVariable(module, table->getType(), /*isConstant=*/true,
                               llvm::GlobalValue::PrivateLinkage, table);
  llvm::offloading::emitOffloadingEntry(
      module, llvm::object::OFK_OpenMP, variable, name.str(),
      symbols.size() * sizeof(void *), /*Flags=*/0, /*Data=*/0)
      ->setLinkage(llvm::GlobalValue::InternalLinkage);
}

FailureOr<std::string> mlir::omp_simt::buildHostObject(
    ModuleOp program, const DefaultThreads &defaultThreads,
    ArrayRef<DeviceImage> images, const HostSymbols &symbols) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::Triple triple(llvm::sys::getProcessTriple());
  std::string message;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, message);
  if (!target)
    return reportError(message);
  llvm::TargetOptions targetOptions;
  targetOptions.UseInitArray = true;
  std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      triple, "", "", targetOptions, llvm::Reloc::PIC_, std::nullopt,
      llvm::CodeGenOptLevel::None));

  llvm::LLVMContext context;
  llvm::Module module("device-images", context);
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  for (StringRef name : symbols.imports)
    addEntry(module, name + ::omp_simt::kImportSuffix, name,
             llvm::GlobalValue::ExternalLinkage);
  if (!symbols.types.empty())
    addEntry(module, ::omp_simt::kHostTypesSymbol, symbols.types,
             llvm::GlobalValue::ExternalWeakLinkage);
  for (StringRef name : symbols.constructors)
    llvm::offloading::emitOffloadingEntry(
        module, llvm::object::OFK_OpenMP,
        new llvm::GlobalVariable(
            module, llvm::Type::getInt8Ty(context), /*isConstant=*/false,
            llvm::GlobalValue::InternalLinkage,
            llvm::ConstantInt::get(context, llvm::APInt(8, 0))),
        name, /*Size=*/0, /*Flags=*/0, /*Data=*/0)
        ->setLinkage(llvm::GlobalValue::InternalLinkage);
  auto entries = llvm::offloading::getOffloadEntryArray(module);
  TableBuilder(module, defaultThreads, symbols.hasFortran)
      .registerProgram(program, images, entries);

  SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr,
                               llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(object);
}
