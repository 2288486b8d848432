// Clang takes a reference that is bound to a global for a constant, and so
// reaches past the mapped or private copy.

#include "Globals.h"

#include "clang/Basic/SourceManager.h"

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

void omp_simt::keepReference(Builder &make, VarDecl *reference, Stmt *code) {
  if (!isBoundToGlobal(reference))
    return;
  make.owner = reference->getDeclContext();
  make.location = reference->getLocation();
  bool isDevice = make.context.getLangOpts().OpenMPIsTargetDevice;
  SourceManager &sources = make.context.getSourceManager();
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
      capture(make.context, target, reference);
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
                     ? make.name(reference)
                     : nullptr;
        });
  if (isFoldedIn(code, reference))
    return;
  // The evaluator gives up at the call, which does nothing.
  Expr *object = reference->getInit();
  reference->setInit(make.objectAt(
      make.evaluate({make.call("llvm.donothing", {}, make.context.VoidTy),
                     make.addressOf(object)},
                    make.context.VoidPtrTy),
      object->getType()));
}
