// How the lowering tells the LLVM passes about a loop that is shared out. A
// marker is inline PTX that computes its value, so that any LLVM can compile
// it, and that ends in one of these comments.

#ifndef OMP_SIMT_OPTIMIZATION_LOOPMARKERS_H
#define OMP_SIMT_OPTIMIZATION_LOOPMARKERS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace omp_simt {

/// Of `counter, stride, count, workers`, gives `counter`. Each of `stride`
/// workers counts from its own number, in steps of `stride`, while below
/// `count`. The body sees the counter only through the marker, and any worker
/// may take any iteration, at any time.
inline constexpr llvm::StringLiteral kIterationMarker = "// omp_simt.iteration";

/// Of `iteration, lower, step`, gives `lower + iteration * step`, which equals
/// the same in exact arithmetic with `iteration` unsigned.
inline constexpr llvm::StringLiteral kVariableMarker = "// omp_simt.variable";

/// Of `result, input, carry, inclusive`, gives `result`: the loop's one scan of
/// `input`, to which all its shuffles belong. The commutative operation that
/// gives `inclusive` is the combiner, and the scan is exclusive if `result` is
/// another value. Iterations must stay in order.
inline constexpr llvm::StringLiteral kScanMarker = "// omp_simt.scan";

/// Gives the scan's next carry, which LLVM would otherwise take apart.
inline constexpr llvm::StringLiteral kTotalMarker = "// omp_simt.total";

/// The lanes of a group, or all lanes of a block or of the grid. The last two
/// have run no other construct in their parallel region.
enum class Workers : uint8_t { Lanes, Block, Grid };

} // namespace omp_simt

#endif // OMP_SIMT_OPTIMIZATION_LOOPMARKERS_H
