// Whether an access may reach, in a later iteration of a loop, what another has
// reached in an earlier one.

#ifndef OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_DEPENDENCETEST_H
#define OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_DEPENDENCETEST_H

#include "Invariants.h"

#include <set>

namespace mlir::omp_simt {

struct Access {
  /// Null if it stands for many.
  Operation *op;
  AccessedMemory memory;
  bool writes;
  /// Of its first byte, if that is known.
  std::optional<Polynomial> address;
  int64_t bytes = 0;
  /// It reaches all those bytes whenever its block runs.
  bool isWhole = false;

  static Access of(Operation *op, const Effect &effect, Subscripts &subscripts);
};

/// `start` plus each `step` times a number from 0 to its `last`.
struct Distances {
  struct Term {
    Polynomial step, last;
    auto operator<=>(const Term &) const = default;
  };
  Polynomial start;
  std::vector<Term> terms;

  auto operator<=>(const Distances &) const = default;
};

/// Holds if no distance from the first access to the second lets them overlap.
/// With `moduli`, the distances are those in the range plus any of their
/// multiples.
struct DistanceCheck {
  Distances distances;
  std::vector<Polynomial> moduli;
  int64_t firstBytes, secondBytes;

  auto operator<=>(const DistanceCheck &) const = default;
};

/// What must hold, when the loop starts, for it to have no dependence.
struct Conditions {
  /// Of each list, one check must hold.
  std::set<std::vector<DistanceCheck>> distances;
  /// The arrays that these parameters describe must not overlap.
  SetVector<std::pair<Value, Value>> arrays;

  size_t size() const { return distances.size() + arrays.size(); }
};

class DependenceTest {
public:
  /// The loops of the nest before `firstLevel` are known to carry nothing.
  DependenceTest(ForOp loop, Subscripts &subscripts, size_t firstLevel = 0);

  enum class Answer { Never, UnlessChecked, Maybe };
  /// `first` stands before `second` in the body. For `UnlessChecked`, adds to
  /// the conditions.
  Answer run(const Access &first, const Access &second);

  /// The same for two accesses of one iteration, in either order.
  Answer runInIteration(const Access &first, const Access &second);

  Conditions conditions;
  Invariants invariants;

private:
  /// An address as `start` plus a multiple of each symbol that varies.
  struct Linear {
    Polynomial start;
    std::map<Polynomial::Factors, Polynomial> steps;
  };
  Linear split(const Polynomial &address) const;
  Answer runAtLevel(const Access &first, const Access &second, size_t level,
                    std::vector<DistanceCheck> &checks);
  bool isStride(const Polynomial &polynomial) const;
  bool canCheck(const DistanceCheck &check);

  ForOp loop;
  Subscripts &subscripts;
  size_t firstLevel;
  SmallVector<unsigned, 2> counters;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_LIB_TRANSFORMS_DEPENDENCES_DEPENDENCETEST_H
