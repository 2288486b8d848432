// Lets kernels call a `declare target indirect` function by the host's address.

#include "omp-simt/Offload/IndirectFunctions.h"

#include "Support/ModuleEditing.h"
#include "omp-simt/OffloadRuntime/ProgramTable.h"

using namespace mlir;
using namespace mlir::omp_simt;

void mlir::omp_simt::translateHostFunctions(ModuleOp program) {
  SymbolTableCollection symbols;
  // Until the runtime fills such a variable, it has the device's function.
  DenseMap<Type, SmallVector<std::pair<LLVM::GlobalOp, Function>>> byType;
  for (auto variable : program.getOps<LLVM::GlobalOp>())
    if (variable.getSymName().ends_with(::omp_simt::kHostFunctionSuffix))
      variable.walk([&](LLVM::AddressOfOp address) {
        if (Function function = address.getFunction(symbols))
          byType[function.getFunctionType()].emplace_back(variable, function);
      });
  if (byType.empty())
    return;
  program.walk([&](LLVM::CallOp call) {
    if (call.getCallee())
      return;
    Emitter emit(call);
    for (auto [variable, function] :
         byType.lookup(call.getCalleeFunctionType())) {
      Value callee = call.getOperand(0);
      auto onHost = emit.make<LLVM::LoadOp>(
          callee.getType(), emit.make<LLVM::AddressOfOp>(variable));
      onHost.setInvariant(true);
      call.setOperand(0, emit.select(emit.eq(callee, onHost),
                                     emit.make<LLVM::AddressOfOp>(function),
                                     callee));
    }
  });
}
