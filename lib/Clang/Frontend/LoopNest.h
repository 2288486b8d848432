// The loops that a directive collapses, as they are written.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_LOOPNEST_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_LOOPNEST_H

#include "Builder.h"

namespace omp_simt {

/// The number of loops before the first whose bounds depend on another's
/// variable.
unsigned countFixedLoops(const OMPLoopDirective *directive);

/// The last iteration is `a * b * c - 1`. Each count is a division, whose node
/// all of Sema's expressions share. None if they have another form.
SmallVector<BinaryOperator *> findCounts(OMPLoopDirective *directive);

/// Sema runs no iteration of an unsigned loop with `!=` that wraps round on its
/// way to the bound, as one down to -1 does.
void repairInequalities(Builder &make, OMPLoopDirective *directive);

/// A loop that runs in order does so over the private copy of its variable.
class LoopNest {
public:
  LoopNest(Builder &make, OMPLoopDirective *directive);

  /// One iteration of the first `shared` loops, with the code between them.
  Stmt *getBody(unsigned shared) const;
  /// The loops from `first` to before `end`, with an empty body.
  Stmt *runEmpty(unsigned first, unsigned end) const;

  /// From the outside in. For `tile` and its like, those that it generates.
  Stmts loops;
  bool isTransformed = false;

private:
  Stmt *restart(unsigned level, Stmt *body) const;
  Stmt *replaceLoop(Stmt *statement, Stmt *next, unsigned level,
                    unsigned shared) const;

  Builder &make;
  OMPLoopDirective *directive;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_LOOPNEST_H
