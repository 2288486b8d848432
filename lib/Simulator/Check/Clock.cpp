// The trie behind a vector clock. Its key is the block, then the warp.

#include "Check/Clock.h"

#include <algorithm>

namespace omp_simt::sim {

constexpr unsigned kDigitBits = 3;
constexpr unsigned kFanOut = 1U << kDigitBits;
/// The height of a block's node, below which the warp's number is the key.
constexpr unsigned kBlockHeight = 2;

struct Clock::Node {
  /// Zero for a leaf.
  unsigned height = 0;
  /// Known of all threads below.
  Time floor = 0;
};

namespace {

using Pointer = std::shared_ptr<const Clock::Node>;

struct Leaf : Clock::Node {
  LaneTimes times = {};
};

struct Branch : Clock::Node {
  std::array<Pointer, kFanOut> children;
};

} // namespace

static const Leaf &asLeaf(const Clock::Node &node) {
  return static_cast<const Leaf &>(node);
}

static const Branch &asBranch(const Clock::Node &node) {
  return static_cast<const Branch &>(node);
}

static unsigned digitOf(WarpId id, unsigned height) {
  uint64_t key = uint64_t{id.block} << (kBlockHeight * kDigitBits) | id.warp;
  return (key >> ((height - 1) * kDigitBits)) % kFanOut;
}

unsigned Clock::depthFor(uint64_t blocks) {
  unsigned bits = std::min<unsigned>(std::bit_width(blocks - 1), 32);
  return kBlockHeight + (bits + kDigitBits - 1) / kDigitBits;
}

Time Clock::timeOf(WarpId id, unsigned lane) const {
  Time time = 0;
  for (const Node *node = root.get(); node;
       node = asBranch(*node).children[digitOf(id, node->height)].get()) {
    if (node->height == 0)
      return std::max(time, asLeaf(*node).times[lane]);
    time = std::max(time, node->floor);
  }
  return time;
}

static void raiseTimes(LaneTimes &times, const LaneTimes &other) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    times[lane] = std::max(times[lane], other[lane]);
}

/// Returns one of its arguments where it can, so that nodes stay shared.
static Pointer joined(const Pointer &a, const Pointer &b) {
  if (!a || !b || a == b)
    return a ? a : b;
  if (a->height == 0) {
    Leaf leaf = asLeaf(*a);
    raiseTimes(leaf.times, asLeaf(*b).times);
    if (leaf.times == asLeaf(*b).times)
      return b;
    return leaf.times == asLeaf(*a).times ? a : std::make_shared<Leaf>(leaf);
  }
  Branch branch{{a->height, std::max(a->floor, b->floor)}, {}};
  for (unsigned i = 0; i < kFanOut; ++i)
    branch.children[i] =
        joined(asBranch(*a).children[i], asBranch(*b).children[i]);
  for (const Pointer *side : {&b, &a})
    if (branch.floor == (*side)->floor &&
        branch.children == asBranch(**side).children)
      return *side;
  return std::make_shared<Branch>(std::move(branch));
}

void Clock::join(const Clock &other) {
  if (other.root && other.root != root)
    root = joined(root, other.root);
}

static Pointer raised(const Pointer &node, unsigned height, WarpId id,
                      Time blockTime, const LaneTimes &times) {
  if (height == 0) {
    auto leaf = std::make_shared<Leaf>(node ? asLeaf(*node) : Leaf{});
    raiseTimes(leaf->times, times);
    return leaf;
  }
  auto branch = node ? std::make_shared<Branch>(asBranch(*node))
                     : std::make_shared<Branch>(Branch{{height}, {}});
  if (height == kBlockHeight)
    branch->floor = std::max(branch->floor, blockTime);
  Pointer &child = branch->children[digitOf(id, height)];
  child = raised(child, height - 1, id, blockTime, times);
  return branch;
}

void Clock::raise(unsigned depth, WarpId id, Time blockTime,
                  const LaneTimes &times) {
  root = raised(root, depth, id, blockTime, times);
}

} // namespace omp_simt::sim
