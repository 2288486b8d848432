// What the host's AST needs, so that a region gets its data, and gives the same
// result when it falls back to the host.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_HOSTREPAIRS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_HOSTREPAIRS_H

#include "Definitions.h"
#include "MapItems.h"

namespace omp_simt {

/// Makes the host share out only the loops before the first whose bounds vary,
/// and run the others in order.
void repairNest(Builder &make, OMPLoopDirective *directive);

/// It comes after `repairNest`.
void repairConditionals(Builder &make, OMPExecutableDirective *directive);

/// Makes a device construct list its items for our runtime.
void replaceMapClauses(Builder &make, Mappers &mappers,
                       OMPExecutableDirective *directive);

/// It comes after `replaceMapClauses`.
void repairTargetScalars(Builder &make, OMPExecutableDirective *directive);

/// Applies these to each directive, and refuses what Clang would get wrong.
std::unique_ptr<ASTConsumer> createHostRepairer();

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_HOSTREPAIRS_H
