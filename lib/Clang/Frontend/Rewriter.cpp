// Finds the directives of each function. Those that only the host runs are
// rewritten too, so an error is a marker, which counts if its code is emitted.

#include "Rewriter.h"

#include "Construct.h"
#include "Definitions.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace omp_simt;
using namespace llvm::omp;

void Rewriter::visit(Decl *definition) {
  if (auto *function = dyn_cast<FunctionDecl>(definition))
    return visitFunction(function);
  // An initializer may have a lambda.
  for (Stmt *initializer : getCode(definition))
    rewrite(initializer, {});
}

/// Its kernels are named after its own operator, so Clang must not find them in
/// the function around it.
void Rewriter::visitLambda(LambdaExpr *lambda) {
  bool launches = false;
  forEachNode(lambda->getBody(), [&](Stmt *node) {
    auto *directive = dyn_cast<OMPExecutableDirective>(node);
    launches |= directive &&
                isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
    return !launches;
  });
  visitFunction(lambda->getCallOperator());
  if (!launches)
    return;
  // The body comes after the captures.
  *std::next(lambda->child_begin(), lambda->capture_size()) = block({});
  if (!lambda->isGenericLambda())
    launchingLambdas.push_back(lambda->getCallOperator());
}

void Rewriter::visitFunction(FunctionDecl *function) {
  if (!function->doesThisDeclarationHaveABody() ||
      function->isDependentContext() || !function->getBody() ||
      !done.insert(function).second)
    return;
  if (auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (CXXCtorInitializer *initializer : constructor->inits())
      rewrite(initializer->getInit(), {});
  if (CallExpr *call = findMissedVariant(function)) {
    llvm::SaveAndRestore here(location, call->getExprLoc());
    function->setBody(
        block({mark(marker::Diagnostic{
                   "Clang would not call the variant for 'target' here; select "
                   "it by 'device={kind(nohost)}'"}),
               function->getBody()}));
  }
  bool usesOpenMP = false;
  forEachNode(function->getBody(), [&](Stmt *node) {
    auto *declarations = dyn_cast<DeclStmt>(node);
    usesOpenMP |=
        isa<OMPExecutableDirective>(node) ||
        (declarations && isa<OMPAllocateDecl>(*declarations->decl_begin()));
    return !usesOpenMP;
  });
  if (!usesOpenMP)
    return;
  llvm::SaveAndRestore<DeclContext *> inside(owner, function);
  llvm::SaveAndRestore own(state,
                           {function, findConfinedVariables(function), {}});
  rewrite(function->getBody(), {});
}

/// Clang would give all threads one copy, against the standard.
Stmt *Rewriter::rewriteAllocate(OMPAllocateDecl *directive,
                                const Surroundings &around) {
  llvm::SaveAndRestore here(location, directive->getLocation());
  const Expr *allocator = nullptr;
  for (OMPClause *clause : directive->clauselists())
    if (auto *named = dyn_cast<OMPAllocatorClause>(clause))
      allocator = named->getAllocator();
  if (getAllocatorName(allocator).empty())
    return mark(
        marker::Diagnostic{"the device has only the predefined allocators"});
  bool isForTeam = getAllocatorName(allocator) == "omp_pteam_mem_alloc";
  Stmts warnings;
  for (Expr *item : directive->varlist())
    if (VarDecl *variable = getVariable(item);
        isForTeam && around.isInParallel && variable->hasLocalStorage())
      warnings.push_back(mark(marker::Diagnostic{
          ("each thread has its own '" + variable->getName() +
           "'; to share one in the team, declare it before 'parallel'")
              .str(),
          /*isError=*/false}));
  return block(warnings);
}

Stmt *Rewriter::rewrite(Stmt *statement, const Surroundings &around) {
  if (!statement || isa<OMPAtomicDirective>(statement))
    return statement;
  if (auto *lambda = dyn_cast<LambdaExpr>(statement)) {
    visitLambda(lambda);
    for (Expr *initial : lambda->capture_inits())
      rewrite(initial, around);
    return statement;
  }
  auto *directive = dyn_cast<OMPExecutableDirective>(statement);
  if (auto *loop = dyn_cast<OMPLoopTransformationDirective>(statement)) {
    rewrite(loop->getTransformedStmt(), around);
    rewrite(directive->getRawStmt(), around);
    return statement;
  }
  if (directive) {
    if (Stmt *known = replacements.lookup(statement))
      return known;
    llvm::SaveAndRestore here(location, directive->getBeginLoc());
    Stmt *result = rewriteDirective(directive, around);
    // The result may be reached again, and must stay as it is.
    replacements[statement] = replacements[result] = result;
    return result;
  }
  if (replacements.contains(statement))
    return statement;
  if (auto *declarations = dyn_cast<DeclStmt>(statement))
    for (Decl *declaration : declarations->decls()) {
      if (auto *allocate = dyn_cast<OMPAllocateDecl>(declaration))
        return rewriteAllocate(allocate, around);
      if (auto *variable = dyn_cast<VarDecl>(declaration);
          variable && variable->hasLocalStorage()) {
        state.declared.insert(variable);
        dropAllocator(variable);
      }
    }
  for (Stmt *&child : statement->children())
    child = rewrite(child, around);
  return statement;
}

Stmt *Rewriter::rewriteStandalone(OMPExecutableDirective *directive) {
  Directive kind = directive->getDirectiveKind();
  const auto *when = directive->getSingleClause<OMPAtClause>();
  switch (kind) {
  case OMPD_barrier:
    return mark(marker::Barrier());
  case OMPD_flush:
    return mark(marker::Flush());
  case OMPD_scan:
    return mark(
        marker::Scan{directive->hasClausesOfKind<OMPExclusiveClause>()});
  case OMPD_error:
    if (when && when->getAtKind() == OMPC_AT_execution)
      break;
    [[fallthrough]];
  // Each task has ended, cancellation is off, a loop with `ordered(N)` has one
  // thread, and data is on the device already.
  case OMPD_taskwait:
  case OMPD_taskyield:
  case OMPD_depobj:
  case OMPD_cancel:
  case OMPD_cancellation_point:
  case OMPD_ordered:
  case OMPD_target_enter_data:
  case OMPD_target_exit_data:
  case OMPD_target_update:
    return block({});
  default:
    break;
  }
  return mark(marker::Diagnostic{
      ("'" + getOpenMPDirectiveName(kind) + "' is not supported on the device")
          .str()});
}

Stmt *Rewriter::rewriteDirective(OMPExecutableDirective *directive,
                                 const Surroundings &around) {
  if (directive->isStandaloneDirective())
    return rewriteStandalone(directive);
  if (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()))
    return around.kernel ? mark(marker::Diagnostic{
                               "a target region cannot start another"})
                         : rewriteKernel(directive);

  // What is declared outside must not move in, where each thread would have it.
  Stmts statements;
  Variables seen;
  forEachNode(directive, [&](Stmt *node) {
    auto *reference = dyn_cast<DeclRefExpr>(node);
    ValueDecl *named = reference ? reference->getDecl() : nullptr;
    auto *variable = named ? named->getPotentiallyDecomposedVarDecl() : nullptr;
    if (state.declared.contains(variable) && seen.insert(variable).second &&
        !variable->getType()->isReferenceType())
      statements.push_back(mark(marker::Variable{variable->getNameAsString()},
                                addressOf(name(variable))));
    return true;
  });
  statements.append(Construct(*this, directive, around).build());

  // In a scope, Clang finds a lambda's captures only if it has them too.
  SmallVector<VarDecl *> captures;
  auto *method = dyn_cast_if_present<CXXMethodDecl>(state.function);
  if (!method || around.kernel || around.isInDirective ||
      !method->getParent()->isLambda())
    return block(statements);
  for (const LambdaCapture &capture : method->getParent()->captures())
    if (capture.capturesVariable() && isa<VarDecl>(capture.getCapturedVar()))
      captures.push_back(llvm::cast<VarDecl>(capture.getCapturedVar()));
  return scope({}, statements, captures);
}

bool Rewriter::isAvailable(const VarDecl *variable,
                           const Surroundings &around) const {
  return state.declared.contains(variable) ||
         around.rebound.contains(variable) ||
         (!around.kernel &&
          (isa<ParmVarDecl>(variable) || variable->hasGlobalStorage()));
}

bool Rewriter::isAvailable(const Expr *expression,
                           const Surroundings &around) const {
  bool lacksOne = false;
  if (expression && around.kernel && !expression->isEvaluatable(context))
    forEachNode(const_cast<Expr *>(expression), [&](Stmt *node) {
      auto *name = dyn_cast<DeclRefExpr>(node);
      VarDecl *variable = name ? getVariable(name) : nullptr;
      lacksOne |= variable && variable->hasLocalStorage() &&
                  !name->isNonOdrUse() && !isAvailable(variable, around);
      return true;
    });
  return !lacksOne;
}
