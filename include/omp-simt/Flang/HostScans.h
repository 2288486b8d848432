// Lets Flang compile the host half of a program that has `scan`.

#ifndef OMP_SIMT_FLANG_HOSTSCANS_H
#define OMP_SIMT_FLANG_HOSTSCANS_H

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace mlir::omp_simt {

bool hasScans(ModuleOp module);

/// Reads HLFIR in the generic syntax, and returns it with each scan loop run in
/// order by one thread, which Flang can translate.
FailureOr<std::string> serializeHostScans(StringRef path, MLIRContext &context);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_FLANG_HOSTSCANS_H
