// Inlines calls. MLIR's inliner does not enter OpenMP constructs.

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/IRMapping.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/ModuleEditing.h"
#include "omp-simt/Transforms/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_INLINECALLSPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

/// Bounds the growth per call, so that nested calls cannot explode.
static constexpr size_t kMaxCalleeOperations = 3000;

namespace {

struct Callee {
  bool isInlinable = false;
  bool hasConstructs = false;
};

} // namespace

static Callee describe(Function function, const Calls &calls) {
  Callee callee;
  size_t operations = 0;
  bool returns = false;
  function.walk([&](Operation *op) {
    ++operations;
    returns |= isa<LLVM::ReturnOp>(op);
    callee.hasConstructs |=
        isa_and_present<omp::OpenMPDialect>(op->getDialect());
  });
  bool copiesArguments =
      llvm::any_of(llvm::seq(function.getNumArguments()), [&](unsigned index) {
        return function.getArgAttr(index,
                                   LLVM::LLVMDialect::getByValAttrName());
      });
  callee.isInlinable = returns && operations <= kMaxCalleeOperations &&
                       !calls.isRecursive(function) && !function.isVarArg() &&
                       !function.isNoInline() && !copiesArguments &&
                       !getEntryLevel(function);
  return callee;
}

/// What a callee says about aliasing holds for one call, but its copy may run
/// many times in the caller, with other arguments.
static void dropAliasInformation(Operation *op) {
  if (auto access = dyn_cast<LLVM::AliasAnalysisOpInterface>(op)) {
    access.setTBAATags(nullptr);
    access.setAliasScopes(nullptr);
    access.setNoAliasScopes(nullptr);
  }
}

static void inlineCall(LLVM::CallOp call, Function callee) {
  Region body;
  IRMapping mapping;
  callee.getBody().cloneInto(&body, mapping);
  body.walk([&](Operation *op) {
    op->setLoc(CallSiteLoc::get(op->getLoc(), call.getLoc()));
    dropAliasInformation(op);
  });
  Emitter emit(call);
  Value frame = emit.make<LLVM::StackSaveOp>(emit.getPointerType());
  call->replaceAllUsesWith(emit.moveRegion(body, call.getArgOperands()));
  emit.make<LLVM::StackRestoreOp>(frame);
  call.erase();
}

/// Places where the verifier of `omp` allows no further constructs.
static bool acceptsConstructs(Operation *call) {
  auto parallel = dyn_cast<omp::ParallelOp>(call->getParentOp());
  return call->getParentOfType<Function>() &&
         !(parallel && parallel.isComposite());
}

namespace {

struct InlineCalls : mlir::omp_simt::impl::InlineCallsPassBase<InlineCalls> {
  void runOnOperation() override {
    Calls calls(getOperation());
    DenseMap<Function, Callee> callees;
    auto inlineInto = [&](Operation *caller) {
      auto sites = collectOps<LLVM::CallOp>(caller);
      for (auto call : llvm::reverse(sites)) {
        Function function = calls.getDefinedCallee(call);
        Callee callee = function ? callees.lookup(function) : Callee();
        if (callee.isInlinable &&
            (!callee.hasConstructs || acceptsConstructs(call)))
          inlineCall(call, function);
      }
    };
    for (Function function : calls.getBottomUp()) {
      inlineInto(function);
      callees[function] = describe(function, calls);
    }
    for (Operation &op : getOperation().getOps())
      if (isa<omp::PrivateClauseOp, omp::DeclareReductionOp>(op))
        inlineInto(&op);
    eraseUnreachableFunctions(getOperation());
  }
};

} // namespace
