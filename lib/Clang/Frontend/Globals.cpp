// Clang's code generator takes a global's name for the original unless Sema has
// marked it as captured, and Sema captures some that it should not.

#include "Globals.h"

#include "llvm/ADT/SetOperations.h"

using namespace omp_simt;

static bool makesCopies(const OMPClause *clause) {
  return !clause->isImplicit() &&
         isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
             OMPLinearClause, OMPReductionClause>(clause);
}

bool omp_simt::isDeviceGlobal(const VarDecl *variable,
                              const OMPExecutableDirective *target) {
  std::optional kind =
      OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable);
  return kind && kind != OMPDeclareTargetDeclAttr::MT_Link &&
         llvm::none_of(target->clauses(), [&](const OMPClause *clause) {
           return !clause->isImplicit() &&
                  isa<OMPPrivateClause, OMPFirstprivateClause,
                      OMPIsDevicePtrClause, OMPMapClause>(clause) &&
                  getItems(clause).contains(variable->getCanonicalDecl());
         });
}

static SmallVector<VarDecl *>
findMappedScalars(OMPExecutableDirective *target) {
  SmallVector<VarDecl *> found;
  for (const CapturedStmt::Capture &capture :
       target->getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    if (!capture.capturesVariable() && !capture.capturesVariableByCopy())
      continue;
    VarDecl *variable = capture.getCapturedVar();
    if (isDeviceGlobal(variable, target))
      found.push_back(variable);
    if (CXXRecordDecl *closure = getClosure(variable->getType()))
      for (const LambdaCapture &held : closure->captures())
        if (held.getCaptureKind() == LCK_ByRef &&
            isa<VarDecl>(held.getCapturedVar()))
          found.push_back(cast<VarDecl>(held.getCapturedVar()));
  }
  return found;
}

namespace {

class GlobalResolver : public DefinitionConsumer {
  void Initialize(ASTContext &context) override {
    make.emplace(context, noMarkers);
    isDevice = context.getLangOpts().OpenMPIsTargetDevice;
  }
  void visit(Decl *definition) override;
  void namePrivateCopies(OMPExecutableDirective *directive);
  void nameGlobalsInTasks(OMPExecutableDirective *target);
  void captureByReference(OMPExecutableDirective *target, VarDecl *variable);

  marker::Table noMarkers;
  std::optional<Builder> make;
  bool isDevice = false;
};

} // namespace

/// Sema marks no name in a `declare target` function, and none in the head of
/// its own loop.
void GlobalResolver::namePrivateCopies(OMPExecutableDirective *directive) {
  Variables counters, copied;
  auto *loop = dyn_cast<OMPLoopDirective>(directive);
  if (loop)
    for (Expr *counter : loop->counters())
      counters.insert(getVariable(counter)->getCanonicalDecl());
  for (OMPClause *clause : directive->clauses())
    if (makesCopies(clause))
      copied.insert_range(getItems(clause));
  for (Variables *variables : {&counters, &copied})
    variables->remove_if(
        [](const VarDecl *each) { return !each->hasLinkage(); });

  auto isUnmarked = [](Stmt *node, const Variables &variables) {
    auto *name = dyn_cast<DeclRefExpr>(node);
    VarDecl *variable = name ? getVariable(name) : nullptr;
    return variable && variables.contains(variable->getCanonicalDecl()) &&
           !name->refersToEnclosingVariableOrCapture() && !name->isNonOdrUse();
  };
  auto mark = [&](Stmt *code, const Variables &variables) {
    auto enters = [&](Stmt *node) {
      if (isDevice || !isOutlined(node))
        return !isa<LambdaExpr>(node);
      // The host's function for that region cannot reach the copy.
      Variables own = variables;
      for (const auto *clause : cast<OMPExecutableDirective>(node)
                                    ->getClausesOfKind<OMPPrivateClause>())
        llvm::set_subtract(own, getItems(clause));
      if (auto *inner = dyn_cast<OMPLoopDirective>(node))
        for (Expr *counter : inner->counters())
          own.erase(getVariable(counter)->getCanonicalDecl());
      forEachNode(cast<OMPExecutableDirective>(node)->getRawStmt(),
                  [&](Stmt *use) {
                    if (isUnmarked(use, own) &&
                        OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(
                            cast<DeclRefExpr>(use)->getDecl()))
                      reportError(make->context, use->getBeginLoc(),
                                  "a nested region cannot use the private copy "
                                  "of this global; use a local variable");
                    return !isa<LambdaExpr>(use);
                  });
      return false;
    };
    if (!variables.empty())
      replaceNames(code, enters, [&](DeclRefExpr *name) {
        return isUnmarked(name, variables) ? make->name(name->getDecl(), true)
                                           : nullptr;
      });
  };
  mark(directive->getRawStmt(), counters);
  if (!copied.empty())
    mark(loop ? loop->getBody() : directive->getRawStmt(), copied);
}

/// Sema captures no global for a use that is directly in a task. The device has
/// no function for the task, so it is enough that the region has the variable.
void GlobalResolver::nameGlobalsInTasks(OMPExecutableDirective *target) {
  const CapturedStmt *kernel = target->getCapturedStmt(llvm::omp::OMPD_target);
  // These do not use the variable's value.
  llvm::DenseSet<Stmt *> listed;
  forEachNode(target->getRawStmt(), [&](Stmt *node) {
    if (auto *directive = dyn_cast<OMPExecutableDirective>(node))
      for (OMPClause *clause : directive->clauses())
        if (isa<OMPAffinityClause, OMPDependClause, OMPPrivateClause>(clause))
          for (Stmt *item : clause->children())
            forEachNode(item,
                        [&](Stmt *part) { return listed.insert(part).second; });
    return true;
  });
  auto resolve = [&](DeclRefExpr *name) -> Expr * {
    VarDecl *variable = getVariable(name);
    if (!variable || !variable->hasGlobalStorage() || name->isNonOdrUse() ||
        listed.contains(name) || name->refersToEnclosingVariableOrCapture() ||
        kernel->getCapturedDecl()->Encloses(variable->getDeclContext()) ||
        OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable))
      return nullptr;
    if (kernel->capturesVariable(variable))
      return make->name(variable, true);
    if (!variable->getType().isConstant(make->context))
      reportError(
          make->context, name->getBeginLoc(),
          "Clang does not map a variable that only tasks use; add 'shared(" +
              variable->getName() + ")' to the task");
    return nullptr;
  };
  forEachNode(target->getRawStmt(), [&](Stmt *node) {
    auto *task = dyn_cast<OMPTaskDirective>(node);
    if (task)
      replaceNames(
          task->getRawStmt(),
          [](Stmt *inner) { return !isa<LambdaExpr>(inner); }, resolve);
    return !task;
  });
}

/// Sema makes a scalar `firstprivate` though a closure refers to it, or though
/// it is `declare target`, once a clause inside the region names it.
void GlobalResolver::captureByReference(OMPExecutableDirective *target,
                                        VarDecl *variable) {
  forEachNode(target, [&](Stmt *node) {
    auto *directive = dyn_cast<OMPExecutableDirective>(node);
    if (!directive || !directive->hasAssociatedStmt())
      return true;
    for (OMPClause *clause : directive->clauses())
      if (isa<OMPFirstprivateClause>(clause) &&
          getItems(clause).contains(variable->getCanonicalDecl()) &&
          (directive != target || !clause->isImplicit()))
        return false;
    for (auto *region = dyn_cast<CapturedStmt>(directive->getAssociatedStmt());
         region; region = dyn_cast<CapturedStmt>(region->getCapturedStmt()))
      for (auto [capture, value, field] :
           llvm::zip(region->captures(), region->capture_inits(),
                     region->getCapturedRecordDecl()->fields()))
        if (capture.capturesVariableByCopy() &&
            capture.getCapturedVar() == variable) {
          capture = {capture.getLocation(), CapturedStmt::VCK_ByRef, variable};
          value = value->IgnoreImpCasts();
          field->setType(
              make->context.getLValueReferenceType(value->getType()));
        }
    return true;
  });
  for (OMPClause *&clause :
       llvm::MutableArrayRef(const_cast<OMPClause **>(target->clauses().data()),
                             target->getNumClauses())) {
    auto *implied = dyn_cast<OMPFirstprivateClause>(clause);
    if (implied && implied->isImplicit())
      clause = without(make->context, implied, {variable->getCanonicalDecl()});
  }
}

void GlobalResolver::visit(Decl *definition) {
  for (Stmt *code : getCode(definition)) {
    SmallVector<OMPExecutableDirective *> directives;
    forEachNode(code, [&](Stmt *node) {
      auto *lambda = dyn_cast<LambdaExpr>(node);
      if (auto *directive = dyn_cast<OMPExecutableDirective>(node);
          directive && directive->hasAssociatedStmt())
        directives.push_back(directive);
      return !lambda || !lambda->isGenericLambda();
    });
    if (directives.empty())
      continue;
    for (OMPExecutableDirective *directive : directives) {
      make->location = directive->getBeginLoc();
      namePrivateCopies(directive);
      if (!isOpenMPTargetExecutionDirective(directive->getDirectiveKind()))
        continue;
      for (VarDecl *variable : findMappedScalars(directive))
        captureByReference(directive, variable);
      if (isDevice && !directive->getInnermostCapturedStmt()
                           ->getCapturedDecl()
                           ->isDependentContext())
        nameGlobalsInTasks(directive);
    }
    keepReferences(*make, code);
  }
}

std::unique_ptr<ASTConsumer> omp_simt::createGlobalResolver() {
  return std::make_unique<GlobalResolver>();
}
