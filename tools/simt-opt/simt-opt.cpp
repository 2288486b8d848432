// mlir-opt with the omp_simt dialect and passes.

#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "omp-simt/Pipeline/Pipeline.h"

int main(int argc, char **argv) {
  mlir::registerAllPasses();
  mlir::omp_simt::registerPasses();
  mlir::DialectRegistry registry;
  mlir::omp_simt::registerDialects(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "OpenMP simd on warp lanes\n", registry));
}
