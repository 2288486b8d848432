// Hands what the alias analysis knows of a kernel to LLVM, as alias scopes.

#include "Analysis/Aliases.h"
#include "Analysis/MemoryAccess.h"
#include "Optimization/InitialLoads.h"
#include "Optimization/LLVMPasses.h"
#include "Support/ModuleEditing.h"
#include "Support/Stage.h"
#include "omp-simt/Optimization/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_MARKALIASESPASS
#include "omp-simt/Optimization/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// Accesses of further kinds stay unmarked, since each kind lists the others.
static constexpr size_t kMaxKinds = 512;

namespace {

/// The accesses that overlap the same others.
struct AccessKind {
  AccessedMemory memory;
  bool isWritten = false;
  LLVM::AliasScopeAttr scope;
  /// The scopes of the kinds that it cannot overlap.
  llvm::SetVector<Attribute> apart;
};

} // namespace

/// Stack memory, and shared memory, is used again for other variables.
static bool isScratch(const MemoryObject &object) {
  return object.isLocal() ||
         (object.global && object.kind == MemoryObject::Kind::Exclusive);
}

static bool mayOverlap(const AccessedMemory &lhs, const AccessedMemory &rhs,
                       const Aliases &aliases) {
  if (!isScratch(lhs.object) && !isScratch(rhs.object))
    return aliases.mayOverlap(lhs, rhs);
  return (isScratch(lhs.object) || !lhs.object.isKnown()) &&
         (isScratch(rhs.object) || !rhs.object.isKnown());
}

static ArrayAttr append(ArrayAttr list, ArrayRef<Attribute> more,
                        MLIRContext *context) {
  SmallVector<Attribute> all(more);
  if (list)
    llvm::append_range(all, list);
  return all.empty() ? nullptr : ArrayAttr::get(context, all);
}

/// `memory`, as `version` names it. All versions have the same parameters.
static AccessedMemory translate(AccessedMemory memory, Function version) {
  if (auto parameter = dyn_cast_if_present<BlockArgument>(memory.object.value))
    memory.object.value = version.getArgument(parameter.getArgNumber());
  return memory;
}

/// The versions of a kernel become one function, so they share their scopes.
static void markAccesses(ArrayRef<Function> versions,
                         const Footprints &footprints,
                         const FunctionSet &synchronizing) {
  Function kernel = versions.back();
  std::map<Function, Aliases> analyses;
  for (Function version : versions)
    markInitialLoads(
        version,
        analyses.try_emplace(version, version, footprints).first->second,
        synchronizing);
  auto mayOverlap = [&](const AccessedMemory &lhs, const AccessedMemory &rhs) {
    return llvm::any_of(analyses, [&](const auto &entry) {
      return ::mayOverlap(translate(lhs, entry.first),
                          translate(rhs, entry.first), entry.second);
    });
  };
  std::vector<AccessKind> kinds;
  std::map<SmallVector<size_t, 2>, SmallVector<LLVM::AliasAnalysisOpInterface>>
      opsByKinds;
  auto classify = [&](LLVM::AliasAnalysisOpInterface op) {
    if (isa<LLVM::CallOp>(op))
      return;
    const Aliases &aliases = analyses.at(op->getParentOfType<Function>());
    SmallVector<size_t, 2> own;
    for (const Effect &effect : footprints.getEffects(op)) {
      AccessedMemory memory = translate(aliases.getMemory(effect), kernel);
      auto kind = llvm::find_if(kinds, [&](const AccessKind &other) {
        return other.memory == memory ||
               (isScratch(other.memory.object) && isScratch(memory.object));
      });
      if (kind == kinds.end() && kinds.size() == kMaxKinds)
        return;
      own.push_back(kind - kinds.begin());
      (kind == kinds.end() ? kinds.emplace_back(AccessKind{.memory = memory})
                           : *kind)
          .isWritten |= effect.writes;
    }
    if (!own.empty())
      opsByKinds[own].push_back(op);
  };
  for (Function version : versions)
    version.walk(classify);

  MLIRContext *context = kernel.getContext();
  auto domain = LLVM::AliasScopeDomainAttr::get(
      context, StringAttr::get(context, ::omp_simt::kKernelScopes));
  for (AccessKind &kind : kinds)
    kind.scope = LLVM::AliasScopeAttr::get(domain);
  // One of two accesses naming the other is enough, so only what is written is
  // named.
  for (AccessKind &kind : kinds)
    for (const AccessKind &other : kinds)
      if (other.isWritten && !mayOverlap(kind.memory, other.memory))
        kind.apart.insert(other.scope);
  // A copy has two scopes, and both must be named.
  for (const auto &[own, ops] : opsByKinds)
    for (size_t index : own)
      for (AccessKind &kind : kinds)
        if (own.size() > 1 && !mayOverlap(kind.memory, kinds[index].memory))
          kind.apart.insert(kinds[index].scope);

  for (const auto &[own, ops] : opsByKinds) {
    llvm::SetVector<Attribute> scopes, apart = kinds[own.front()].apart;
    for (size_t index : own) {
      scopes.insert(kinds[index].scope);
      apart.remove_if(
          [&](Attribute scope) { return !kinds[index].apart.contains(scope); });
    }
    for (LLVM::AliasAnalysisOpInterface op : ops) {
      op.setAliasScopes(
          append(op.getAliasScopesOrNull(), scopes.getArrayRef(), context));
      op.setNoAliasScopes(
          append(op.getNoAliasScopesOrNull(), apart.getArrayRef(), context));
    }
  }
}

namespace {

struct MarkAliases : mlir::omp_simt::impl::MarkAliasesPassBase<MarkAliases> {
  void runOnModule() override {
    Calls calls(getOperation());
    DataLayout layout(getOperation());
    Footprints footprints(calls, layout);
    FunctionSet synchronizing = findSynchronizing(calls);
    // What a function's parameters promise holds for one call, which a scope
    // would outlast when LLVM inlines it.
    for (const auto &versions : collectVersions(getOperation()))
      markAccesses(versions, footprints, synchronizing);
  }
};

} // namespace
