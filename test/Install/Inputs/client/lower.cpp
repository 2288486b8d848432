// Adds omp-simt's lowering to a pass manager of its own: lower FILE.

#include "omp-simt/Pipeline/Pipeline.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::omp_simt::registerDialects(registry);
  mlir::MLIRContext context(registry);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);

  mlir::PassManager pm(&context);
  mlir::omp_simt::buildLoweringPipeline(pm, {.lanes = 8});
  if (!module || failed(pm.run(*module)))
    return 1;
  module->print(llvm::outs());
}
