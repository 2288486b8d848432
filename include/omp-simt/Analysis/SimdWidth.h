// How many lanes a simd loop can use.

#ifndef OMP_SIMT_ANALYSIS_SIMDWIDTH_H
#define OMP_SIMT_ANALYSIS_SIMDWIDTH_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace mlir::omp_simt {

struct SimdWidth {
  unsigned lanes;
  /// Completes "the loop got that many lanes: ...".
  std::string reason;
};

/// The group width that would suit `simd` best, a power of two.
SimdWidth getPreferredWidth(omp::SimdOp simd);

/// The most lanes that may run iterations of `simd` side by side.
SimdWidth getSafeWidth(omp::SimdOp simd);

/// Allows `simd` only one lane, for the given reason.
void limitToOneLane(omp::SimdOp simd, const Twine &reason);

} // namespace mlir::omp_simt

#endif // OMP_SIMT_ANALYSIS_SIMDWIDTH_H
