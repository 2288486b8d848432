// Chooses each kernel's group width and, where it may, its block size.

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Analysis/Calls.h"
#include "omp-simt/Analysis/SimdWidth.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/Transforms/Emitter.h"
#include "omp-simt/Transforms/Passes.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_CHOOSELANESPASS
#include "omp-simt/Transforms/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;
using ::omp_simt::kDefaultBlockSize;
using ::omp_simt::kMaxBlockSize;

namespace {

/// What a kernel and its callees ask for.
struct Demands {
  bool usesLanes = false;
  unsigned lanes = 1;
  omp::TeamsOp teams;
  bool hasParallel = false;
  /// Some parallel region has no `num_threads`.
  bool takesAllThreads = false;
  bool hasDynamicNumThreads = false;
  /// The largest constant `num_threads`.
  int64_t numThreads = 0;
  /// The program can tell how many threads it got.
  bool countsThreads = false;

  void add(Operation *op);
};

} // namespace

void Demands::add(Operation *op) {
  if (auto simd = dyn_cast<omp::SimdOp>(op)) {
    usesLanes = true;
    if (!simd->getParentOfType<omp::SimdOp>())
      lanes = std::max(lanes, getPreferredWidth(simd).lanes);
  } else if (isa<SimdEnterOp>(op)) {
    usesLanes = true;
    lanes = kWarpSize;
  } else if (auto construct = dyn_cast<omp::TeamsOp>(op)) {
    teams = construct;
  } else if (auto parallel = dyn_cast<omp::ParallelOp>(op)) {
    hasParallel = true;
    if (parallel->getParentOfType<omp::ParallelOp>())
      return;
    std::optional<int64_t> count = getConstant(parallel.getNumThreads());
    numThreads = std::max(numThreads, count.value_or(0));
    takesAllThreads |= !parallel.getNumThreads();
    hasDynamicNumThreads |= parallel.getNumThreads() && !count;
  } else if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    countsThreads |= call.getCallee().value_or("").starts_with("omp_get_");
  }
}

/// 0 leaves the choice to the launcher, which knows the clauses' values and the
/// environment.
static unsigned chooseBlockSize(Demands demands, unsigned lanes) {
  if (!demands.hasParallel)
    return lanes;
  int64_t most = kMaxBlockSize / lanes;
  Value limitClause = demands.teams ? demands.teams.getThreadLimit() : Value();
  std::optional<int64_t> limit = getConstant(limitClause);
  if (limitClause && !limit)
    return 0;
  if (!limit && demands.teams &&
      (demands.hasDynamicNumThreads ||
       (demands.takesAllThreads && demands.countsThreads)))
    return 0;
  int64_t threads = demands.numThreads;
  if (demands.takesAllThreads)
    threads = std::max(threads, limit.value_or(kDefaultBlockSize / lanes));
  if (demands.hasDynamicNumThreads)
    threads = most;
  return std::min({threads, limit.value_or(most), most}) * lanes;
}

static unsigned chooseWidth(const Demands &demands, unsigned requested) {
  if (!demands.usesLanes)
    return 1;
  if (requested)
    return requested;
  // A program can count its threads but not its lanes, so lanes give way.
  int64_t threads = std::clamp<int64_t>(demands.numThreads, 1, kMaxBlockSize);
  return std::min<unsigned>(demands.lanes,
                            llvm::bit_floor<unsigned>(kMaxBlockSize / threads));
}

static void configure(Function kernel, const Calls &calls, unsigned requested) {
  Demands demands;
  for (Function function : calls.getReachable(kernel))
    function.walk([&](Operation *op) { demands.add(op); });

  unsigned lanes =
      getGroupWidth(kernel).value_or(chooseWidth(demands, requested));
  Builder builder(kernel);
  kernel->setAttr(kLanesAttr, builder.getI32IntegerAttr(lanes));
  kernel->setAttr(kLevelAttr,
                  builder.getStringAttr(stringifyLevel(
                      demands.hasParallel ? Level::Team : Level::Thread)));

  updateLaunchInfo(kernel, [&](LaunchInfo &info) {
    if (demands.hasParallel)
      info.flags |= LaunchInfo::HasParallel;
    if (demands.teams) {
      info.flags |= LaunchInfo::HasTeams;
      info.numTeams = std::clamp<int64_t>(
          getConstant(demands.teams.getNumTeamsUpper()).value_or(0), 0,
          INT32_MAX);
    }
    if (kernel->hasAttr(kManagedLaunchAttr) && !info.blockSize)
      info.blockSize = chooseBlockSize(demands, lanes);
    info.maxBlockSize = info.blockSize ? info.blockSize : kMaxBlockSize;
  });
}

namespace {

struct ChooseLanes : mlir::omp_simt::impl::ChooseLanesPassBase<ChooseLanes> {
  using Base::Base;

  void runOnOperation() override {
    if (lanes != 0 && !isValidGroupWidth(lanes)) {
      emitError(getOperation().getLoc(),
                "expected 1, 2, 4, 8, 16 or 32 lanes, but got ")
          << lanes.getValue();
      return signalPassFailure();
    }
    Calls calls(getOperation());
    for (Function function : getOperation().getOps<Function>())
      if (isKernel(function) && !getEntryLevel(function))
        configure(function, calls, lanes);
  }
};

} // namespace
