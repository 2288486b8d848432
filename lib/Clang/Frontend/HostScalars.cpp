// The copies that a target makes of variables without a clause, when it runs on
// the host.

#include "HostRepairs.h"

using namespace omp_simt;
using namespace llvm::omp;

static bool synchronizes(Stmt *node) {
  auto *call = dyn_cast<CallExpr>(node);
  FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (callee && callee->getIdentifier())
    return callee->getName().starts_with("omp_") &&
           callee->getName().ends_with("_lock");
  return isa<OMPExecutableDirective>(node) &&
         !isa<OMPAtomicDirective, OMPSimdDirective, OMPGenericLoopDirective>(
             node);
}

static Expr *getAssigned(Stmt *node) {
  if (auto *binary = dyn_cast<BinaryOperator>(node))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  auto *unary = dyn_cast<UnaryOperator>(node);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr()
                                                  : nullptr;
}

/// What `part` is an element or a member of, through no pointer.
static Expr *getWhole(Expr *part) {
  part = part->IgnoreParens();
  if (auto *member = dyn_cast<MemberExpr>(part); member && !member->isArrow())
    return getWhole(member->getBase());
  auto *element = dyn_cast<ArraySubscriptExpr>(part);
  Expr *array = element ? element->getBase()->IgnoreParenImpCasts() : nullptr;
  return array && array->getType()->isArrayType() ? getWhole(array) : part;
}

namespace {

struct Uses {
  explicit Uses(Stmt *body);

  Variables assigned;
  /// Threads pass values through these. What they assign without waiting for
  /// each other is scratch that lacks a `private` clause.
  Variables exchanged;
  /// These are neither just read nor just assigned.
  Variables escaping;
};

} // namespace

Uses::Uses(Stmt *body) {
  llvm::DenseSet<Stmt *> plain;
  bool waits = false;
  forEachNode(body, [&](Stmt *node) {
    waits |= synchronizes(node);
    if (auto *atomic = dyn_cast<OMPAtomicDirective>(node);
        atomic && atomic->getX())
      exchanged.insert(getVariable(atomic->getX()));
    if (auto *read = dyn_cast<ImplicitCastExpr>(node);
        read && read->getCastKind() == CK_LValueToRValue)
      plain.insert(getWhole(read->getSubExpr()));
    if (Expr *target = getAssigned(node)) {
      plain.insert(getWhole(target));
      assigned.insert(getVariable(getWhole(target)));
    }
    if (auto *name = dyn_cast<DeclRefExpr>(node); name && !plain.contains(name))
      escaping.insert(getVariable(name));
    return true;
  });
  if (waits)
    exchanged.insert_range(assigned);
}

static void dropImplicitCopies(ASTContext &context,
                               OMPExecutableDirective *directive,
                               const Variables &dropped) {
  if (dropped.empty())
    return;
  Clauses clauses(directive->clauses());
  for (OMPClause *&clause : clauses)
    if (auto *first = dyn_cast<OMPFirstprivateClause>(clause))
      clause = without(context, first, dropped);
  setClauses(context, directive, clauses);
}

/// The teams and threads of a combined target share its copy of a scalar,
/// unless a clause says otherwise. Clang gives each its own, and shares all
/// else.
static void shareScalars(ASTContext &context,
                         OMPExecutableDirective *directive) {
  Variables implicit, privates, named, shared;
  for (OMPClause *clause : directive->clauses())
    if (isa<OMPSharedClause>(clause))
      named.insert_range(getItems(clause));
    else if (isOpenMPPrivate(clause->getClauseKind()))
      (clause->isImplicit() ? implicit : privates)
          .insert_range(getItems(clause));
  Uses uses(directive->getRawStmt());
  auto refuse = [&](const CapturedStmt::Capture &capture, StringRef reason) {
    reportError(context, capture.getLocation(),
                reason + "; name '" + capture.getCapturedVar()->getName() +
                    "' in a clause");
  };
  auto visit = [&](CapturedStmt::Capture &capture, FieldDecl *field) {
    VarDecl *variable = capture.getCapturedVar(),
            *item = variable->getCanonicalDecl();
    bool isCopied = capture.capturesVariableByCopy();
    // Sema's names for the values of clauses start with a dot.
    if (privates.contains(item) || variable->getName().starts_with('.'))
      return;
    if (isPrivateByDefault(directive) && !named.contains(item)) {
      if (implicit.contains(item) ? isa<OMPCapturedExprDecl>(variable)
                                  : uses.assigned.contains(variable) ||
                                        uses.escaping.contains(variable))
        refuse(capture,
               "on a target, Clang's 'default' would not make this private");
    } else if (!isCopied) {
      if (implicit.contains(item) && uses.exchanged.contains(variable))
        refuse(capture,
               "on the host, Clang would not let the threads share this");
    } else if (uses.exchanged.contains(variable) ||
               uses.escaping.contains(variable)) {
      shared.insert(item);
      capture = {capture.getLocation(), CapturedStmt::VCK_ByRef, variable};
      field->setType(context.getLValueReferenceType(field->getType()));
    }
  };
  for (auto *region =
           const_cast<CapturedStmt *>(directive->getCapturedStmt(OMPD_target));
       (region = dyn_cast<CapturedStmt>(region->getCapturedStmt()));)
    for (auto [capture, field] : llvm::zip(
             region->captures(), region->getCapturedRecordDecl()->fields()))
      if ((capture.capturesVariable() || capture.capturesVariableByCopy()) &&
          !context.getDiagnostics().hasErrorOccurred())
        visit(capture, field);
  dropImplicitCopies(context, directive, shared);
}

/// The task of a deferred region would read a global when it runs. So it gets a
/// local, which has the value from when the task was made.
static void copyGlobalsEarly(Builder &make, OMPExecutableDirective *directive) {
  auto *task = cast<CapturedStmt>(directive->getAssociatedStmt());
  auto *kernel = cast<CapturedStmt>(task->getCapturedStmt());
  Clauses clauses(directive->clauses());
  Variables copied;
  for (auto [capture, value] :
       llvm::zip(task->captures(), task->capture_inits())) {
    if (!capture.capturesVariableByCopy() ||
        !capture.getCapturedVar()->hasLinkage())
      continue;
    VarDecl *global = capture.getCapturedVar();
    VarDecl *local = make.variable(value->getType(), global->getName(),
                                   make.load(value->IgnoreImpCasts()));
    auto rename = [&](Expr *&use) {
      Expr *name = make.name(local, /*isCaptured=*/true);
      use = use->isPRValue() ? make.load(name) : name;
    };
    for (auto [inner, use] :
         llvm::zip(kernel->captures(), kernel->capture_inits()))
      if (inner.capturesVariableByCopy() && inner.getCapturedVar() == global)
        rename(use);
    rename(value);
    capture = {capture.getLocation(), CapturedStmt::VCK_ByCopy, local};
    clauses.push_back(make.declareEarly(make.declare(local)));
    copied.insert(global->getCanonicalDecl());
  }
  setClauses(make.context, directive, clauses);
  dropImplicitCopies(make.context, directive, copied);
}

void omp_simt::repairTargetScalars(Builder &make,
                                   OMPExecutableDirective *directive) {
  shareScalars(make.context, directive);
  if (directive->hasClausesOfKind<OMPNowaitClause>() ||
      directive->hasClausesOfKind<OMPDependClause>())
    copyGlobalsEarly(make, directive);
}
