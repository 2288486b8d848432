// Turns calls through pointers into a choice between direct calls.

#include "Support/ModuleEditing.h"
#include "Support/Stage.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/Passes.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_RESOLVEINDIRECTCALLSPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;

using FunctionNumbers = llvm::MapVector<Function, int64_t>;

static FunctionNumbers replaceAddresses(ModuleOp module) {
  SymbolTable symbols(module);
  FunctionNumbers numbers;
  for (auto address : collectOps<LLVM::AddressOfOp>(module)) {
    auto function = symbols.lookup<Function>(address.getGlobalName());
    if (!function)
      continue;
    // In C++, an odd one would be taken for a virtual member's.
    int64_t number =
        numbers.try_emplace(function, 2 * (numbers.size() + 1)).first->second;
    Emitter emit(address);
    address.replaceAllUsesWith(
        emit.make<LLVM::IntToPtrOp>(address.getType(), emit.i64(number))
            .getResult());
    address.erase();
  }
  return numbers;
}

static void dispatch(LLVM::CallOp call, const FunctionNumbers &numbers) {
  Emitter emit(call);
  Value number = emit.make<LLVM::PtrToIntOp>(emit.getI64Type(),
                                             call.getCalleeOperands().front());
  Block *after = emit.splitBlock();
  for (Value result : call->getResults())
    result.replaceAllUsesWith(
        after->addArgument(result.getType(), call.getLoc()));

  for (auto [function, candidate] : numbers) {
    if (function.getFunctionType() != call.getCalleeFunctionType())
      continue;
    Block *match = emit.addBlockBefore(after);
    Block *otherwise = emit.addBlockBefore(after);
    emit.make<LLVM::CondBrOp>(emit.eq(number, emit.i64(candidate)), match,
                              otherwise);
    emit.setInsertionPointToEnd(match);
    auto direct = emit.make<LLVM::CallOp>(function, call.getArgOperands());
    if (ArrayAttr attrs = call.getArgAttrsAttr())
      direct.setArgAttrsAttr(attrs);
    emit.make<LLVM::BrOp>(direct->getResults(), after);
    emit.setInsertionPointToEnd(otherwise);
  }

  emit.make<AssertOp>(emit.boolean(false),
                      "call through a pointer that is not the address of a "
                      "device function of that type");
  Values nothing;
  for (Type type : call->getResultTypes())
    nothing.push_back(emit.make<LLVM::PoisonOp>(type));
  emit.make<LLVM::BrOp>(nothing, after);
  call.erase();
}

namespace {

struct ResolveIndirectCalls
    : mlir::omp_simt::impl::ResolveIndirectCallsPassBase<ResolveIndirectCalls> {
  void runOnModule() override {
    FunctionNumbers numbers = replaceAddresses(getOperation());
    auto calls = collectOps<LLVM::CallOp>(getOperation());
    for (auto call : llvm::reverse(calls))
      if (!call.getCallee())
        dispatch(call, numbers);
  }
};

} // namespace
