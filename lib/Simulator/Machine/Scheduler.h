// Decides which lanes run next. A subclass is one policy; the base class starts
// and retires blocks, and keeps any policy fair.

#ifndef OMP_SIMT_SIMULATOR_MACHINE_SCHEDULER_H
#define OMP_SIMT_SIMULATOR_MACHINE_SCHEDULER_H

#include "Machine/Execution.h"

#include <chrono>

namespace omp_simt::sim {

class Scheduler {
public:
  explicit Scheduler(Launch &launch)
      : launch(launch), totalBlocks(volumeOf(launch.grid)) {}
  virtual ~Scheduler() = default;

  void run();

protected:
  /// Runs some of the block's lanes. False if none of them can run.
  virtual bool runSome(Block &block) = 0;
  /// The position in `resident` at which to look for work first.
  virtual size_t chooseBlock(size_t previous) = 0;
  /// The index of the block that starts after `started` others.
  virtual uint64_t blockToStart(uint64_t started) = 0;
  /// How many blocks should be running if none is waiting for another.
  virtual size_t wantedBlocks() = 0;

  bool isAwake(const Path &path) const {
    return path.state == Path::Runnable && path.wakeEpoch <= launch.epoch;
  }
  /// Runs a warp for up to `budget` instructions, lagging lanes first, so that
  /// they reconverge. False if none of them can run.
  bool runConverging(Block &block, Warp &warp, uint32_t budget);

  Launch &launch;
  const uint64_t totalBlocks;
  std::vector<std::unique_ptr<Block>> resident;

private:
  std::unique_ptr<Block> makeBlock() const;
  bool canStartBlock() const;
  void startBlock();
  void retireBlock(size_t position);
  /// Nothing can run: starts more blocks, wakes sleepers or reports a deadlock.
  void resolveStall();
  bool spinsForever();
  uint64_t hashRegisters() const;
  void tick();
  void showProgress();

  std::vector<std::unique_ptr<Block>> spare;
  uint64_t started = 0;
  size_t current = 0;
  uint64_t nextTick = 0;
  uint64_t lastWaking = 0;
  uint64_t lastRotation = 0;

  uint64_t storesAtStall = 0;
  uint64_t stalls = 0;
  absl::flat_hash_set<uint64_t> stalledStates;

  std::optional<std::chrono::steady_clock::time_point> nextProgress;
  bool showsProgress = false;
};

std::unique_ptr<Scheduler> makeConvergedScheduler(Launch &launch);
std::unique_ptr<Scheduler> makeRandomScheduler(Launch &launch, uint64_t seed);

} // namespace omp_simt::sim

#endif // OMP_SIMT_SIMULATOR_MACHINE_SCHEDULER_H
