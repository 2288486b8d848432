// Helps Clang with the `declare target` variables that it loses, on both sides.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_DECLARETARGET_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_DECLARETARGET_H

#include "clang/CodeGen/CodeGenAction.h"

namespace omp_simt {

/// `hasUnifiedMemory` is read when the file has ended.
std::unique_ptr<clang::ASTConsumer>
createVariableKeeper(clang::CodeGenAction &action,
                     const bool &hasUnifiedMemory);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_DECLARETARGET_H
