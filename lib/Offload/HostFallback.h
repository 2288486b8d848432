// Repairs of the host's version of target regions, for Clang's code and
// Flang's.

#ifndef OMP_SIMT_LIB_OFFLOAD_HOSTFALLBACK_H
#define OMP_SIMT_LIB_OFFLOAD_HOSTFALLBACK_H

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::omp_simt {

/// A target region and each of its teams start with one thread. libomp leaves
/// the first in the encountering team, and gives the others idle threads. No
/// LLVM pass may have run on `code`.
void repairHostFallback(llvm::Module &code);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_OFFLOAD_HOSTFALLBACK_H
