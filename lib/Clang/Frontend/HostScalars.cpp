// The teams and threads of a combined target share its copy of a scalar. On the
// host, Clang gives each its own.

#include "HostRepairs.h"

using namespace omp_simt;
using namespace llvm::omp;

static bool synchronizes(Stmt *node) {
  auto *call = dyn_cast<CallExpr>(node);
  FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (callee && callee->getIdentifier())
    return callee->getName().starts_with("omp_") &&
           callee->getName().ends_with("_lock");
  return isa<OMPExecutableDirective>(node) &&
         !isa<OMPAtomicDirective, OMPSimdDirective, OMPGenericLoopDirective>(
             node);
}

static Expr *getAssigned(Stmt *node) {
  if (auto *binary = dyn_cast<BinaryOperator>(node))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  auto *unary = dyn_cast<UnaryOperator>(node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr()
                                                  : nullptr;
}

/// The variables through which threads may pass values. What they only assign,
/// without waiting for each other, is scratch that lacks a `private` clause.
static Variables findExchanged(Stmt *body) {
  Variables exchanged, assigned;
  llvm::DenseSet<Stmt *> plain;
  bool waits = false;
  forEachNode(body, [&](Stmt *node) {
    waits |= synchronizes(node);
    if (auto *atomic = dyn_cast<OMPAtomicDirective>(node);
        atomic && atomic->getX())
      exchanged.insert(getVariable(atomic->getX()));
    if (auto *read = dyn_cast<ImplicitCastExpr>(node);
        read && read->getCastKind() == CK_LValueToRValue)
      plain.insert(read->getSubExpr()->IgnoreParens());
    if (Expr *target = getAssigned(node)) {
      plain.insert(target->IgnoreParens());
      assigned.insert(getVariable(target));
    }
    if (auto *name = dyn_cast<DeclRefExpr>(node); name && !plain.contains(name))
      exchanged.insert(getVariable(name));
    return true;
  });
  if (waits)
    exchanged.insert_range(assigned);
  return exchanged;
}

void omp_simt::shareTargetScalars(ASTContext &context,
                                  OMPExecutableDirective *directive) {
  Variables exchanged = findExchanged(directive->getRawStmt()), shared;
  for (OMPClause *clause : directive->clauses())
    if (!clause->isImplicit() && isOpenMPPrivate(clause->getClauseKind()))
      for (const VarDecl *variable : getItems(clause))
        exchanged.erase(variable);
  const Stmt *body = directive->getCapturedStmt(OMPD_target)->getCapturedStmt();
  for (; isa<CapturedStmt>(body);
       body = cast<CapturedStmt>(body)->getCapturedStmt()) {
    auto *region = const_cast<CapturedStmt *>(cast<CapturedStmt>(body));
    for (auto [capture, field] : llvm::zip(
             region->captures(), region->getCapturedRecordDecl()->fields())) {
      if (!capture.capturesVariableByCopy() ||
          !exchanged.contains(capture.getCapturedVar()))
        continue;
      VarDecl *variable = capture.getCapturedVar();
      shared.insert(variable->getCanonicalDecl());
      capture = {capture.getLocation(), CapturedStmt::VCK_ByRef, variable};
      field->setType(context.getLValueReferenceType(field->getType()));
    }
  }
  if (shared.empty())
    return;
  Clauses clauses(directive->clauses());
  for (OMPClause *&clause : clauses)
    if (auto *first = dyn_cast<OMPFirstprivateClause>(clause))
      clause = without(context, first, shared);
  setClauses(context, directive, clauses);
}
