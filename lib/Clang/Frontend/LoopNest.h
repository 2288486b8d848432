// The loops that a directive collapses, as they are written.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_LOOPNEST_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_LOOPNEST_H

#include "Builder.h"

namespace omp_simt {

/// The number of loops before the first whose bounds depend on another's
/// variable.
unsigned countFixedLoops(const OMPLoopDirective *directive);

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
