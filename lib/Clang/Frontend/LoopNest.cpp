// The loops that a directive collapses, as they are written.

#include "LoopNest.h"

using namespace omp_simt;

unsigned omp_simt::countFixedLoops(const OMPLoopDirective *directive) {
  return directive->dependent_counters()
      .take_until([](Expr *parent) { return parent; })
      .size();
}

LoopNest::LoopNest(Builder &make, OMPLoopDirective *directive)
    : make(make), directive(directive) {
  OMPLoopBasedDirective::doForAllLoops(
      directive->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
      directive->getLoopsNumber(),
      [&](unsigned, Stmt *statement) {
        loops.push_back(statement);
        return false;
      },
      [&](OMPLoopTransformationDirective *) { isTransformed = true; });
}

Stmt *LoopNest::restart(unsigned level, Stmt *body) const {
  auto *source = cast<ForStmt>(loops[level]);
  return new (make.context) ForStmt(
      make.context, directive->inits()[level], source->getCond(), nullptr,
      source->getInc(), body, make.location, make.location, make.location);
}

Stmt *LoopNest::runEmpty(unsigned first, unsigned end) const {
  Stmt *result = make.block({});
  for (unsigned level : llvm::reverse(llvm::seq(first, end)))
    result = restart(level, result);
  return result;
}

/// `next` is loop `level`, and may lie in `statement`.
Stmt *LoopNest::replaceLoop(Stmt *statement, Stmt *next, unsigned level,
                            unsigned shared) const {
  Stmt *simple = statement->IgnoreContainers();
  Stmts parts;
  if (auto *list = dyn_cast<CompoundStmt>(simple)) {
    for (Stmt *part : list->body())
      parts.push_back(replaceLoop(part, next, level, shared));
    return make.block(parts);
  }
  if (simple != next)
    return statement;
  auto *range = dyn_cast<CXXForRangeStmt>(loops[level]);
  if (range)
    parts.push_back(range->getLoopVarStmt());
  Stmt *body =
      range ? range->getBody() : cast<ForStmt>(loops[level])->getBody();
  if (level + 1 < loops.size())
    body = replaceLoop(body,
                       OMPLoopDirective::tryToFindNextInnerLoop(
                           body, /*TryImperfectlyNestedLoops=*/true),
                       level + 1, shared);
  parts.push_back(level < shared ? body : restart(level, body));
  return make.block(parts);
}

Stmt *LoopNest::getBody(unsigned shared) const {
  Stmt *source = directive->getRawStmt()->IgnoreContainers();
  return replaceLoop(source,
                     OMPLoopDirective::tryToFindNextInnerLoop(
                         source, /*TryImperfectlyNestedLoops=*/true),
                     0, shared);
}
