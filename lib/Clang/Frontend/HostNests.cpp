// Sema's rectangle around a nest that is not rectangular loses some iterations
// and invents others. A loop that runs in order instead gets a trip count of 1
// in Sema's expressions, and moves into the body.

#include "HostRepairs.h"
#include "LoopNest.h"
#include "clang/AST/DeclOpenMP.h"

using namespace omp_simt;

/// Whether a `Clause` names more than the loops' own variables.
template <typename Clause>
static bool namesOthers(OMPLoopDirective *directive) {
  auto counters = llvm::map_range(directive->counters(), getVariable);
  for (const Clause *clause : directive->getClausesOfKind<Clause>())
    for (const Expr *item : clause->varlist())
      if (!llvm::is_contained(counters, getVariable(item)))
        return true;
  return false;
}

/// What keeps loops of the nest from running in order, on the device too.
static const char *findObstacle(OMPLoopDirective *directive,
                                const LoopNest &nest) {
  if (!llvm::all_of(nest.loops, llvm::IsaPred<ForStmt>))
    return "a range loop";
  for (Expr *counter : directive->counters())
    if (isa<OMPCapturedExprDecl>(getVariable(counter)))
      return "a member as a loop's variable";
  for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
    if (clause->getModifier() == OMPC_REDUCTION_inscan)
      return "'scan'";
  if (directive->hasClausesOfKind<OMPOrderedClause>())
    return "'ordered'";
  return namesOthers<OMPLinearClause>(directive) ? "'linear'" : nullptr;
}

static void replace(ArrayRef<Expr *> all, unsigned index, Expr *value) {
  const_cast<Expr *&>(all[index]) = value;
}

/// Gives the variable of loop `level` its final value.
static Expr *finish(Builder &make, OMPLoopDirective *directive,
                    const LoopNest &nest, unsigned level) {
  Clauses scratch;
  for (Expr *name : directive->counters().take_front(level))
    scratch.push_back(
        make.privateAs(getVariable(name), make.twin(getVariable(name))));
  return make.evaluate(make.scope(scratch, nest.runEmpty(0, level + 1)),
                       make.context.VoidTy);
}

void omp_simt::repairNest(Builder &make, OMPLoopDirective *directive) {
  unsigned depth = directive->getLoopsNumber();
  unsigned shared = countFixedLoops(directive);
  if (shared == depth)
    return;
  LoopNest nest(make, directive);
  SmallVector<BinaryOperator *> counts = findCounts(directive);
  if (const char *obstacle =
          counts.empty() ? "these bounds" : findObstacle(directive, nest))
    return reportError(make.context, make.location,
                       Twine("a nest that is not rectangular cannot have ") +
                           obstacle);
  // The last iteration of the outer loops may have none of the inner ones.
  if (namesOthers<OMPLastprivateClause>(directive))
    shared = 0;
  for (unsigned level : llvm::seq(shared, depth)) {
    Expr *one = make.integer(1, counts[level]->getType());
    counts[level]->setLHS(one);
    counts[level]->setRHS(one);
    replace(directive->finals(), level, finish(make, directive, nest, level));
    replace(directive->finals_conditions(), level, nullptr);
    replace(directive->dependent_counters(), level, nullptr);
    replace(directive->dependent_inits(), level, nullptr);
  }
  // The code generator skips a loop for each of the nest's.
  Stmt *body = nest.getBody(shared);
  for (unsigned level = 1; level < depth; ++level)
    body = new (make.context)
        ForStmt(make.context, nullptr, nullptr, nullptr, nullptr, body,
                make.location, make.location, make.location);
  cast<ForStmt>(nest.loops.front())->setBody(body);
}
