// The items of a target construct: those of its clauses, and those that OpenMP
// implies for `this` and for closures.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_IMPLICITMAPS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_IMPLICITMAPS_H

#include "MapItems.h"

namespace omp_simt {

Stmts listKernelItems(Builder &make, Mappers &mappers, Expr *list,
                      OMPExecutableDirective *target);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_IMPLICITMAPS_H
