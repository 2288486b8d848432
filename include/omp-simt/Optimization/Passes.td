// The optimizations on MLIR. Those on LLVM IR are in LLVMPasses.h.

#ifndef OMP_SIMT_OPTIMIZATION_PASSES_TD
#define OMP_SIMT_OPTIMIZATION_PASSES_TD

include "mlir/Pass/PassBase.td"

def CoarsenNestsPass : Pass<"omp-simt-coarsen-nests", "::mlir::ModuleOp"> {
  let summary = "Give each thread of a collapsed nest several outer steps";
  let description = [{
    In a `distribute parallel do` over a collapsed nest with a short body and no
    schedule, the outermost loop takes up to 8 steps at a time. A thread then
    finds its place in the nest once, and its steps share loads.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::omp_simt::SimtDialect"];
}

#endif // OMP_SIMT_OPTIMIZATION_PASSES_TD
