// Registers the omp_simt dialect and holds its generated code.

#include "omp-simt/Dialect/SimtOps.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::omp_simt;

#include "omp-simt/Dialect/SimtDialect.cpp.inc"
#include "omp-simt/Dialect/SimtEnums.cpp.inc"
#include "omp-simt/Dialect/SimtInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "omp-simt/Dialect/SimtOps.cpp.inc"

void SimtDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "omp-simt/Dialect/SimtOps.cpp.inc"
      >();
}

Operation *SimtDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  return LLVM::ConstantOp::materialize(builder, value, type, loc);
}
