// For NVPTX, Clang passes every class `byval`. A callee would then get a
// bitwise copy of an object that the caller has constructed, and destroys.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_OBJECTARGUMENTS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_OBJECTARGUMENTS_H

#include "clang/AST/ASTContext.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Type;
} // namespace llvm

namespace omp_simt {

class ObjectArguments {
public:
  /// At the end of the file, before the code generator.
  void findClasses(clang::ASTContext &context, clang::CodeGenerator &generator);
  /// Passes objects of those classes by their addresses, as the host does.
  void repair(llvm::Module &code) const;

private:
  llvm::DenseSet<llvm::Type *> classes;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_OBJECTARGUMENTS_H
