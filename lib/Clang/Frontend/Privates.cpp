// The clauses that give a variable private copies.

#include "Construct.h"

using namespace omp_simt;
using namespace llvm::omp;
using marker::Role;

void omp_simt::dropAllocator(VarDecl *variable) {
  const auto *allocator = variable->getAttr<OMPAllocateDeclAttr>();
  if (Expr *alignment = allocator ? allocator->getAlignment() : nullptr)
    variable->addAttr(AlignedAttr::CreateImplicit(
        variable->getASTContext(), /*IsAlignmentExpr=*/true, alignment));
  variable->dropAttr<OMPAllocateDeclAttr>();
}

StringRef omp_simt::getAllocatorName(const Expr *allocator) {
  if (!allocator)
    return "omp_default_mem_alloc";
  const auto *name = dyn_cast<DeclRefExpr>(allocator->IgnoreParenCasts());
  return name && isa<EnumConstantDecl>(name->getDecl())
             ? name->getDecl()->getName()
             : "";
}

void Construct::addPrivate(VarDecl *variable, VarDecl *copy,
                           bool isPerIteration) {
  dropAllocator(copy);
  Privates &privates = isPerIteration ? perIteration : perThread;
  privates.clauses.push_back(make.privateAs(variable, copy));
  privates.variables.push_back(variable);
  inside.rebound.insert(variable);
}

/// Sema's `assignment` is in terms of two variables, and for one element.
Stmt *Construct::assign(Expr *to, Expr *from, QualType type,
                        const Expr *destination, const Expr *source,
                        const Expr *assignment) {
  if (type.isTriviallyCopyableType(context))
    return make.copyBytes(to, from, type);
  Expr *bytes = make.sizeOf(context.getBaseElementType(type));
  Expr *count = make.binary(BO_Div, make.sizeOf(type), bytes);
  return make.repeat(count, [&](Expr *index) -> Stmts {
    Expr *offset = make.binary(BO_Mul, index, bytes);
    return {
        make.bind(getVariable(destination), make.addBytes(to, offset),
                  make.bind(getVariable(source), make.addBytes(from, offset),
                            const_cast<Expr *>(assignment)))};
  });
}

void Construct::readFirstprivate(const OMPFirstprivateClause *clause) {
  // Those that Sema adds to a target are for the target alone. It also adds
  // some to `parallel masked taskloop`, whose `parallel` makes them shared.
  if (clause->isImplicit() && (has(OMPD_target) || has(OMPD_parallel)) &&
      !isPrivateByDefault(directive))
    return;
  useClause(clause);
  for (auto [item, copy, initial] : llvm::zip(
           clause->varlist(), clause->private_copies(), clause->inits())) {
    VarDecl *variable = getVariable(item), *original = variable;
    // The kernel has its own copy, and nobody can tell a constant from one.
    QualType type = item->getType();
    if (type.isTriviallyCopyableType(context) &&
        (leaves.back() == OMPD_target ||
         type.isConstantStorage(context, /*ExcludeCtor=*/true,
                                /*ExcludeDtor=*/true)))
      continue;
    // Clang would start from the global itself.
    if (variable->hasLinkage() && around.rebound.contains(variable))
      original = aliases.emplace_back(variable, make.twin(variable)).second;
    dropAllocator(getVariable(copy));
    perThread.clauses.push_back(OMPFirstprivateClause::Create(
        context, make.location, make.location, make.location,
        {make.name(original)}, {const_cast<Expr *>(copy)},
        {const_cast<Expr *>(initial)}, nullptr));
    perThread.variables.push_back(original);
    inside.rebound.insert(variable);
  }
}

void Construct::readLastprivate(const OMPLastprivateClause *clause) {
  useClause(clause);
  for (auto [item, copy, destination, source, assignment] :
       llvm::zip(clause->varlist(), clause->private_copies(),
                 clause->destination_exprs(), clause->source_exprs(),
                 clause->assignment_ops())) {
    VarDecl *variable = getVariable(item);
    QualType type = item->getType();
    if (isCounter(variable))
      continue;
    // The last iteration of such a nest is the last that assigns.
    if (clause->getKind() == OMPC_LASTPRIVATE_conditional || !isRectangular()) {
      addConditional(variable);
      continue;
    }
    if (has(OMPD_simd) && !copy && type.isTriviallyCopyableType(context) &&
        !type->isArrayType())
      addPrivate(variable,
                 make.twin(variable, make.load(make.name(variable, true))),
                 /*isPerIteration=*/true);
    else if (has(OMPD_simd) && !copy)
      refuse("on a simd loop on the device, an array or an object cannot be "
             "both 'firstprivate' and 'lastprivate'",
             item->getExprLoc());
    else if (copy)
      addPrivate(variable, getVariable(copy), has(OMPD_simd));
    copyOuts.push_back(
        assign(make.save(make.addressOf(nameOutside(variable)), head),
               make.addressOf(make.name(variable, true)), type, destination,
               source, assignment));
  }
}

void Construct::readPrivates() {
  for (const auto *clause : directive->getClausesOfKind<OMPPrivateClause>())
    for (auto [item, copy] :
         llvm::zip(clause->varlist(), clause->private_copies()))
      if (!isCounter(getVariable(item)))
        addPrivate(getVariable(item), getVariable(copy),
                   has(OMPD_simd) || isGenericLoop);
  for (const auto *clause :
       directive->getClausesOfKind<OMPFirstprivateClause>())
    readFirstprivate(clause);
  for (const auto *clause : directive->getClausesOfKind<OMPLastprivateClause>())
    readLastprivate(clause);
  for (const auto *clause : directive->getClausesOfKind<OMPLinearClause>())
    for (const Expr *item : clause->varlist())
      inside.rebound.insert(getVariable(item));
  if (loop)
    for (Expr *counter : loop->counters())
      inside.rebound.insert(getVariable(counter));
}

void Construct::addCopyprivate(Opening &single) {
  for (const auto *clause : directive->getClausesOfKind<OMPCopyprivateClause>())
    for (auto [item, destination, source, assignment] :
         llvm::zip(clause->varlist(), clause->destination_exprs(),
                   clause->source_exprs(), clause->assignment_ops())) {
      if (item->getType()->isVariablyModifiedType()) {
        refuse("on the device, 'copyprivate' needs a constant size",
               item->getExprLoc());
        continue;
      }
      single.add(Role::Copied, make.addressOf(const_cast<Expr *>(item)));
      single.add(Role::Copier, make.defineHelper([&](Expr *to, Expr *from) {
        return Stmts{
            assign(to, from, item->getType(), destination, source, assignment)};
      }));
    }
}

Stmts Construct::privatize(bool isPerIteration, ArrayRef<Stmt *> body) {
  const Privates &privates = isPerIteration ? perIteration : perThread;
  Stmts statements;
  for (VarDecl *variable : privates.variables)
    statements.push_back(
        make.mark(marker::Variable{variable->getNameAsString()},
                  make.addressOf(make.name(variable, true))));
  if (isPerIteration) {
    statements.append(body.begin(), body.end());
    return {make.scope(privates.clauses, statements)};
  }
  Stmt *result = make.block(body);
  for (auto [global, alias] : aliases)
    result = make.bind(global, make.addressOf(make.name(alias)), result);
  statements.push_back(result);
  result = make.scope(privates.clauses, statements);
  for (auto [global, alias] : aliases)
    result = make.bind(alias, make.addressOf(nameOutside(global)), result);
  return {result};
}

/// Sema also captures some globals that get no copy here, such as those of
/// `in_reduction`. Clang would look for them in a record that does not exist.
void Construct::bindCapturedGlobals() {
  for (OMPClause *clause : directive->clauses())
    if (isa<OMPInReductionClause, OMPTaskReductionClause>(clause))
      for (Stmt *item : clause->children())
        forEachNode(item, [&](Stmt *node) {
          VarDecl *variable =
              isa<DeclRefExpr>(node) ? getVariable(cast<Expr>(node)) : nullptr;
          if (variable && variable->hasLinkage() &&
              inside.rebound.insert(variable).second)
            capturedGlobals.push_back(variable);
          return true;
        });
}
