// Addresses in a loop's body as polynomials, to tell which iterations meet.

#ifndef OMP_SIMT_ANALYSIS_SUBSCRIPTS_H
#define OMP_SIMT_ANALYSIS_SUBSCRIPTS_H

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "omp-simt/Analysis/Calls.h"

#include <map>

namespace mlir::omp_simt {

/// Coefficients by their sorted factors. A factor is a value of which nothing
/// more is known; equal computations are the same factor.
using Polynomial = std::map<SmallVector<unsigned, 2>, int64_t>;

struct Subscript {
  Polynomial base, offset;
};

class Subscripts {
public:
  Subscripts(omp::LoopNestOp loop, const Calls &calls,
             const DataLayout &layout);

  /// Sees through the variables and descriptor copies that Flang uses.
  Subscript get(Value address);

  struct Distance {
    /// Whether `second` may reach, in a later iteration, what `first` reaches.
    bool mayBeForward = false;
    /// How many iterations later, if that is known.
    std::optional<int64_t> iterations;
  };
  /// For two accesses of at most `bytes` that have the same base.
  Distance getDistance(const Subscript &first, const Subscript &second,
                       int64_t bytes);

private:
  Polynomial evaluate(Value value);
  Polynomial compute(Value value);
  Polynomial evaluateLoad(LLVM::LoadOp load);
  Polynomial getFactor(const void *kind, std::vector<Polynomial> operands);

  omp::LoopNestOp loop;
  const DataLayout &layout;
  /// The ops in the body that write each base address.
  DenseMap<Value, SmallVector<Operation *, 1>> writers;
  DenseMap<Value, Polynomial> values;
  std::map<std::pair<const void *, std::vector<Polynomial>>, unsigned> factors;
  unsigned depth = 0;
};

} // namespace mlir::omp_simt

#endif // OMP_SIMT_ANALYSIS_SUBSCRIPTS_H
