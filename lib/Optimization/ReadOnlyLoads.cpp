// Finds the loads of memory that no thread of a kernel writes. They can leave
// loops, pass stores and barriers, and go through the read-only cache.

#include "Optimization/LLVMPasses.h"

#include "LaunchRecord.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace omp_simt;

/// Past this many kinds of write, comparing each load with each is too slow.
static constexpr unsigned kMaxWrites = 512;
static constexpr unsigned kMaxIndirections = 4;

namespace {

/// Where an address comes from: a parameter or global, through so many loads.
struct Origin {
  const Value *root = nullptr;
  unsigned indirections = 0;

  /// The kernel's own memory, which it cannot have been given a pointer to.
  bool isScratch() const {
    return root && indirections == 0 &&
           (isa<AllocaInst>(root) ||
            root->getType()->getPointerAddressSpace() > 1);
  }
};

} // namespace

static bool isReadOnly(const LoadInst &load) {
  return load.hasMetadata(LLVMContext::MD_invariant_load);
}

static Origin findOrigin(const Value *address) {
  for (unsigned depth = 0; depth <= kMaxIndirections; ++depth) {
    const Value *object = getUnderlyingObjectAggressive(address);
    if (isa<Argument, GlobalVariable>(object) ||
        (depth == 0 && isa<AllocaInst>(object)))
      return {object, depth};
    auto *load = dyn_cast<LoadInst>(object);
    // Any other load may give a pointer that the kernel has stored.
    if (!load || !isReadOnly(*load))
      break;
    address = load->getPointerOperand();
  }
  return {};
}

static bool onlySynchronizes(const CallBase &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::nvvm_bar_warp_sync:
  case Intrinsic::nvvm_barrier_cta_sync_aligned_all:
  case Intrinsic::nvvm_barrier_cta_sync_aligned_count:
  case Intrinsic::nvvm_barrier_cta_sync_all:
  case Intrinsic::nvvm_barrier_cta_sync_count:
    return true;
  default:
    return call.onlyAccessesInaccessibleMemory() ||
           isAssumeLikeIntrinsic(&call);
  }
}

/// Whether the kernel ends before anything could read what `call` writes.
static bool endsKernel(const CallBase &call) {
  return isa<UnreachableInst>(call.getParent()->getTerminator());
}

static MDNode *getKernelScopes(MDNode *list) {
  if (!list)
    return nullptr;
  SmallVector<Metadata *> kept;
  for (const MDOperand &scope : list->operands()) {
    const MDNode *domain = AliasScopeNode(cast<MDNode>(scope)).getDomain();
    if (auto *name = dyn_cast<MDString>(domain->operands().back());
        name && name->getString() == kKernelScopes)
      kept.push_back(scope);
  }
  return MDNode::get(list->getContext(), kept);
}

static bool isNoAlias(Origin origin) {
  const auto *argument = dyn_cast_or_null<Argument>(origin.root);
  return argument && argument->hasNoAliasAttr() && origin.indirections == 0;
}

namespace {

class Writes {
public:
  Writes(Function &kernel, FunctionAnalysisManager &analyses)
      : scopes(analyses.getResult<ScopedNoAliasAA>(kernel)),
        types(analyses.getResult<TypeBasedAA>(kernel)),
        query(analyses.getResult<AAManager>(kernel)) {
    if (std::optional<LaunchInfo> info = readLaunchRecord(kernel);
        info && info->has(LaunchInfo::NeedsWorkspace))
      workspace = kernel.getArg(kernel.arg_size() - 2);
    areKnown = all_of(instructions(kernel), [&](auto &i) { return add(i); }) &&
               writes.size() <= kMaxWrites;
  }

  bool mayReach(LoadInst &load) {
    Origin origin = findOrigin(load.getPointerOperand());
    // The scopes of an inlined function's parameters hold for one call only.
    MemoryLocation location = MemoryLocation::get(&load);
    location.AATags.Scope = getKernelScopes(location.AATags.Scope);
    location.AATags.NoAlias = getKernelScopes(location.AATags.NoAlias);
    return !areKnown || !origin.root || origin.isScratch() ||
           origin.root == workspace || any_of(writes, [&](const auto &write) {
             return mayReach(write.second, location, origin);
           });
  }

private:
  struct Write {
    Origin origin;
    MemoryLocation location;
  };

  bool add(Instruction &instruction);
  bool mayReach(const Write &write, const MemoryLocation &location,
                Origin origin);

  ScopedNoAliasAAResult &scopes;
  TypeBasedAAResult &types;
  SimpleAAQueryInfo query;
  const Value *workspace = nullptr;
  /// One of each kind.
  MapVector<std::tuple<const Value *, unsigned, AAMDNodes>, Write> writes;
  bool areKnown;
};

} // namespace

/// Fails if the kernel may write, or learn of writes, where it cannot see.
bool Writes::add(Instruction &instruction) {
  std::optional<MemoryLocation> location;
  if (auto *fill = dyn_cast<MemIntrinsic>(&instruction))
    location = MemoryLocation::getForDest(fill);
  else if (auto *call = dyn_cast<CallBase>(&instruction))
    return call->onlyReadsMemory() || onlySynchronizes(*call) ||
           endsKernel(*call);
  else if (instruction.mayWriteToMemory() || instruction.isAtomic())
    location = MemoryLocation::getOrNone(&instruction);
  if (!location)
    return true;

  Origin origin = findOrigin(location->Ptr);
  if (origin.isScratch() || (workspace && origin.root == workspace))
    return true;
  // What an atomic reads may say that another kernel, or the host, has written.
  if (!instruction.use_empty())
    return false;
  writes.insert({{origin.root, origin.indirections, location->AATags},
                 {origin, *location}});
  return true;
}

bool Writes::mayReach(const Write &write, const MemoryLocation &location,
                      Origin origin) {
  if (types.alias(location, write.location, query, nullptr) ==
      AliasResult::NoAlias)
    return false;
  if (scopes.alias(location, write.location, query, nullptr) ==
      AliasResult::NoAlias)
    return false;
  return !write.origin.root || write.origin.root == origin.root ||
         (!isNoAlias(origin) && !isNoAlias(write.origin));
}

PreservedAnalyses ReadOnlyLoadsPass::run(Function &kernel,
                                         FunctionAnalysisManager &analyses) {
  // Each round learns the origin of more pointers.
  bool foundPointer = kernel.hasKernelCallingConv();
  for (unsigned round = 0; foundPointer && round < kMaxIndirections; ++round) {
    foundPointer = false;
    Writes writes(kernel, analyses);
    for (Instruction &instruction : instructions(kernel)) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load || !load->isSimple() || isReadOnly(*load) ||
          writes.mayReach(*load))
        continue;
      load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(kernel.getContext(), {}));
      foundPointer |= load->getType()->isPointerTy();
    }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

/// Such a pointer is older than the launch, and so than its shared and local
/// memory.
PreservedAnalyses GlobalPointersPass::run(Function &kernel,
                                          FunctionAnalysisManager &) {
  if (any_of(kernel.getParent()->globals(), [](const GlobalVariable &global) {
        return global.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST;
      }))
    return PreservedAnalyses::all();
  for (Instruction &instruction : instructions(kernel)) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !(isReadOnly(*load) || isInitial(*load)) ||
        load->getType() != PointerType::get(kernel.getContext(), 0))
      continue;
    // The back end's inference of address spaces starts from such a pair.
    IRBuilder<> builder(load->getNextNode());
    Value *global = builder.CreateAddrSpaceCast(
        load, builder.getPtrTy(NVPTXAS::ADDRESS_SPACE_GLOBAL));
    load->replaceUsesWithIf(
        builder.CreateAddrSpaceCast(global, load->getType()),
        [&](Use &use) { return use.getUser() != global; });
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
