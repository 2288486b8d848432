// The functions and variables of a file, as the parser finishes them.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_DEFINITIONS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_DEFINITIONS_H

#include "Builder.h"
#include "clang/Sema/SemaConsumer.h"

namespace omp_simt {

/// Before the code generator, it sees each function that has a body, variable
/// and field, perhaps twice. It sees no template, and nothing after an error.
class DefinitionConsumer : public SemaConsumer {
protected:
  virtual void visit(Decl *definition) = 0;
  void InitializeSema(Sema &current) override { sema = &current; }

  Sema *sema = nullptr;

private:
  bool HandleTopLevelDecl(DeclGroupRef group) override;
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    enter(function);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    enter(variable);
  }
  void enter(Decl *declaration);
};

/// The body and the initializers of `definition`.
Stmts getCode(Decl *definition);

void reportError(ASTContext &context, SourceLocation where,
                 const Twine &message);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_DEFINITIONS_H
