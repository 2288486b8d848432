// What the MLIR passes and the LLVM passes agree on.

#ifndef OMP_SIMT_LIB_SUPPORT_CONVENTIONS_H
#define OMP_SIMT_LIB_SUPPORT_CONVENTIONS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::omp_simt {

inline constexpr llvm::StringLiteral kTargetTriple = "nvptx64-nvidia-cuda";

/// The memory model annotation on an `atomicrmw` that the lanes of a warp
/// should share. Losing it costs time only.
inline constexpr llvm::StringLiteral kAnnotationPrefix = "omp_simt";
inline constexpr llvm::StringLiteral kPerWarpAnnotation = "per_warp";

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_SUPPORT_CONVENTIONS_H
