// Turns variables into values, wherever each lane may keep its own copy.

#include "Analysis/Sharing.h"
#include "Support/Copies.h"
#include "Support/ModuleEditing.h"
#include "Support/Stage.h"
#include "Transforms/SplitAggregates.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/Mem2Reg.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_PROMOTEVARIABLESPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// Each round sees through one more level of pointers held in variables.
static constexpr unsigned kMaxRounds = 8;

/// Such as the store of a loop variable's final value to a by-copy scalar.
/// Every thread makes it, so left in, it is a race.
static bool eraseIfUnread(LLVM::AllocaOp variable, const PointerUses &uses) {
  if (uses.escapes || uses.isCompared || uses.isRead())
    return false;
  eraseAddress(variable);
  return true;
}

/// Handles, in time that depends on the variable's uses alone, the common case
/// that each load follows a store in its block or the only store.
static bool forwardStores(LLVM::AllocaOp variable, DominanceInfo &dominance) {
  DenseMap<Block *, SmallVector<LLVM::StoreOp, 2>> stores;
  SmallVector<LLVM::LoadOp> loads;
  unsigned storeCount = 0;
  for (Operation *user : variable->getUsers()) {
    if (auto load = dyn_cast<LLVM::LoadOp>(user)) {
      loads.push_back(load);
    } else if (auto store = dyn_cast<LLVM::StoreOp>(user)) {
      stores[store->getBlock()].push_back(store);
      ++storeCount;
    } else {
      return false;
    }
  }
  auto isEarlier = [](Operation *lhs, Operation *rhs) {
    return lhs->isBeforeInBlock(rhs);
  };
  for (auto &[block, inBlock] : stores)
    llvm::sort(inBlock, isEarlier);

  SmallVector<LLVM::StoreOp> sources;
  for (LLVM::LoadOp load : loads) {
    LLVM::StoreOp source;
    if (storeCount == 1) {
      source = stores.begin()->second.front();
    } else if (auto found = stores.find(load->getBlock());
               found != stores.end()) {
      auto *next = llvm::upper_bound(found->second, load, isEarlier);
      source = next == found->second.begin() ? nullptr : *std::prev(next);
    }
    if (!source || source.getValue().getType() != load.getType() ||
        !dominance.properlyDominates(source.getOperation(), load))
      return false;
    sources.push_back(source);
  }
  for (auto [load, source] : llvm::zip(loads, sources))
    load.replaceAllUsesWith(source.getValue());
  eraseAddress(variable);
  return true;
}

/// The one value that `argument` can have, if there is only one.
static Value getOnlyIncoming(BlockArgument argument) {
  Value only;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    Value incoming = branch
                         ? branch.getSuccessorOperands(
                               edge.getOperandNumber())[argument.getArgNumber()]
                         : Value();
    if (!incoming || (only && incoming != only && incoming != argument))
      return nullptr;
    if (incoming != argument)
      only = incoming;
  }
  return only;
}

namespace {

class Promoter {
public:
  Promoter(Function function, const Calls &calls, const DataLayout &layout)
      : function(function), calls(calls), layout(layout) {}

  void run() {
    eraseLifetimeMarkers();
    for (unsigned round = 0; round < kMaxRounds; ++round) {
      fold();
      bool changed = split();
      if (!promote() && !changed)
        break;
    }
    fold();
    eraseUnneededFrames(function);
  }

private:
  /// Variables are about to move, and debug information has only lines.
  void eraseLifetimeMarkers() {
    function.walk([](Operation *op) {
      if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, LLVM::DbgDeclareOp,
              LLVM::DbgValueOp>(op))
        op->erase();
    });
  }

  void fold() {
    // Inlined regions hand over addresses through such arguments.
    for (Block &block : function.getBody())
      for (BlockArgument argument : block.getArguments())
        if (Value only = getOnlyIncoming(argument))
          argument.replaceAllUsesWith(only);
    // Not converging leaves valid code.
    (void)applyPatternsGreedily(
        function, RewritePatternSet(function.getContext()),
        GreedyRewriteConfig()
            .setUseTopDownTraversal()
            .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Normal));
  }

  bool split() {
    bool changed = false;
    for (auto variable : collectOps<LLVM::AllocaOp>(function)) {
      PointerUses uses = PointerUseAnalysis(calls, layout).getUses(variable);
      changed |= eraseIfUnread(variable, uses) ||
                 splitAggregate(variable, uses, layout);
    }
    return changed;
  }

  bool promote() {
    Scopes scopes(function);
    SharingAnalysis analysis(function, scopes, calls);
    PointerUseAnalysis pointers(calls, layout);
    SmallVector<LLVM::AllocaOp> candidates;
    for (auto variable : collectOps<LLVM::AllocaOp>(function)) {
      PointerUses uses = pointers.getUses(variable);
      // A lane's own value cannot pass from one simd region to the next.
      if (variable->hasAttr(kPerLaneAttr) || uses.escapes || uses.isAtomic ||
          uses.isWrittenByCallee || getStaticCount(variable) != 1 ||
          !llvm::all_of(uses.accesses, [&](const PointerAccess &access) {
            return !access.writes ||
                   access.size == layout.getTypeSize(variable.getElemType());
          }))
        continue;
      Sharing sharing =
          analysis.getSharing(variable, uses, getStaticSize(variable, layout));
      if (!sharing.inTeam && !sharing.acrossTeams)
        candidates.push_back(variable);
    }

    DominanceInfo dominance(function);
    SmallVector<PromotableAllocationOpInterface> rest;
    bool changed = false;
    for (LLVM::AllocaOp variable : candidates)
      if (forwardStores(variable, dominance))
        changed = true;
      else if (!isCopied(variable))
        rest.push_back(variable);
    return promoteWithBlockArguments(rest, dominance) || changed;
  }

  bool
  promoteWithBlockArguments(ArrayRef<PromotableAllocationOpInterface> variables,
                            DominanceInfo &dominance) {
    // MLIR promotes only what the entry block allocates, and what it leaves
    // must return to its scope.
    Block *entry = &function.getBody().front();
    OpBuilder builder(function.getContext());
    SmallVector<PromotableAllocationOpInterface> standIns;
    SmallVector<LLVM::StoreOp> resets;
    for (PromotableAllocationOpInterface variable : variables) {
      // Otherwise a value would be carried round the loops and regions outside.
      builder.setInsertionPoint(variable);
      Type type = cast<LLVM::AllocaOp>(*variable).getElemType();
      resets.push_back(LLVM::StoreOp::create(
          builder, variable.getLoc(),
          LLVM::UndefOp::create(builder, variable.getLoc(), type),
          variable->getResult(0)));
      builder.setInsertionPointToStart(entry);
      Value one = LLVM::ConstantOp::create(builder, variable->getLoc(),
                                           builder.getI32Type(), 1);
      Operation *standIn = builder.clone(*variable);
      standIn->setOperand(0, one);
      standIn->setAttr(kStandInAttr,
                       builder.getI64IntegerAttr(standIns.size()));
      variable->replaceAllUsesWith(standIn);
      standIns.push_back(cast<PromotableAllocationOpInterface>(standIn));
    }
    bool changed = succeeded(
        tryToPromoteMemorySlots(standIns, builder, layout, dominance));
    for (auto left :
         llvm::make_early_inc_range(entry->getOps<LLVM::AllocaOp>()))
      if (auto index = left->getAttrOfType<IntegerAttr>(kStandInAttr)) {
        resets[index.getInt()].erase();
        left->replaceAllUsesWith(variables[index.getInt()].operator->());
        left.erase();
      }
    return changed;
  }

  static constexpr StringLiteral kStandInAttr = "stand_in";

  Function function;
  const Calls &calls;
  const DataLayout &layout;
};

struct PromoteVariables
    : mlir::omp_simt::impl::PromoteVariablesPassBase<PromoteVariables> {
  void runOnModule() override {
    keepCarriedVariables(getOperation());
    Calls calls(getOperation());
    DataLayout layout(getOperation());
    for (Function function : calls.getBottomUp())
      Promoter(function, calls, layout).run();
  }
};

} // namespace
