// Fits Clang's LLVM IR for the import to MLIR.

#include "DeviceLibrary/DeviceLibrary.h"
#include "Steps.h"
#include "omp-simt/Dialect/SimtFacts.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using mlir::omp_simt::HostInterface;

/// Each object file gets its own copies, which yield to a program's own.
static void linkCLibrary(Module &code) {
  std::unique_ptr<Module> library = cantFail(getLazyBitcodeModule(
      {omp_simt::getCDeviceLibrary(), "C library"}, code.getContext()));
  library->setTargetTriple(code.getTargetTriple());
  cantFail(library->materializeMetadata());
  if (NamedMDNode *flags = library->getModuleFlagsMetadata())
    library->eraseNamedMetadata(flags);
  Linker::linkModules(code, std::move(library), Linker::LinkOnlyNeeded,
                      [](Module &merged, const StringSet<> &added) {
                        for (StringRef name : added.keys())
                          if (GlobalValue *symbol = merged.getNamedValue(name))
                            symbol->setLinkage(GlobalValue::WeakAnyLinkage);
                      });
}

/// LLVM's routine for the memory that `ompx_dyn_cgroup_mem` gives each team.
static void defineDynamicShared(Module &code) {
  Function *routine = code.getFunction("llvm_omp_target_dynamic_shared_alloc");
  if (!routine || !routine->isDeclaration() ||
      !routine->getReturnType()->isPointerTy())
    return;
  routine->setLinkage(GlobalValue::LinkOnceODRLinkage);
  IRBuilder<> builder(BasicBlock::Create(code.getContext(), "", routine));
  Type *type = ArrayType::get(builder.getInt8Ty(), 0);
  auto *memory = new GlobalVariable(
      code, type, /*isConstant=*/false, GlobalValue::LinkOnceODRLinkage,
      UndefValue::get(type), "ompSimtDynamicShared", nullptr,
      GlobalValue::NotThreadLocal, mlir::omp_simt::kSharedAddressSpace);
  memory->setAlignment(Align(16));
  builder.CreateRet(
      builder.CreateAddrSpaceCast(memory, routine->getReturnType()));
}

/// With `dereferenceable`, LLVM would move a load out of the code that only one
/// lane runs. With `noundef`, the other lanes could not pass poison.
static AttributeList simplify(AttributeList list, LLVMContext &context) {
  AttributeMask mask;
  for (Attribute::AttrKind kind :
       {Attribute::Dereferenceable, Attribute::DereferenceableOrNull,
        Attribute::Writable, Attribute::NoUndef, Attribute::Convergent,
        Attribute::OptimizeNone, Attribute::MustProgress})
    mask.addAttribute(kind);
  for (Attribute attribute : list.getFnAttrs())
    if (attribute.isStringAttribute())
      mask.addAttribute(attribute);
  for (unsigned index : list.indexes())
    list = list.removeAttributesAtIndex(context, index, mask);
  return list;
}

/// Of a loop's metadata, only `#pragma unroll` is of use to us.
static void simplifyLoopMetadata(Instruction &branch) {
  MDNode *loop = branch.getMetadata(LLVMContext::MD_loop);
  if (!loop)
    return;
  SmallVector<Metadata *> kept{nullptr};
  for (const MDOperand &operand : drop_begin(loop->operands()))
    if (auto *option = dyn_cast<MDTuple>(operand))
      if (auto *name = dyn_cast<MDString>(option->getOperand(0));
          name && name->getString().starts_with("llvm.loop.unroll."))
        kept.push_back(option);
  loop = kept.size() > 1 ? MDNode::getDistinct(branch.getContext(), kept)
                         : nullptr;
  if (loop)
    loop->replaceOperandWith(0, loop);
  branch.setMetadata(LLVMContext::MD_loop, loop);
}

/// Returns whether `function` has a marker.
static bool simplifyBody(Function &function, SyncScope::ID scope) {
  bool isMarked = false;
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallBase>(&instruction)) {
      call->setAttributes(simplify(call->getAttributes(), call->getContext()));
      isMarked |= call->getCalledOperand()->getName().starts_with(
          omp_simt::marker::kPrefix);
    }
    if (getAtomicSyncScopeID(&instruction) == SyncScope::System)
      setAtomicSyncScopeID(&instruction, scope);
    instruction.setMetadata(LLVMContext::MD_noundef, nullptr);
    simplifyLoopMetadata(instruction);
  }
  return isMarked;
}

/// All constructs of a function use this one variable for jumps past
/// destructors. Left in memory, it would be shared by their threads.
static void promoteCleanupSlot(Function &function) {
  auto *slot = dyn_cast_or_null<AllocaInst>(
      function.getValueSymbolTable()->lookup("cleanup.dest.slot"));
  if (!slot)
    return;
  DominatorTree dominators(function);
  PromoteMemToReg(slot, dominators);
}

/// Clang's header mistakes zeros and infinities if the exponent is no `int`.
static void repairScalbln(Function &function) {
  if (!function.getName().contains("scalbln") ||
      !function.getName().contains("$ompvariant") || function.arg_size() != 2)
    return;
  IRBuilder<> builder(&*function.front().getFirstNonPHIOrDbgOrAlloca());
  Value *exponent = function.getArg(1);
  Value *atMost = builder.CreateBinaryIntrinsic(Intrinsic::smin, exponent,
                                                builder.getInt64(INT16_MAX));
  exponent->replaceUsesWithIf(
      builder.CreateBinaryIntrinsic(Intrinsic::smax, atMost,
                                    builder.getInt64(INT16_MIN)),
      [&](Use &use) { return use.getUser() != atMost; });
}

void mlir::omp_simt::repairAtomicCompare(llvm::Module &code) {
  for (llvm::Function &function : code)
    for (Instruction &extension :
         make_early_inc_range(instructions(function))) {
      auto *outcome = isa<SExtInst>(extension)
                          ? dyn_cast<ExtractValueInst>(extension.getOperand(0))
                          : nullptr;
      if (!outcome || !outcome->getType()->isIntegerTy(1) ||
          !isa<AtomicCmpXchgInst>(outcome->getAggregateOperand()))
        continue;
      extension.replaceAllUsesWith(
          IRBuilder<>(&extension).CreateZExt(outcome, extension.getType()));
      extension.eraseFromParent();
    }
}

/// In C and C++, a store may give memory another type.
static void markEffectiveTypes(LLVMContext &context) {
  for (StringRef name : {"Simple C/C++ TBAA", "Simple C++ TBAA"})
    MDNode::get(context, MDString::get(context, name))
        ->replaceOperandWith(
            0, MDString::get(
                   context,
                   (mlir::omp_simt::kEffectiveTypesRoot + " " + name).str()));
}

void mlir::omp_simt::prepareForImport(llvm::Module &code,
                                      const HostInterface &host) {
  repairAtomicCompare(code);
  exposeVariables(code, host);
  linkCLibrary(code);
  defineDynamicShared(code);
  markEffectiveTypes(code.getContext());
  for (StringRef name : {"llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *list = code.getGlobalVariable(name))
      list->eraseFromParent();
  for (NamedMDNode &node : make_early_inc_range(code.named_metadata()))
    if (node.getName() != "llvm.dbg.cu")
      node.eraseFromParent();
  for (GlobalObject &symbol : code.global_objects()) {
    symbol.setComdat(nullptr);
    symbol.setVisibility(GlobalValue::DefaultVisibility);
    if (symbol.hasAvailableExternallyLinkage())
      symbol.setLinkage(GlobalValue::LinkOnceODRLinkage);
  }
  code.getComdatSymbolTable().clear();

  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  // With unified memory, a program's own atomics may talk to the host.
  SyncScope::ID scope =
      host.hasUnifiedMemory
          ? SyncScope::System
          : code.getContext().getOrInsertSyncScopeID(TargetInfo().deviceScope);
  for (llvm::Function &function : code) {
    if (function.isIntrinsic())
      continue;
    function.setCallingConv(CallingConv::C);
    function.setAttributes(
        simplify(function.getAttributes(), code.getContext()));
    if (function.isDeclaration())
      continue;
    repairScalbln(function);
    // SROA would carry values from one construct's threads to another's.
    if (simplifyBody(function, scope))
      promoteCleanupSlot(function);
    else
      SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
    analyses.clear();
  }
}
