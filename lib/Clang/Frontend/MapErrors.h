// To see what a target region must map, Sema tries each member access as if it
// were in a map clause, and reports `f(i).x` as an error of that clause.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_MAPERRORS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_MAPERRORS_H

#include "PragmaWatcher.h"

namespace omp_simt {

/// Keeps that error only where it points into a directive.
void filterMapErrors(clang::DiagnosticsEngine &engine,
                     const PragmaWatcher &watcher);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_MAPERRORS_H
