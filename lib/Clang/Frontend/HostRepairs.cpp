// Finds the directives of the host's AST.

#include "HostRepairs.h"

#include "LoopNest.h"
#include "clang/Sema/Sema.h"

using namespace omp_simt;

/// Sema drops a directive whose loops it cannot count, at times without a word.
/// Only the declaration of its region is left.
static void checkForLostLoops(DeclContext *owner,
                              const llvm::DenseSet<Stmt *> &loops) {
  for (Decl *member : owner->decls()) {
    auto *region = dyn_cast<CapturedDecl>(member);
    if (!region)
      continue;
    checkForLostLoops(region, loops);
    if (Stmt *body = region->getBody();
        isa_and_present<ForStmt>(body) && !loops.contains(body))
      reportError(region->getASTContext(), body->getBeginLoc(),
                  "Clang would leave this loop out; its bounds may use only "
                  "the variables of the loops around it");
  }
}

/// Without an initializer, such a copy starts as a static variable would.
static void zeroReductionCopies(OMPExecutableDirective *directive) {
  for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
    for (const Expr *copy : clause->privates())
      if (VarDecl *variable = getVariable(copy))
        if (auto *start =
                dyn_cast_if_present<CXXConstructExpr>(variable->getInit()))
          start->setRequiresZeroInitialization(true);
}

static void checkNowait(ASTContext &context,
                        OMPExecutableDirective *directive) {
  for (const auto *clause : directive->getClausesOfKind<OMPNowaitClause>()) {
    bool holds = false;
    if (Expr *condition = clause->getCondition();
        condition && !condition->isValueDependent() &&
        !(condition->EvaluateAsBooleanCondition(holds, context) && holds))
      reportError(context, clause->getBeginLoc(),
                  "Clang ignores the condition of 'nowait'; wait with an 'if' "
                  "statement instead");
  }
}

static void checkForCrashes(ASTContext &context,
                            OMPExecutableDirective *directive) {
  OpenMPDirectiveKind kind = directive->getDirectiveKind();
  for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
    if (clause->getModifier() == OMPC_REDUCTION_task &&
        (kind == llvm::omp::OMPD_parallel_masked ||
         isOpenMPGenericLoopDirective(kind)))
      reportError(context, clause->getBeginLoc(),
                  "Clang cannot compile a task reduction on '" +
                      getOpenMPDirectiveName(kind) +
                      "'; put it on a 'parallel' of its own");
  if (!isOpenMPTargetExecutionDirective(kind))
    return;
  forEachNode(directive->getRawStmt(), [&](Stmt *node) {
    if (auto *inner = dyn_cast<OMPExecutableDirective>(node))
      for (const auto *clause : inner->getClausesOfKind<OMPCopyinClause>())
        reportError(context, clause->getBeginLoc(),
                    "the clause 'copyin' is not supported on the device");
    return true;
  });
}

/// With `simd`, Clang ignores `threads`. Its calls keep the lanes in order too.
static void keepThreadsOrdered(ASTContext &context,
                               OMPExecutableDirective *directive) {
  if (!directive->hasClausesOfKind<OMPThreadsClause>())
    return;
  Clauses clauses(directive->clauses());
  llvm::erase_if(clauses, llvm::IsaPred<OMPSIMDClause>);
  setClauses(context, directive, clauses);
}

namespace {

class HostRepairer : public DefinitionConsumer {
  void visit(Decl *definition) override {
    SmallVector<OMPExecutableDirective *> directives;
    llvm::DenseSet<Stmt *> loops;
    SmallVector<DeclContext *> functions;
    if (auto *function = dyn_cast<FunctionDecl>(definition))
      functions.push_back(function);
    for (Stmt *code : getCode(definition))
      forEachNode(code, [&](Stmt *node) {
        if (auto *block = dyn_cast<CompoundStmt>(node))
          mappers->noteBlock(block);
        if (isa<ForStmt>(node))
          loops.insert(node);
        if (auto *lambda = dyn_cast<LambdaExpr>(node))
          functions.push_back(lambda->getCallOperator());
        if (auto *directive = dyn_cast<OMPExecutableDirective>(node);
            directive && done.insert(directive).second)
          directives.push_back(directive);
        return true;
      });
    for (OMPExecutableDirective *directive : directives)
      repair(directive);
    for (DeclContext *function : functions)
      checkForLostLoops(function, loops);
  }

  void InitializeSema(Sema &current) override {
    make.emplace(current.Context, noMarkers);
    mappers.emplace(*make, current.getASTConsumer());
  }

  void repair(OMPExecutableDirective *directive) {
    zeroReductionCopies(directive);
    checkNowait(make->context, directive);
    checkForCrashes(make->context, directive);
    keepThreadsOrdered(make->context, directive);
    auto *loop = dyn_cast<OMPLoopDirective>(directive);
    OpenMPDirectiveKind kind = directive->getDirectiveKind();
    bool isTarget = isOpenMPTargetExecutionDirective(kind);
    bool maps = isTarget || isOpenMPTargetDataManagementDirective(kind);
    if (!loop && !maps && !directive->hasClausesOfKind<OMPLastprivateClause>())
      return;
    CapturedDecl *region =
        directive->getInnermostCapturedStmt()->getCapturedDecl();
    if (region->isDependentContext())
      return;
    make->owner = region;
    make->location = directive->getBeginLoc();
    if (loop) {
      repairInequalities(*make, loop);
      repairNest(*make, loop);
    }
    repairConditionals(*make, directive);
    // Clang names a kernel after that function, and crashes without one.
    if (isTarget && !region->getNonClosureContext())
      reportError(make->context, make->location,
                  "a lambda with a target region must be in a function");
    else if (maps)
      replaceMapClauses(*make, *mappers, directive);
    if (isTarget)
      repairTargetScalars(*make, directive);
  }

  std::optional<Builder> make;
  std::optional<Mappers> mappers;
  marker::Table noMarkers;
  llvm::DenseSet<OMPExecutableDirective *> done;
};

} // namespace

std::unique_ptr<ASTConsumer> omp_simt::createHostRepairer() {
  return std::make_unique<HostRepairer>();
}
