// Makes the name of a global or static variable mean, in a construct, what
// OpenMP says: its private or mapped copy, or else itself. For both sides.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_GLOBALS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_GLOBALS_H

#include "Definitions.h"

namespace omp_simt {

/// Whether `variable` is one object on the device, though `target` captures it.
bool isDeviceGlobal(const VarDecl *variable,
                    const OMPExecutableDirective *target);

/// Makes the references in `code` lead to the copies that its regions have.
void keepReferences(Builder &make, Stmt *code);

/// It must come before the other consumers that change directives.
std::unique_ptr<ASTConsumer> createGlobalResolver();

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_GLOBALS_H
