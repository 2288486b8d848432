// Sema's rectangle around a nest that is not rectangular loses some iterations
// and invents others, so a region would differ when it falls back to the host.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_HOSTNESTS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_HOSTNESTS_H

#include "clang/AST/ASTConsumer.h"

#include <memory>

namespace omp_simt {

/// Makes the host share out only the loops before the first whose bounds vary,
/// and run the others in order. It must come before the code generator.
std::unique_ptr<clang::ASTConsumer> createHostNestRepairer();

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_HOSTNESTS_H
