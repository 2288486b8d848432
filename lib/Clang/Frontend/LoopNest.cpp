// The loops that a directive collapses, as they are written.

#include "LoopNest.h"

#include "clang/AST/DeclOpenMP.h"

using namespace omp_simt;

unsigned omp_simt::countFixedLoops(const OMPLoopDirective *directive) {
  return directive->dependent_counters()
      .take_until([](Expr *parent) { return parent; })
      .size();
}

/// What `expression` computes last, or null if that is not of `kind`.
static BinaryOperator *findOperator(Expr *expression, BinaryOperatorKind kind) {
  if (auto *saved =
          dyn_cast_if_present<OMPCapturedExprDecl>(getVariable(expression)))
    return findOperator(saved->getInit(), kind);
  auto *result = dyn_cast<BinaryOperator>(expression->IgnoreParenCasts());
  return result && result->getOpcode() == kind ? result : nullptr;
}

SmallVector<BinaryOperator *>
omp_simt::findCounts(OMPLoopDirective *directive) {
  SmallVector<BinaryOperator *> counts;
  BinaryOperator *outer = findOperator(directive->getLastIteration(), BO_Sub);
  for (unsigned left = directive->getLoopsNumber(); outer && left > 1; --left) {
    outer = findOperator(outer->getLHS(), BO_Mul);
    counts.push_back(outer ? findOperator(outer->getRHS(), BO_Div) : nullptr);
  }
  counts.push_back(outer ? findOperator(outer->getLHS(), BO_Div) : nullptr);
  if (llvm::is_contained(counts, nullptr))
    return {};
  return llvm::to_vector(llvm::reverse(counts));
}

void omp_simt::repairInequalities(Builder &make, OMPLoopDirective *directive) {
  // The tests of the loops are joined from the left.
  Expr *rest = directive->getPreCond();
  Stmts loops = LoopNest(make, directive).loops;
  SmallVector<BinaryOperator *> counts = findCounts(directive);
  for (unsigned level : llvm::reverse(llvm::seq<unsigned>(counts.size()))) {
    Expr *test = rest;
    if (level != 0) {
      auto *both = dyn_cast<BinaryOperator>(rest->IgnoreImplicit());
      if (!both || both->getOpcode() != BO_LAnd)
        return;
      test = both->getRHS();
      rest = both->getLHS();
    }
    auto *source = dyn_cast<ForStmt>(loops[level]);
    auto *written = dyn_cast_if_present<BinaryOperator>(
        source ? source->getCond()->IgnoreParenImpCasts() : nullptr);
    auto *first = dyn_cast<BinaryOperator>(test->IgnoreImplicit());
    QualType type = directive->counters()[level]->getType();
    if (!first || !first->isRelationalOp() || !written ||
        written->getOpcode() != BO_NE || !type->isUnsignedIntegerType())
      continue;
    first->setOpcode(BO_NE);
    Expr *distance = counts[level]->getLHS();
    counts[level]->setLHS(
        make.toInteger(make.toInteger(distance, type.getUnqualifiedType()),
                       distance->getType()));
  }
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
