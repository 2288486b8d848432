// For `lastprivate(conditional)`, Clang keeps the last assignment in a global
// that it never resets. So the variable is shared instead, and the iterations
// take turns.

#include "HostRepairs.h"
#include "LoopNest.h"

using namespace omp_simt;

static void joinSections(Builder &make, OMPExecutableDirective *directive) {
  auto *list = dyn_cast<CompoundStmt>(directive->getRawStmt());
  if (!list || list->body_empty())
    return;
  Stmt *all = make.block(Stmts(list->body()));
  for (Stmt *&section : list->body())
    section = make.block({});
  list->body_end()[-1] = all;
}

static void orderIterations(Builder &make, OMPLoopDirective *directive) {
  Stmt *innermost = LoopNest(make, directive).loops.back();
  auto *range = dyn_cast<CXXForRangeStmt>(innermost);
  auto *plain = dyn_cast<ForStmt>(innermost);
  Stmt *body = OMPOrderedDirective::Create(
      make.context, make.location, make.location, {},
      make.capture(make.once(range ? range->getBody() : plain->getBody())));
  range ? range->setBody(body) : plain->setBody(body);
}

/// What else in a worksharing loop would not work with those turns, if
/// anything.
static StringRef findObstacle(OMPLoopDirective *directive,
                              const Variables &shared) {
  if (directive->hasClausesOfKind<OMPOrderedClause>())
    return "'ordered'";
  for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
    if (clause->getModifier() == OMPC_REDUCTION_inscan)
      return "a scan";
  // Only with a static schedule can a program know what its thread has stored.
  if (const auto *schedule = directive->getSingleClause<OMPScheduleClause>();
      schedule && schedule->getScheduleKind() == OMPC_SCHEDULE_static)
    for (const auto *clause :
         directive->getClausesOfKind<OMPFirstprivateClause>())
      if (llvm::any_of(getItems(clause), [&](const VarDecl *item) {
            return shared.contains(item);
          }))
        return "'firstprivate' and a static schedule";
  bool cancels = false;
  forEachNode(directive->getRawStmt(), [&](Stmt *node) {
    cancels |= isa<OMPCancelDirective>(node);
    return !isOutlined(node);
  });
  return cancels ? "'cancel'" : "";
}

void omp_simt::repairConditionals(Builder &make,
                                  OMPExecutableDirective *directive) {
  Variables shared;
  Clauses clauses;
  for (OMPClause *clause : directive->clauses())
    if (auto *last = dyn_cast<OMPLastprivateClause>(clause);
        last && last->getKind() == OMPC_LASTPRIVATE_conditional) {
      shared.insert_range(getItems(last));
      clauses.push_back(make.declareEarly(last->getPreInitStmt()));
    } else {
      clauses.push_back(clause);
    }
  if (shared.empty())
    return;
  dropFirstprivates(make.context, clauses, shared);

  auto *loop = dyn_cast<OMPLoopDirective>(directive);
  if (!loop) {
    joinSections(make, directive);
  } else if (isOpenMPWorksharingDirective(directive->getDirectiveKind())) {
    if (StringRef obstacle = findObstacle(loop, shared); !obstacle.empty())
      return reportError(
          make.context, make.location,
          "Clang cannot combine 'lastprivate(conditional)' with " + obstacle);
    clauses.push_back(OMPOrderedClause::Create(
        make.context, nullptr, 0, make.location, make.location, make.location));
    orderIterations(make, loop);
  }
  setClauses(make.context, directive, clauses);
}
