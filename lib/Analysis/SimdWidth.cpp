// How many lanes a simd loop can use.

#include "omp-simt/Analysis/SimdWidth.h"

#include "mlir/IR/Matchers.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// The trip count of `loop` if it is a constant, saturated at the warp size.
static std::optional<unsigned> getShortTripCount(omp::LoopNestOp loop) {
  uint64_t total = 1;
  for (auto [lowerValue, upperValue, stepValue] :
       llvm::zip(loop.getLoopLowerBounds(), loop.getLoopUpperBounds(),
                 loop.getLoopSteps())) {
    APInt lower, upper, step;
    if (!matchPattern(lowerValue, m_ConstantInt(&lower)) ||
        !matchPattern(upperValue, m_ConstantInt(&upper)) ||
        !matchPattern(stepValue, m_ConstantInt(&step)) || step.isZero())
      return std::nullopt;
    unsigned bits = 2 + std::max({lower.getBitWidth(), upper.getBitWidth(),
                                  step.getBitWidth()});
    APInt span = upper.sext(bits) - lower.sext(bits);
    if (step.isNegative())
      span.negate();
    if (!loop.getLoopInclusive())
      --span;
    total *=
        span.isNegative()
            ? 0
            : (span.udiv(step.sext(bits).abs()) + 1).getLimitedValue(kWarpSize);
    total = std::min<uint64_t>(total, kWarpSize);
  }
  return total;
}

void mlir::omp_simt::limitToOneLane(omp::SimdOp simd, const Twine &reason) {
  simd->setAttr(kOneLaneAttr, StringAttr::get(simd.getContext(), reason));
}

SimdWidth mlir::omp_simt::getSafeWidth(omp::SimdOp simd) {
  if (auto reason = simd->getAttrOfType<StringAttr>(kOneLaneAttr))
    return {1, reason.str()};
  if (simd.getIfExpr() && matchPattern(simd.getIfExpr(), m_Zero()))
    return {1, "its if clause is false"};
  if (simd.getSimdlen() == 1U)
    return {1, "it has simdlen(1)"};
  uint64_t safelen = simd.getSafelen().value_or(kWarpSize);
  if (safelen < kWarpSize)
    return {static_cast<unsigned>(safelen),
            llvm::formatv("it has safelen({0})", safelen)};
  return {kWarpSize, "that is a whole warp"};
}

SimdWidth mlir::omp_simt::getPreferredWidth(omp::SimdOp simd) {
  SimdWidth width = getSafeWidth(simd);
  width.lanes = llvm::bit_ceil(width.lanes);
  if (std::optional<uint64_t> simdlen = simd.getSimdlen()) {
    if (*simdlen <= width.lanes)
      width = {static_cast<unsigned>(llvm::bit_floor(*simdlen)),
               llvm::formatv("it has simdlen({0})", *simdlen)};
    return width;
  }
  // Code that names lanes was written for a whole warp.
  bool namesLanes =
      simd.getRegion()
          .walk([](Operation *op) {
            return isa<GroupOpInterface, LaneIdOp>(op) && !isa<BarrierOp>(op)
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted();
  std::optional<unsigned> trips =
      getShortTripCount(cast<omp::LoopNestOp>(simd.getWrappedLoop()));
  if (!namesLanes && trips && llvm::bit_ceil(*trips) < width.lanes)
    width = {llvm::bit_ceil(*trips),
             llvm::formatv("it has {0} iterations", *trips)};
  return width;
}
