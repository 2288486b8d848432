// The functions and variables of a file, as the parser finishes them.

#include "Definitions.h"

using namespace omp_simt;

bool DefinitionConsumer::HandleTopLevelDecl(DeclGroupRef group) {
  for (Decl *declaration : group)
    enter(declaration);
  return true;
}

void DefinitionConsumer::enter(Decl *declaration) {
  if (declaration->isTemplated() ||
      declaration->getASTContext().getDiagnostics().hasErrorOccurred())
    return;
  auto *function = dyn_cast<FunctionDecl>(declaration);
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
          declaration))
    for (Decl *member : cast<DeclContext>(declaration)->decls())
      enter(member);
  else if (isa<VarDecl, FieldDecl>(declaration) ||
           (function && function->doesThisDeclarationHaveABody() &&
            function->getBody()))
    visit(declaration);
}

Stmts omp_simt::getCode(Decl *definition) {
  Stmts code{definition->getBody()};
  if (auto *variable = dyn_cast<VarDecl>(definition))
    code = {variable->getInit()};
  else if (auto *field = dyn_cast<FieldDecl>(definition))
    code = {field->getInClassInitializer()};
  else if (auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (CXXCtorInitializer *initializer : constructor->inits())
      code.push_back(initializer->getInit());
  llvm::erase(code, nullptr);
  return code;
}

void omp_simt::reportError(ASTContext &context, SourceLocation where,
                           const Twine &message) {
  DiagnosticsEngine &engine = context.getDiagnostics();
  engine.Report(where, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << message.str();
}
