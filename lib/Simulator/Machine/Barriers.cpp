// Block barriers, which count whole warps, and the report of a deadlock.
// A barrier's sources are its number, its thread count and its predicate.

#include "Check/Checker.h"
#include "Machine/Execution.h"

#include "absl/strings/str_format.h"

namespace omp_simt::sim {

constexpr size_t kMaxWaitersShown = 6;

static Site siteOf(const Block &block, const Warp &warp, const Path &path) {
  return {block.index, warp.index * kWarpSize + firstLane(path.lanes),
          path.inst, path.frame};
}

static uint32_t sourceOf(const Launch &launch, const Path &path, unsigned index,
                         unsigned lane) {
  return launch.read(*path.frame, path.inst->sources[index])[lane];
}

static BarrierKind kindOf(const Path &path) {
  return static_cast<BarrierKind>(path.inst->mode);
}

static void release(Warp &warp, const Barrier &barrier) {
  for (const Path &path : std::exchange(warp.paths, {})) {
    uint64_t value = barrier.trueThreads;
    if (kindOf(path) == BarrierKind::All)
      value = barrier.trueThreads == barrier.threads;
    else if (kindOf(path) == BarrierKind::Any)
      value = barrier.trueThreads != 0;
    for (Operand result : path.inst->results) {
      for (unsigned lane : Lanes{path.lanes})
        path.frame->rows[result.row][lane] = value;
      Checker::clearTaint(path.lanes, *path.frame, result);
    }
    warp.add(path.movedTo(path.inst + 1));
  }
}

static void openIfComplete(Launch &launch, Block &block, unsigned number) {
  Barrier &barrier = block.barriers[number];
  uint32_t expected =
      barrier.expectedWarps != 0 ? barrier.expectedWarps : block.liveWarps;
  if (barrier.arrivals == 0 || barrier.arrivals < expected)
    return;
  if (launch.checker)
    launch.checker->barrierOpened(block, number);
  for (unsigned index : Lanes{barrier.waitingWarps})
    release(block.warps[index], barrier);
  barrier = {};
}

static void checkAlignment(Launch &launch, const Site &site,
                           const Site &other) {
  if (site.inst == other.inst ||
      (!site.inst->aligned && !other.inst->aligned) ||
      !launch.isNews("divergent-barrier", site.inst, other.inst))
    return;
  launch.report("divergent-barrier",
                {{{"threads meet at different instructions, but 'bar' and "
                   "'.aligned' need them at the same one",
                   site},
                  {"the other one is", other}}});
}

static void arrive(Launch &launch, Block &block, Warp &warp) {
  const Path first = warp.paths.front();
  const unsigned leader = firstLane(first.lanes);
  const uint32_t number = sourceOf(launch, first, 0, leader);
  const uint32_t count = sourceOf(launch, first, 1, leader);
  const Site site = siteOf(block, warp, first);
  auto fail = [&](const std::string &what) {
    launch.fail(Result::IllegalInstruction, "divergent-barrier",
                {{{what, site}}});
  };
  if (number >= kBarriersPerBlock || count % kWarpSize != 0)
    return fail(absl::StrFormat("barrier %d for %d threads: the number must be "
                                "below 16 and the count a multiple of 32",
                                number, count));
  for (const Path &path : warp.paths)
    for (unsigned lane : Lanes{path.lanes})
      if (sourceOf(launch, path, 0, lane) != number ||
          sourceOf(launch, path, 1, lane) != count)
        return reportDeadlock(launch, block);

  Barrier &barrier = block.barriers[number];
  if (barrier.arrivals++ == 0) {
    barrier.expectedWarps = count / kWarpSize;
    barrier.firstArrival = first.inst;
    barrier.firstThread = site.thread;
  }
  auto warpsOf = [&](uint32_t stated) {
    return stated != 0 ? stated : block.warps.size();
  };
  if (warpsOf(barrier.expectedWarps) != warpsOf(count / kWarpSize))
    return fail(absl::StrFormat(
        "barrier %d is given %d threads here, but %d by an earlier warp",
        number, warpsOf(count / kWarpSize) * kWarpSize,
        warpsOf(barrier.expectedWarps) * kWarpSize));

  for (Path &path : warp.paths) {
    Step step(launch, block, warp, *path.frame, path.lanes);
    barrier.threads += std::popcount(path.lanes);
    barrier.trueThreads += std::popcount(step.where(path.inst->sources[2]));
    path.state = Path::InBarrier;
    if (launch.checker) {
      for (Operand source : path.inst->sources)
        Checker::requireInitialized(step, *path.inst, source, "a barrier");
      checkAlignment(launch, siteOf(block, warp, path), site);
    }
  }
  if (launch.checker) {
    // With a count, producers and consumers are meant to use different ones.
    if (count == 0)
      checkAlignment(launch, site,
                     {block.index, barrier.firstThread, barrier.firstArrival});
    launch.checker->barrierReached(block, warp, number);
  }
  if (kindOf(first) == BarrierKind::Arrive)
    release(warp, barrier);
  else
    barrier.waitingWarps |= laneBit(warp.index);
  openIfComplete(launch, block, number);
}

void resolveBarriers(Launch &launch, Block &block, Warp &warp) {
  if (warp.live == 0) {
    for (unsigned number = 0; number < kBarriersPerBlock; ++number)
      openIfComplete(launch, block, number);
  } else if (std::ranges::all_of(warp.paths, [](const Path &path) {
               return path.state == Path::AtBarrier;
             })) {
    arrive(launch, block, warp);
  }
}

static std::string describeWait(const Launch &launch, const Block &block,
                                const Warp &warp, const Path &path) {
  std::string who =
      absl::StrFormat("lanes 0x%08x of warp %d", path.lanes, warp.index);
  unsigned lane = firstLane(path.lanes);
  if (path.state == Path::Runnable)
    return who + " spin on memory that no running thread will change";
  if (path.state == Path::AtCollective)
    return absl::StrFormat(
        "%s wait for the rest of member mask 0x%08x", who,
        sourceOf(launch, path, path.inst->sources.size() - 1, lane));
  uint32_t number = sourceOf(launch, path, 0, lane);
  if (path.state == Path::AtBarrier)
    return absl::StrFormat("%s wait at barrier %d for the rest of their warp",
                           who, number);
  const Barrier &barrier = block.barriers[number];
  return absl::StrFormat("%s wait at barrier %d, which %d of %d warps reached",
                         who, number, barrier.arrivals,
                         barrier.expectedWarps != 0 ? barrier.expectedWarps
                                                    : block.liveWarps);
}

void reportDeadlock(Launch &launch, const Block &block) {
  std::vector<Remark> remarks;
  absl::flat_hash_set<std::pair<const Instruction *, Path::State>> shown;
  for (const Warp &warp : block.warps)
    for (const Path &path : warp.paths)
      if (remarks.size() < kMaxWaitersShown &&
          shown.emplace(path.inst, path.state).second)
        remarks.push_back({describeWait(launch, block, warp, path),
                           siteOf(block, warp, path)});
  launch.fail(Result::LaunchFailed, "deadlock", remarks);
}

} // namespace omp_simt::sim
