// The copies that a target makes of variables without a clause, when it runs on
// the host.

#include "HostRepairs.h"

using namespace omp_simt;
using namespace llvm::omp;

/// Whether threads may wait for each other in `body`, or in what it calls.
static bool maySynchronize(Stmt *body) {
  llvm::SetVector<Stmt *> code;
  code.insert(body);
  bool found = false;
  auto visit = [&](Stmt *node) {
    found |=
        isa<OMPExecutableDirective>(node) &&
        !isa<OMPAtomicDirective, OMPSimdDirective, OMPGenericLoopDirective>(
            node);
    auto *call = dyn_cast<CallExpr>(node);
    FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (callee && callee->getBody())
      code.insert(callee->getBody());
    else if (callee && callee->getIdentifier() &&
             callee->getName().starts_with("omp_"))
      found |= callee->getName().ends_with("_lock");
    else if (call)
      found |= !callee || !callee->getBuiltinID();
    return !found;
  };
  for (size_t next = 0; next < code.size() && !found; ++next)
    forEachNode(code[next], visit);
  return found;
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
  if (auto *half = dyn_cast<UnaryOperator>(part);
      half && llvm::is_contained({UO_Real, UO_Imag}, half->getOpcode()))
    return getWhole(half->getSubExpr());
  auto *element = dyn_cast<ArraySubscriptExpr>(part);
  Expr *array = element ? element->getBase()->IgnoreParenImpCasts() : nullptr;
  return array && array->getType()->isArrayType() ? getWhole(array) : part;
}

/// What `node` reads, or gives a `const` pointer or reference to, or null.
static Expr *getRead(Stmt *node) {
  auto *cast = dyn_cast<ImplicitCastExpr>(node);
  if (!cast)
    return nullptr;
  Expr *operand = cast->getSubExpr()->IgnoreParens();
  if (cast->getCastKind() == CK_LValueToRValue ||
      (cast->isGLValue() && cast->getType().isConstQualified()))
    return operand;
  if (!cast->getType()->isPointerType() ||
      !cast->getType()->getPointeeType().isConstQualified())
    return nullptr;
  auto *address = dyn_cast<UnaryOperator>(operand);
  if (address && address->getOpcode() == UO_AddrOf)
    return address->getSubExpr();
  operand = operand->IgnoreParenImpCasts();
  return operand->getType()->isArrayType() ? operand : nullptr;
}

namespace {

struct Uses {
  Uses(OMPExecutableDirective *directive, const Variables &privates);

  Variables assigned;
  /// Threads pass values through these. What a loop assigns without waiting is
  /// scratch that lacks a `private` clause.
  Variables exchanged;
  /// These are neither just read nor just assigned.
  Variables escaping;
};

} // namespace

Uses::Uses(OMPExecutableDirective *directive, const Variables &privates) {
  Stmt *body = directive->getRawStmt();
  llvm::DenseSet<Stmt *> plain;
  forEachNode(body, [&](Stmt *node) {
    if (auto *atomic = dyn_cast<OMPAtomicDirective>(node);
        atomic && atomic->getX())
      exchanged.insert(getVariable(atomic->getX()));
    if (Expr *read = getRead(node))
      plain.insert(getWhole(read));
    if (Expr *target = getAssigned(node)) {
      plain.insert(getWhole(target));
      assigned.insert(getVariable(getWhole(target)));
    }
    if (auto *name = dyn_cast<DeclRefExpr>(node);
        name && !plain.contains(name) &&
        !name->getType().isConstant(name->getDecl()->getASTContext()))
      escaping.insert(getVariable(name));
    return true;
  });
  // Few kernels have such a variable, and their callees may be many.
  assigned.remove_if([&](const VarDecl *variable) {
    return !variable || privates.contains(variable->getCanonicalDecl()) ||
           !directive->getInnermostCapturedStmt()->capturesVariable(variable);
  });
  if (!assigned.empty() &&
      (!isa<OMPLoopDirective>(directive) || maySynchronize(body)))
    exchanged.insert_range(assigned);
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
  if (auto *loop = dyn_cast<OMPLoopDirective>(directive))
    for (Expr *counter : loop->counters())
      privates.insert(getVariable(counter)->getCanonicalDecl());
  Uses uses(directive, privates);
  auto refuse = [&](const VarDecl *variable, SourceLocation where) {
    reportError(
        context, where,
        Twine(isPrivateByDefault(directive) &&
                      !named.contains(variable->getCanonicalDecl())
                  ? "on a target, Clang's 'default' would not make this private"
                  : "on the host, Clang would not let the threads share this") +
            "; name '" + variable->getName() + "' in a clause");
  };
  // Under `default(private)`, no region captures Sema's name for a member.
  if (isPrivateByDefault(directive))
    forEachNode(directive->getRawStmt(), [&](Stmt *node) {
      auto *name = dyn_cast<DeclRefExpr>(node);
      auto *member =
          name ? dyn_cast<OMPCapturedExprDecl>(name->getDecl()) : nullptr;
      if (member && implicit.contains(member) &&
          !context.getDiagnostics().hasErrorOccurred())
        refuse(member, name->getLocation());
      return true;
    });
  auto visit = [&](CapturedStmt::Capture &capture, FieldDecl *field) {
    VarDecl *variable = capture.getCapturedVar(),
            *item = variable->getCanonicalDecl();
    bool isCopied = capture.capturesVariableByCopy();
    // Sema's names for the values of clauses start with a dot.
    if (privates.contains(item) || variable->getName().starts_with('.'))
      return;
    if (isPrivateByDefault(directive) && !named.contains(item)) {
      if (!implicit.contains(item) && (uses.assigned.contains(variable) ||
                                       uses.escaping.contains(variable)))
        refuse(variable, capture.getLocation());
    } else if (!isCopied) {
      if (implicit.contains(item) && (uses.exchanged.contains(variable) ||
                                      uses.escaping.contains(variable)))
        refuse(variable, capture.getLocation());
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
  if (shared.empty())
    return;
  Clauses clauses(directive->clauses());
  dropFirstprivates(context, clauses, shared);
  setClauses(context, directive, clauses);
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
  if (copied.empty())
    return;
  dropFirstprivates(make.context, clauses, copied);
  setClauses(make.context, directive, clauses);
}

void omp_simt::repairTargetScalars(Builder &make,
                                   OMPExecutableDirective *directive) {
  if (isa<CapturedStmt>(
          directive->getCapturedStmt(OMPD_target)->getCapturedStmt()))
    shareScalars(make.context, directive);
  if (directive->hasClausesOfKind<OMPNowaitClause>() ||
      directive->hasClausesOfKind<OMPDependClause>())
    copyGlobalsEarly(make, directive);
}
