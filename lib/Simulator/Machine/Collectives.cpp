// Brings together the lanes of a member mask. Since sm_70 they may come from
// different instructions, if those have the same opcode and modifiers.

#include "Check/Checker.h"
#include "Machine/Execution.h"

#include "absl/strings/str_format.h"

namespace omp_simt::sim {

static bool areAlike(const Instruction &a, const Instruction &b) {
  return a.exchange == b.exchange && a.mode == b.mode && a.type == b.type;
}

static void readMembers(const Launch &launch, const Path &path,
                        Exchange &exchange) {
  const Row &masks = launch.read(*path.frame, path.inst->sources.back());
  for (unsigned lane : Lanes{path.lanes})
    exchange.members[lane] = masks[lane];
}

/// The lanes of `waiting` whose live members all wait with the same mask.
static LaneMask findReady(const Exchange &exchange, LaneMask waiting,
                          LaneMask live) {
  LaneMask ready = 0;
  for (LaneMask rest = waiting; rest != 0;) {
    LaneMask members = exchange.members[firstLane(rest)];
    LaneMask same = 0;
    for (unsigned lane : Lanes{members & waiting})
      same |= LaneMask{exchange.members[lane] == members} << lane;
    if ((members & live) == same)
      ready |= same;
    rest &= ~same;
  }
  return ready;
}

static void perform(Launch &launch, Block &block, Warp &warp,
                    std::span<const Path> parts, Exchange &exchange) {
  const Instruction &inst = *parts.front().inst;
  if (!inst.exchange) {
    if (launch.checker)
      launch.checker->warpSynchronized(block, warp, exchange);
    return;
  }
  std::array<Row, 3> gathered;
  for (size_t i = 0; i + 1 < inst.sources.size(); ++i) {
    if (parts.size() == 1 && !inst.sources[i].negated) {
      exchange.sources[i] = &launch.read(*parts[0].frame, inst.sources[i]);
      continue;
    }
    exchange.sources[i] = &gathered[i];
    for (const Path &part : parts) {
      Operand source = part.inst->sources[i];
      for (unsigned lane : Lanes{part.lanes})
        gathered[i][lane] = launch.read(*part.frame, source)[lane] ^
                            uint64_t { source.negated };
    }
  }
  inst.exchange(exchange, inst);
  if (launch.checker)
    launch.checker->exchanged(block, warp, parts, exchange);
  for (const Path &part : parts) {
    for (size_t i = 0; i < inst.results.size(); ++i) {
      uint32_t row = part.inst->results[i].row;
      if (row == SinkRow)
        continue;
      Row &target = part.frame->rows[row];
      if (part.lanes == kAllLanes)
        target = exchange.results[i];
      else
        for (unsigned lane : Lanes{part.lanes})
          target[lane] = exchange.results[i][lane];
    }
  }
}

bool tryCollective(const Step &step, const Path &path) {
  const Instruction &inst = *path.inst;
  Launch &launch = step.launch;
  ++(inst.exchange ? launch.statistics.shuffles
                   : launch.statistics.warpBarriers);
  if (launch.checker)
    Checker::requireInitialized(step, inst, inst.sources.back(), "a mask");
  Exchange exchange;
  readMembers(launch, path, exchange);
  for (unsigned lane : Lanes{path.lanes}) {
    if (hasLane(exchange.members[lane], lane))
      continue;
    step.fail(Result::IllegalInstruction, "wrong-mask", inst, lane,
              absl::StrFormat("lane %d is not in its member mask 0x%08x", lane,
                              exchange.members[lane]));
    return false;
  }
  exchange.lanes = findReady(exchange, path.lanes, step.warp.live);
  if (exchange.lanes == path.lanes) {
    perform(launch, step.block, step.warp, {&path, 1}, exchange);
    return true;
  }
  Path waiting = path;
  waiting.state = Path::AtCollective;
  step.warp.add(waiting);
  resolveCollectives(launch, step.block, step.warp);
  return false;
}

void resolveCollectives(Launch &launch, Block &block, Warp &warp) {
  absl::InlinedVector<Path, 4> released;
  LaneMask examined = 0;
  for (const Path &first : warp.paths) {
    if (first.state != Path::AtCollective || (first.lanes & ~examined) == 0)
      continue;
    Exchange exchange;
    LaneMask waiting = 0;
    for (const Path &path : warp.paths) {
      if (path.state != Path::AtCollective ||
          !areAlike(*path.inst, *first.inst))
        continue;
      readMembers(launch, path, exchange);
      waiting |= path.lanes;
    }
    examined |= waiting;
    exchange.lanes = findReady(exchange, waiting, warp.live);
    size_t start = released.size();
    for (Path &path : warp.paths) {
      if ((path.lanes & exchange.lanes) != 0)
        released.push_back(path.only(path.lanes & exchange.lanes));
      path.lanes &= ~exchange.lanes;
    }
    if (exchange.lanes != 0)
      perform(launch, block, warp, std::span(released).subspan(start),
              exchange);
  }
  warp.paths.erase(
      std::remove_if(warp.paths.begin(), warp.paths.end(),
                     [](const Path &path) { return path.lanes == 0; }),
      warp.paths.end());
  for (const Path &path : released)
    warp.add(path.movedTo(path.inst + 1));
}

} // namespace omp_simt::sim
