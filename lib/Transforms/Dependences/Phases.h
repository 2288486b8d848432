// Divides an iteration of a simd loop into phases, with barriers between them.

#ifndef OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_PHASES_H
#define OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_PHASES_H

#include "DependenceTest.h"

namespace mlir::omp_simt {

/// Numbers the barriers of an iteration, and pads each path to the same count:
/// lanes that took different branches then still synchronize at each of them.
class Phases {
public:
  /// With `isChecked`, for the version that runs if the conditions hold.
  Phases(ForOp loop, Subscripts &subscripts, DependenceTest &test,
         const DenseSet<Value> &temporaries, bool isChecked);

  /// What keeps the order, from the cheapest up.
  enum class Means { Nothing, Barriers, OneLane };
  Means getMeans() const;

  /// Applies that to the loop, or to its copy in `copies`.
  void apply(const IRMapping &copies) const;

private:
  /// The accesses so far that differ in nothing but their op.
  struct Earlier {
    Access access;
    /// How many barriers of its iteration come before the last.
    unsigned phase = 0;
    /// The step of the body that makes it.
    size_t step = 0;
  };
  struct Group {
    AccessedMemory memory;
    std::deque<Earlier> reads, writes;
  };

  void findLastIteration();
  void collect(Operation *root, SmallVectorImpl<Access> &accesses);
  unsigned addStep(ArrayRef<Access> accesses, unsigned phase);
  unsigned getPhaseAfter(const Earlier &first, const Access &second);
  Earlier &record(const Access &access);
  unsigned getEntryPhase(Block *block);
  void visitBlock(Block *block);
  void visitCycle(ArrayRef<Block *> cycle);

  ForOp loop;
  Subscripts &subscripts;
  const Aliases &aliases;
  DependenceTest &test;
  const DenseSet<Value> &temporaries;
  bool isChecked;

  SmallVector<Block *> blocks;
  DenseMap<Block *, size_t> positions;
  /// The blocks that no iteration but the last runs.
  DenseSet<Block *> inLastIteration;
  std::deque<Group> groups;
  DenseMap<Block *, unsigned> atEntry, atExit;
  SmallVector<std::pair<Operation *, unsigned>> barriers;
  size_t steps = 0;
  unsigned lastPhase = 0;
  /// An access that lanes cannot wait before.
  Operation *obstacle = nullptr;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_PHASES_H
