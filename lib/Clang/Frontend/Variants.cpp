// Finds the calls in a device function that miss their variant for `target`.

#include "Rewriter.h"

#include "clang/AST/OpenMPClause.h"

using namespace omp_simt;
using namespace llvm::omp;

static SmallVector<TraitProperty> addTraits(SmallVector<TraitProperty> traits,
                                            Directive kind) {
  for (Directive leaf : getLeafConstructsOrSelf(kind))
    if (TraitProperty trait =
            llvm::StringSwitch<TraitProperty>(getOpenMPDirectiveName(leaf))
                .Case("teams", TraitProperty::construct_teams_teams)
                .Case("parallel", TraitProperty::construct_parallel_parallel)
                .Case("for", TraitProperty::construct_for_for)
                .Case("simd", TraitProperty::construct_simd_simd)
                .Default(TraitProperty::invalid);
        trait != TraitProperty::invalid)
      traits.push_back(trait);
  return traits;
}

/// Whether a variant for `target` applies among `traits`, though Sema has
/// `chosen` none of that kind.
static bool missesVariant(CallExpr *call, const Decl *chosen,
                          FunctionDecl *caller,
                          ArrayRef<TraitProperty> traits) {
  FunctionDecl *callee = call->getDirectCallee();
  if (!callee)
    return false;
  ASTContext &context = caller->getASTContext();
  bool misses = false;
  for (auto *variant : callee->specific_attrs<OMPDeclareVariantAttr>()) {
    VariantMatchInfo selector;
    variant->getTraitInfos()->getAsVariantMatchInfo(context, selector);
    if (!llvm::is_contained(selector.ConstructTraits,
                            TraitProperty::construct_target_target))
      continue;
    if (variant->getVariantFuncRef()->getReferencedDeclOfCallee() == chosen)
      return false;
    misses |= isVariantApplicableInContext(
        selector,
        TargetOMPContext(
            context, [](StringRef) {}, caller, traits, /*DeviceNum=*/-1));
  }
  return misses;
}

/// Sema knows of the `target` around a call only if it is in the same function.
static CallExpr *findMissed(Stmt *root, FunctionDecl *function,
                            const SmallVector<TraitProperty> &traits) {
  CallExpr *missed = nullptr;
  llvm::DenseMap<Stmt *, Decl *> chosen;
  forEachNode(root, [&](Stmt *node) {
    if (auto *directive = dyn_cast<OMPExecutableDirective>(node)) {
      Directive kind = directive->getDirectiveKind();
      if (!missed && directive->hasAssociatedStmt() &&
          !isOpenMPTargetExecutionDirective(kind))
        missed = findMissed(directive->getRawStmt(), function,
                            addTraits(traits, kind));
      return false;
    }
    if (auto *both = dyn_cast<PseudoObjectExpr>(node))
      if (auto *actual = dyn_cast_if_present<CallExpr>(both->getResultExpr()))
        chosen[both->getSyntacticForm()] = actual->getCalleeDecl();
    if (auto *call = dyn_cast<CallExpr>(node);
        call && missesVariant(call, chosen.lookup(call), function, traits))
      missed = call;
    return true;
  });
  return missed;
}

CallExpr *omp_simt::findMissedVariant(FunctionDecl *function) {
  return findMissed(function->getBody(), function,
                    {TraitProperty::construct_target_target});
}
