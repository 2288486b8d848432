// Orders a function's code so that running the lowest rank first makes lanes
// reconverge, whatever order the blocks have in the text: a weak topological
// order, in which each loop is contiguous and precedes its exits.

#include "Program/Program.h"

#include <algorithm>

namespace omp_simt::sim {
namespace {

/// Deeper loops keep their order of discovery, which bounds the time.
constexpr unsigned kMaxLoopDepth = 32;

struct BasicBlock {
  uint32_t begin = 0;
  uint32_t end = 0;
  absl::InlinedVector<uint32_t, 2> successors;
  /// The search that may visit the block, and Tarjan's numbers within it.
  uint32_t search = 0;
  uint32_t number = 0;
  uint32_t lowest = 0;
  bool onStack = false;
};

/// A strongly connected set of blocks. The first is the one entered first.
using Component = std::vector<uint32_t>;

class Ranker {
public:
  explicit Ranker(Function &function) : function(function) { findBlocks(); }

  void run() {
    const uint32_t entry = 0;
    rankFrom({&entry, 1}, /*search=*/0, /*depth=*/0);
  }

private:
  absl::InlinedVector<uint32_t, 2> targetsOf(const Instruction &inst) const {
    if (inst.flow == Flow::Branch)
      return {static_cast<uint32_t>(inst.immediate)};
    if (inst.flow != Flow::IndexedBranch)
      return {};
    const std::vector<uint32_t> &table = function.branchTables[inst.immediate];
    return {table.begin(), table.end()};
  }

  static bool endsBlock(const Instruction &inst) {
    return inst.flow == Flow::Branch || inst.flow == Flow::IndexedBranch ||
           inst.flow == Flow::Return || inst.flow == Flow::Exit;
  }

  void findBlocks() {
    const std::vector<Instruction> &code = function.code;
    std::vector<bool> starts(code.size() + 1);
    starts[0] = true;
    for (size_t i = 0; i < code.size(); ++i) {
      if (endsBlock(code[i]))
        starts[i + 1] = true;
      for (uint32_t target : targetsOf(code[i]))
        starts[target] = true;
    }
    std::vector<uint32_t> blockOf(code.size());
    for (uint32_t i = 0; i < code.size(); ++i) {
      if (starts[i])
        blocks.push_back({.begin = i});
      blocks.back().end = i + 1;
      blockOf[i] = blocks.size() - 1;
    }
    for (BasicBlock &block : blocks) {
      const Instruction &last = code[block.end - 1];
      for (uint32_t target : targetsOf(last))
        block.successors.push_back(blockOf[target]);
      if (last.guarded || !endsBlock(last))
        block.successors.push_back(blockOf[block.end]);
    }
  }

  /// Tarjan's algorithm, which finds components in reverse topological order.
  std::vector<Component> findComponents(std::span<const uint32_t> roots,
                                        uint32_t search) {
    std::vector<Component> components;
    std::vector<uint32_t> stack;
    std::vector<std::pair<uint32_t, size_t>> trail;
    uint32_t visited = 0;
    auto visit = [&](uint32_t index) {
      BasicBlock &block = blocks[index];
      if (block.search != search || block.number != 0)
        return false;
      block.number = block.lowest = ++visited;
      block.onStack = true;
      stack.push_back(index);
      trail.emplace_back(index, 0);
      return true;
    };
    for (uint32_t root : roots) {
      visit(root);
      while (!trail.empty()) {
        auto [index, edge] = trail.back();
        BasicBlock &block = blocks[index];
        if (edge < block.successors.size()) {
          uint32_t successor = block.successors[edge];
          if (visit(successor))
            continue;
          if (blocks[successor].onStack)
            block.lowest = std::min(block.lowest, blocks[successor].lowest);
          ++trail.back().second;
          continue;
        }
        trail.pop_back();
        if (block.lowest != block.number)
          continue;
        auto first = std::find(stack.rbegin(), stack.rend(), index).base() - 1;
        components.emplace_back(first, stack.end());
        stack.erase(first, stack.end());
        for (uint32_t member : components.back())
          blocks[member].onStack = false;
      }
    }
    return components;
  }

  void rankBlock(const BasicBlock &block) {
    for (uint32_t i = block.begin; i < block.end; ++i)
      function.code[i].rank = function.code[i].rankAfterLoop = nextRank++;
  }

  void rankFrom(std::span<const uint32_t> roots, uint32_t search,
                unsigned depth) {
    std::vector<Component> components = findComponents(roots, search);
    std::ranges::reverse(components);
    for (const Component &component : components) {
      const BasicBlock &header = blocks[component.front()];
      rankBlock(header);
      uint32_t inner = ++searches;
      for (uint32_t index : std::span(component).subspan(1)) {
        blocks[index].search = inner;
        blocks[index].number = 0;
        if (depth == kMaxLoopDepth)
          rankBlock(blocks[index]);
      }
      if (component.size() > 1 && depth < kMaxLoopDepth)
        rankFrom(header.successors, inner, depth + 1);
      function.code[header.begin].rankAfterLoop = nextRank++;
    }
  }

  Function &function;
  std::vector<BasicBlock> blocks;
  uint32_t searches = 0;
  uint32_t nextRank = 0;
};

} // namespace

void rankInstructions(Function &function) { Ranker(function).run(); }

} // namespace omp_simt::sim
