// Clang takes a reference that is bound to a global for a constant, and so
// reaches past the mapped or private copy.

#include "Globals.h"

#include "llvm/ADT/SetVector.h"

using namespace omp_simt;

/// A constant does not count, since it is the same everywhere.
static bool isBoundToGlobal(VarDecl *reference) {
  const APValue *value =
      reference->hasInit() && !reference->getInit()->isValueDependent()
          ? reference->evaluateValue()
          : nullptr;
  const auto *target = dyn_cast_if_present<VarDecl>(
      value && value->isLValue()
          ? value->getLValueBase().dyn_cast<const ValueDecl *>()
          : nullptr);
  return target && target->hasGlobalStorage() &&
         !target->isUsableInConstantExpressions(reference->getASTContext());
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

static bool namesCopy(Expr *initializer) {
  bool found = false;
  forEachNode(initializer, [&](Stmt *node) {
    auto *name = dyn_cast<DeclRefExpr>(node);
    found |= name && name->refersToEnclosingVariableOrCapture();
    return true;
  });
  return found;
}

namespace {

/// The reference stays a constant, for the names that no walk reaches.
class ReferenceKeeper {
public:
  explicit ReferenceKeeper(Builder &make)
      : make(make), isDevice(make.context.getLangOpts().OpenMPIsTargetDevice) {}

  /// The statement whose function some code ends up in, and its kernel.
  struct Scope {
    Stmt *function = nullptr;
    OMPExecutableDirective *target = nullptr;
  };
  void visit(Stmt *&node, Scope scope);

  llvm::SetVector<std::pair<OMPExecutableDirective *, VarDecl *>> captures;

private:
  void visitDirective(OMPExecutableDirective *directive, Scope scope);
  Expr *replace(DeclRefExpr *name, Scope scope, bool isItem);

  Builder &make;
  bool isDevice;
  llvm::DenseMap<ValueDecl *, Scope> declared;
};

} // namespace

Expr *ReferenceKeeper::replace(DeclRefExpr *name, Scope scope, bool isItem) {
  auto found = declared.find(name->getDecl());
  if (found == declared.end() || name->isNonOdrUse() == NOUR_Unevaluated)
    return name;
  auto *reference = cast<VarDecl>(name->getDecl());
  if (found->second.function == scope.function)
    return !isItem && namesCopy(reference->getInit()) ? reference->getInit()
                                                      : name;
  if (!scope.target || scope.target == found->second.target)
    return name;
  captures.insert({scope.target, reference});
  if (!isDevice || scope.function != scope.target)
    return name;
  Expr *own = name->isNonOdrUse() ? make.name(reference) : name;
  return isItem ? own : make.objectAt(make.addressOf(own), name->getType());
}

void ReferenceKeeper::visitDirective(OMPExecutableDirective *directive,
                                     Scope scope) {
  if (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()))
    scope = {directive, directive};
  else if (isOutlined(directive) && !isDevice)
    scope.function = directive;
  for (OMPClause *clause : directive->clauses()) {
    if (!isa<OMPReductionClause, OMPLastprivateClause, OMPLinearClause>(clause))
      continue;
    for (Stmt *&item : clause->children())
      if (auto *name = dyn_cast<DeclRefExpr>(item))
        item = replace(name, scope, /*isItem=*/true);
      else
        visit(item, scope);
  }
  if (Stmt *body =
          directive->hasAssociatedStmt() ? directive->getRawStmt() : nullptr)
    visit(body, scope);
  // Sema's expressions for a loop or an `atomic` have names of their own.
  if (isa<OMPLoopDirective, OMPAtomicDirective>(directive))
    for (Stmt *&helper : getStorage(directive)->getChildren())
      visit(helper, scope);
}

void ReferenceKeeper::visit(Stmt *&node, Scope scope) {
  if (!node)
    return;
  if (auto *name = dyn_cast<DeclRefExpr>(node)) {
    node = replace(name, scope, /*isItem=*/false);
    return;
  }
  if (auto *directive = dyn_cast<OMPExecutableDirective>(node))
    return visitDirective(directive, scope);
  if (auto *lambda = dyn_cast<LambdaExpr>(node)) {
    if (Stmt *body = lambda->getBody(); !lambda->isGenericLambda())
      visit(body, {lambda, nullptr});
    return;
  }
  if (auto *list = dyn_cast<DeclStmt>(node))
    for (Decl *each : list->decls())
      if (auto *variable = dyn_cast<VarDecl>(each);
          variable && variable->getType()->isReferenceType() &&
          variable->hasLocalStorage() &&
          !isa<DecompositionDecl, OMPCapturedExprDecl>(variable) &&
          isBoundToGlobal(variable))
        declared[variable] = scope;
  for (Stmt *&child : node->children())
    visit(child, scope);
}

void omp_simt::keepReferences(Builder &make, Stmt *code) {
  ReferenceKeeper keeper(make);
  keeper.visit(code, {});
  for (auto [target, reference] : keeper.captures)
    capture(make.context, target, reference);
}
