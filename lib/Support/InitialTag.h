// How the conversion to NVVM passes `omp_simt.initial` on to the LLVM passes.

#ifndef OMP_SIMT_LIB_SUPPORT_INITIALTAG_H
#define OMP_SIMT_LIB_SUPPORT_INITIALTAG_H

#include "llvm/ADT/StringRef.h"

namespace omp_simt {

/// A TBAA type with a root of its own: it may alias all others, and LLVM keeps
/// it when it copies or merges such loads.
inline constexpr llvm::StringLiteral kInitialType = "omp_simt.initial";

} // namespace omp_simt

#endif // OMP_SIMT_LIB_SUPPORT_INITIALTAG_H
