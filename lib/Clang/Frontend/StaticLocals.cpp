// Clang puts a variable into its section only when it emits the declaration.

#include "StaticLocals.h"

#include "clang/AST/Mangle.h"
#include "llvm/IR/Module.h"

using namespace omp_simt;

static constexpr llvm::StringLiteral kDeclared = "omp_simt.declared";

void StaticLocals::visit(Decl *definition) {
  ASTContext &context = definition->getASTContext();
  SmallVector<VarDecl *> statics;
  bool isShared = false;
  forEachNode(definition->getBody(), [&](Stmt *node) {
    isShared |= isa<LambdaExpr, OMPExecutableDirective>(node);
    if (auto *list = dyn_cast<DeclStmt>(node))
      for (Decl *each : list->decls())
        if (auto *variable = dyn_cast<VarDecl>(each);
            variable && variable->isStaticLocal() && !variable->isTemplated() &&
            !variable->hasAttr<SectionAttr>() &&
            !variable->hasAttr<OMPDeclareTargetDeclAttr>())
          statics.push_back(variable);
    return true;
  });
  for (VarDecl *variable : isShared ? statics : SmallVector<VarDecl *>()) {
    variable->addAttr(SectionAttr::CreateImplicit(context, kDeclared));
    names.push_back(ASTNameGenerator(context).getName(variable));
  }
}

void StaticLocals::undefineForeign(llvm::Module &code) const {
  for (const std::string &name : names)
    if (llvm::GlobalVariable *variable = code.getNamedGlobal(name);
        variable && !variable->hasSection()) {
      variable->setInitializer(nullptr);
      variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
  for (llvm::GlobalVariable &variable : code.globals())
    if (variable.getSection() == kDeclared)
      variable.setSection("");
}
