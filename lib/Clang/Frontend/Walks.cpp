// Finds things in Clang's AST.

#include "Walks.h"

using namespace omp_simt;

VarDecl *omp_simt::getVariable(const Expr *expression) {
  auto *name = dyn_cast_if_present<DeclRefExpr>(
      expression ? const_cast<Expr *>(expression)->IgnoreParenImpCasts()
                 : nullptr);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

Variables omp_simt::getItems(const OMPClause *clause) {
  Variables items;
  for (const Stmt *item : clause->children()) {
    while (isa_and_present<ArraySectionExpr, ArraySubscriptExpr, MemberExpr,
                           UnaryOperator, ParenExpr, CastExpr>(item))
      item = *item->child_begin();
    if (VarDecl *variable = getVariable(cast_if_present<Expr>(item)))
      items.insert(variable->getCanonicalDecl());
  }
  return items;
}

void omp_simt::forEachNode(Stmt *root, llvm::function_ref<bool(Stmt *)> visit) {
  for (Stmts pending{root}; !pending.empty();) {
    Stmt *node = pending.pop_back_val();
    if (!node || !visit(node))
      continue;
    auto *directive = dyn_cast<OMPExecutableDirective>(node);
    if (!directive) {
      llvm::append_range(pending, node->children());
      continue;
    }
    if (directive->hasAssociatedStmt())
      pending.push_back(directive->getRawStmt());
    for (OMPClause *clause : directive->clauses()) {
      llvm::append_range(pending, clause->children());
      if (auto *early = OMPClauseWithPreInit::get(clause))
        pending.push_back(early->getPreInitStmt());
    }
  }
}

bool omp_simt::isOutlined(Stmt *node) {
  auto *directive = dyn_cast<OMPExecutableDirective>(node);
  OpenMPDirectiveKind kind =
      directive ? directive->getDirectiveKind() : llvm::omp::OMPD_unknown;
  return isOpenMPParallelDirective(kind) || isOpenMPTaskingDirective(kind) ||
         isOpenMPTeamsDirective(kind) || isOpenMPTargetExecutionDirective(kind);
}

bool omp_simt::isPrivateByDefault(const OMPExecutableDirective *directive) {
  const auto *clause = directive->getSingleClause<OMPDefaultClause>();
  return clause &&
         (clause->getDefaultKind() == llvm::omp::OMP_DEFAULT_private ||
          clause->getDefaultKind() == llvm::omp::OMP_DEFAULT_firstprivate);
}

OMPChildren *&omp_simt::getStorage(OMPExecutableDirective *directive) {
  struct Directive : OMPExecutableDirective {
    using OMPExecutableDirective::Data;
  };
  return directive->*(&Directive::Data);
}

void omp_simt::replaceNames(Stmt *root, llvm::function_ref<bool(Stmt *)> enters,
                            llvm::function_ref<Expr *(DeclRefExpr *)> replace) {
  if (!root || !enters(root))
    return;
  auto visit = [&](Stmt::child_range children) {
    for (Stmt *&child : children) {
      auto *name = dyn_cast_if_present<DeclRefExpr>(child);
      if (Expr *other = name ? replace(name) : nullptr)
        child = other;
      else
        replaceNames(child, enters, replace);
    }
  };
  auto *directive = dyn_cast<OMPExecutableDirective>(root);
  if (!directive)
    return visit(root->children());
  for (OMPClause *clause : directive->clauses()) {
    visit(clause->children());
    if (auto *early = OMPClauseWithPreInit::get(clause))
      replaceNames(early->getPreInitStmt(), enters, replace);
  }
  if (directive->hasAssociatedStmt())
    replaceNames(directive->getRawStmt(), enters, replace);
}

CXXRecordDecl *omp_simt::getClosure(QualType type) {
  CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record && record->isLambda() ? record : nullptr;
}

/// A directive has no room for more clauses, so it gets another's storage.
void omp_simt::setClauses(ASTContext &context,
                          OMPExecutableDirective *directive,
                          ArrayRef<OMPClause *> clauses) {
  struct Factory : OMPExecutableDirective {
    using OMPExecutableDirective::createDirective;
  };
  OMPChildren *&data = getStorage(directive);
  OMPChildren *other = getStorage(Factory::createDirective<OMPTargetDirective>(
      context, clauses, data->getAssociatedStmt(), data->getNumChildren()));
  llvm::copy(data->getChildren(), other->getChildren().begin());
  data = other;
}

OMPClause *omp_simt::without(ASTContext &context, OMPFirstprivateClause *clause,
                             const Variables &removed) {
  Exprs items, copies, initial;
  for (auto [item, copy, start] :
       llvm::zip(clause->varlist(), clause->private_copies(), clause->inits()))
    if (!removed.contains(getVariable(item)->getCanonicalDecl())) {
      items.push_back(item);
      copies.push_back(copy);
      initial.push_back(start);
    }
  return OMPFirstprivateClause::Create(
      context, clause->getBeginLoc(), clause->getLParenLoc(),
      clause->getEndLoc(), items, copies, initial, clause->getPreInitStmt());
}

void omp_simt::dropFirstprivates(ASTContext &context, Clauses &clauses,
                                 const Variables &dropped) {
  for (OMPClause *&clause : clauses)
    if (auto *first = dyn_cast<OMPFirstprivateClause>(clause))
      clause = without(context, first, dropped);
}
