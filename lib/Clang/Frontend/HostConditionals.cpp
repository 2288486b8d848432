// For `lastprivate(conditional)`, Clang keeps the last assignment in a global
// that it never resets. So one thread runs the construct in order, with a plain
// `lastprivate` whose copy starts with the original's value.

#include "HostRepairs.h"

using namespace omp_simt;

static OMPClause *makePlain(Builder &make, OMPLastprivateClause *clause) {
  auto list = [](auto range) { return Exprs(range.begin(), range.end()); };
  auto *plain = OMPLastprivateClause::Create(
      make.context, clause->getBeginLoc(), clause->getLParenLoc(),
      clause->getEndLoc(), list(clause->varlist()),
      list(clause->source_exprs()), list(clause->destination_exprs()),
      list(clause->assignment_ops()), OMPC_LASTPRIVATE_unknown, {}, {},
      clause->getPreInitStmt(), clause->getPostUpdateExpr());
  plain->setPrivateCopies(list(clause->private_copies()));
  for (auto [item, copy] : llvm::zip(plain->varlist(), plain->private_copies()))
    if (VarDecl *variable = getVariable(copy))
      variable->setInit(make.load(item));
  return plain;
}

static void joinSections(Builder &make, OMPExecutableDirective *directive) {
  auto *list = dyn_cast<CompoundStmt>(directive->getRawStmt());
  if (!list || list->body_empty())
    return;
  Stmt *all = make.block(Stmts(list->body()));
  for (Stmt *&section : list->body())
    section = make.block({});
  list->body_end()[-1] = all;
}

bool omp_simt::repairConditionals(Builder &make,
                                  OMPExecutableDirective *directive) {
  bool found = false;
  for (OMPClause *&clause : getStorage(directive)->getClauses())
    if (auto *last = dyn_cast<OMPLastprivateClause>(clause);
        last && last->getKind() == OMPC_LASTPRIVATE_conditional) {
      clause = makePlain(make, last);
      found = true;
    }
  if (found && !isa<OMPLoopDirective>(directive))
    joinSections(make, directive);
  return found && !isa<OMPSimdDirective, OMPTargetSimdDirective>(directive);
}
