// Clang's code generator takes a global's name for the original unless Sema has
// marked it as captured, and sees through a reference that is bound to one.

#include "Globals.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"

using namespace omp_simt;

static bool isOutlined(Stmt *node) {
  auto *directive = dyn_cast<OMPExecutableDirective>(node);
  OpenMPDirectiveKind kind =
      directive ? directive->getDirectiveKind() : llvm::omp::OMPD_unknown;
  return isOpenMPParallelDirective(kind) || isOpenMPTaskingDirective(kind) ||
         isOpenMPTeamsDirective(kind) || isOpenMPTargetExecutionDirective(kind);
}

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
    CXXRecordDecl *closure =
        variable->getType().getNonReferenceType()->getAsCXXRecordDecl();
    if (closure && closure->isLambda())
      for (const LambdaCapture &held : closure->captures())
        if (held.getCaptureKind() == LCK_ByRef &&
            isa<VarDecl>(held.getCapturedVar()))
          found.push_back(cast<VarDecl>(held.getCapturedVar()));
  }
  return found;
}

/// Gives the kernel of `target` a parameter for `reference`.
static void capture(ASTContext &context, OMPExecutableDirective *target,
                    VarDecl *reference) {
  auto extend = [&](CapturedStmt *region, Stmt *body) {
    auto *record = const_cast<RecordDecl *>(region->getCapturedRecordDecl());
    auto *field = FieldDecl::Create(context, record, {}, {}, nullptr,
                                    reference->getType(), nullptr, nullptr,
                                    /*Mutable=*/false, ICIS_NoInit);
    field->setAccess(AS_private);
    record->addDecl(field);
    auto captures = llvm::to_vector(region->captures());
    auto values = llvm::to_vector(region->capture_inits());
    captures.emplace_back(target->getBeginLoc(), CapturedStmt::VCK_ByRef,
                          reference);
    values.push_back(reference->getInit());
    region->getCapturedDecl()->setBody(body);
    return CapturedStmt::Create(context, body, CR_OpenMP, captures, values,
                                region->getCapturedDecl(), record);
  };
  // The outer region is the task that a `nowait` needs.
  Stmt *&task = *target->children().begin();
  auto *kernel =
      cast<CapturedStmt>(cast<CapturedStmt>(task)->getCapturedStmt());
  if (!kernel->capturesVariable(reference))
    task = extend(cast<CapturedStmt>(task),
                  extend(kernel, kernel->getCapturedStmt()));
}

/// Replaces the names in `root` for which `replace` gives another expression.
static void replaceNames(Stmt *root, llvm::function_ref<bool(Stmt *)> enters,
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

/// Whether a function in `code` relies on `reference` being a constant.
static bool isFoldedIn(Stmt *code, VarDecl *reference) {
  bool isFolded = false;
  forEachNode(code, [&](Stmt *node) {
    auto *name = dyn_cast<DeclRefExpr>(node);
    isFolded |= name && name->getDecl() == reference &&
                name->isNonOdrUse() == NOUR_Constant;
    if (auto *lambda = dyn_cast<LambdaExpr>(node);
        lambda && lambda->isGenericLambda())
      forEachNode(lambda->getBody(), [&](Stmt *use) {
        isFolded |=
            isa<DeclRefExpr>(use) && getVariable(cast<Expr>(use)) == reference;
        return true;
      });
    if (auto *list = dyn_cast<DeclStmt>(node))
      if (auto *local = dyn_cast<CXXRecordDecl>(*list->decl_begin()))
        for (Decl *member : local->decls())
          for (Stmt *part : getCode(member))
            isFolded |= isFoldedIn(part, reference);
    return !isFolded;
  });
  return isFolded;
}

namespace {

class GlobalResolver : public DefinitionConsumer {
  void Initialize(ASTContext &context) override {
    make.emplace(context, noMarkers);
    isDevice = context.getLangOpts().OpenMPIsTargetDevice;
  }
  void visit(Decl *definition) override;
  void namePrivateCopies(OMPExecutableDirective *directive);
  void captureByReference(OMPExecutableDirective *target, VarDecl *variable);
  void keepReference(VarDecl *reference, Stmt *code);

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
    if (!implied || !implied->isImplicit())
      continue;
    Exprs items, copies, initial;
    for (auto [item, copy, start] : llvm::zip(
             implied->varlist(), implied->private_copies(), implied->inits()))
      if (getVariable(item)->getCanonicalDecl() !=
          variable->getCanonicalDecl()) {
        items.push_back(item);
        copies.push_back(copy);
        initial.push_back(start);
      }
    clause =
        OMPFirstprivateClause::Create(make->context, {}, {}, {}, items, copies,
                                      initial, implied->getPreInitStmt());
  }
}

/// Makes the code read `reference`, wherever it has that variable.
void GlobalResolver::keepReference(VarDecl *reference, Stmt *code) {
  SourceManager &sources = make->context.getSourceManager();
  auto follows = [&](Stmt *node) {
    return sources.isBeforeInTranslationUnit(reference->getLocation(),
                                             node->getBeginLoc());
  };
  Stmts parts{code};
  forEachNode(code, [&](Stmt *node) {
    auto *target = dyn_cast<OMPExecutableDirective>(node);
    if (!target || !follows(node) ||
        !isOpenMPTargetExecutionDirective(target->getDirectiveKind()))
      return !isa<LambdaExpr>(node) ||
             !cast<LambdaExpr>(node)->isGenericLambda();
    bool isUsed = false;
    forEachNode(target->getRawStmt(), [&](Stmt *use) {
      auto *name = dyn_cast<DeclRefExpr>(use);
      isUsed |= name && name->getDecl() == reference &&
                name->isNonOdrUse() != NOUR_Unevaluated;
      return true;
    });
    if (isUsed)
      capture(make->context, target, reference);
    if (isUsed && isDevice)
      parts.push_back(target);
    return false;
  });
  for (Stmt *part : parts)
    replaceNames(
        part,
        [&](Stmt *node) {
          bool isElsewhere =
              isa<LambdaExpr>(node) || (isOutlined(node) && !isDevice);
          return !isElsewhere || !follows(node);
        },
        [&](DeclRefExpr *name) {
          return name->getDecl() == reference &&
                         name->isNonOdrUse() == NOUR_Constant
                     ? make->name(reference)
                     : nullptr;
        });
  if (isFoldedIn(code, reference))
    return;
  // The evaluator gives up at the call, which does nothing.
  Expr *object = reference->getInit();
  reference->setInit(make->objectAt(
      make->evaluate({make->call("llvm.donothing", {}, make->context.VoidTy),
                      make->addressOf(object)},
                     make->context.VoidPtrTy),
      object->getType()));
}

void GlobalResolver::visit(Decl *definition) {
  for (Stmt *code : getCode(definition)) {
    SmallVector<OMPExecutableDirective *> directives;
    SmallVector<VarDecl *> references;
    forEachNode(code, [&](Stmt *node) {
      auto *lambda = dyn_cast<LambdaExpr>(node);
      if (auto *directive = dyn_cast<OMPExecutableDirective>(node);
          directive && directive->hasAssociatedStmt())
        directives.push_back(directive);
      if (auto *list = dyn_cast<DeclStmt>(node))
        for (Decl *each : list->decls())
          if (auto *variable = dyn_cast<VarDecl>(each);
              variable && variable->getType()->isReferenceType() &&
              variable->hasLocalStorage() && !variable->isConstexpr())
            references.push_back(variable);
      return !lambda || !lambda->isGenericLambda();
    });
    if (directives.empty())
      continue;
    for (OMPExecutableDirective *directive : directives) {
      make->location = directive->getBeginLoc();
      namePrivateCopies(directive);
      if (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()))
        for (VarDecl *variable : findMappedScalars(directive))
          captureByReference(directive, variable);
    }
    for (VarDecl *reference : references) {
      const APValue *value =
          reference->hasInit() && !reference->getInit()->isValueDependent()
              ? reference->evaluateValue()
              : nullptr;
      const auto *target =
          value && value->isLValue()
              ? value->getLValueBase().dyn_cast<const ValueDecl *>()
              : nullptr;
      // A constant is the same everywhere.
      if (!isa_and_present<VarDecl>(target) ||
          !cast<VarDecl>(target)->hasGlobalStorage() ||
          cast<VarDecl>(target)->isUsableInConstantExpressions(make->context))
        continue;
      make->owner = reference->getDeclContext();
      make->location = reference->getLocation();
      keepReference(reference, code);
    }
  }
}

std::unique_ptr<ASTConsumer> omp_simt::createGlobalResolver() {
  return std::make_unique<GlobalResolver>();
}
