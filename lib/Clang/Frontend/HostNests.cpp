// A loop that runs in order gets a trip count of 1 in Sema's expressions, and
// moves into the body.

#include "HostNests.h"

#include "LoopNest.h"
#include "clang/AST/DeclOpenMP.h"

using namespace omp_simt;

/// What `expression` computes last, or null if that is not of `kind`.
static BinaryOperator *findOperator(Expr *expression, BinaryOperatorKind kind) {
  if (auto *saved =
          dyn_cast_if_present<OMPCapturedExprDecl>(getVariable(expression)))
    return findOperator(saved->getInit(), kind);
  auto *result = dyn_cast<BinaryOperator>(expression->IgnoreParenCasts());
  return result && result->getOpcode() == kind ? result : nullptr;
}

/// The last iteration is `a * b * c - 1`. Each count is a division, whose node
/// all of Sema's expressions share. None if they have another form.
static SmallVector<BinaryOperator *> findCounts(OMPLoopDirective *directive) {
  SmallVector<BinaryOperator *> counts;
  BinaryOperator *outer = findOperator(directive->getLastIteration(), BO_Sub);
  for (unsigned left = directive->getLoopsNumber(); outer && left > 1; --left)
    if ((outer = findOperator(outer->getLHS(), BO_Mul)))
      counts.push_back(findOperator(outer->getRHS(), BO_Div));
  counts.push_back(outer ? findOperator(outer->getLHS(), BO_Div) : nullptr);
  if (llvm::is_contained(counts, nullptr))
    return {};
  return llvm::to_vector(llvm::reverse(counts));
}

/// Whether a `Clause` names more than the loops' own variables.
template <typename Clause>
static bool namesOthers(OMPLoopDirective *directive) {
  auto counters = llvm::map_range(directive->counters(), getVariable);
  for (const Clause *clause : directive->getClausesOfKind<Clause>())
    for (const Expr *item : clause->varlist())
      if (!llvm::is_contained(counters, getVariable(item)))
        return true;
  return false;
}

/// What keeps loops of the nest from running in order, on the device too.
static const char *findObstacle(OMPLoopDirective *directive,
                                const LoopNest &nest) {
  if (!llvm::all_of(nest.loops, llvm::IsaPred<ForStmt>))
    return "a range loop";
  for (Expr *counter : directive->counters())
    if (isa<OMPCapturedExprDecl>(getVariable(counter)))
      return "a member as a loop's variable";
  for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
    if (clause->getModifier() == OMPC_REDUCTION_inscan)
      return "'scan'";
  if (directive->hasClausesOfKind<OMPOrderedClause>())
    return "'ordered'";
  return namesOthers<OMPLinearClause>(directive) ? "'linear'" : nullptr;
}

static void replace(ArrayRef<Expr *> all, unsigned index, Expr *value) {
  const_cast<Expr *&>(all[index]) = value;
}

/// Gives the variable of loop `level` its final value.
static Expr *finish(Builder &make, OMPLoopDirective *directive,
                    const LoopNest &nest, unsigned level) {
  Clauses scratch;
  for (Expr *name : directive->counters().take_front(level))
    scratch.push_back(
        make.privateAs(getVariable(name), make.twin(getVariable(name))));
  Stmt *run = make.block(make.scope(scratch, nest.runEmpty(0, level + 1)));
  return new (make.context)
      StmtExpr(cast<CompoundStmt>(run), make.context.VoidTy, make.location,
               make.location, /*TemplateDepth=*/0);
}

static void repair(Builder &make, OMPLoopDirective *directive) {
  unsigned depth = directive->getLoopsNumber();
  unsigned shared = countFixedLoops(directive);
  if (shared == depth)
    return;
  make.location = directive->getBeginLoc();
  LoopNest nest(make, directive);
  SmallVector<BinaryOperator *> counts = findCounts(directive);
  if (const char *obstacle =
          counts.empty() ? "these bounds" : findObstacle(directive, nest)) {
    DiagnosticsEngine &engine = make.context.getDiagnostics();
    engine.Report(
        make.location,
        engine.getCustomDiagID(DiagnosticsEngine::Error,
                               "a nest that is not rectangular cannot have %0"))
        << obstacle;
    return;
  }
  // The last iteration of the outer loops may have none of the inner ones.
  if (namesOthers<OMPLastprivateClause>(directive))
    shared = 0;
  for (unsigned level : llvm::seq(shared, depth)) {
    Expr *one = make.integer(1, counts[level]->getType());
    counts[level]->setLHS(one);
    counts[level]->setRHS(one);
    replace(directive->finals(), level, finish(make, directive, nest, level));
    replace(directive->finals_conditions(), level, nullptr);
    replace(directive->dependent_counters(), level, nullptr);
    replace(directive->dependent_inits(), level, nullptr);
  }
  // The code generator skips a loop for each of the nest's.
  Stmt *body = nest.getBody(shared);
  for (unsigned level = 1; level < depth; ++level)
    body = new (make.context)
        ForStmt(make.context, nullptr, nullptr, nullptr, nullptr, body,
                make.location, make.location, make.location);
  cast<ForStmt>(nest.loops.front())->setBody(body);
}

/// Sema drops a directive whose loops it cannot count, at times without a word.
/// Only the declaration of its region is left.
static void checkForLostLoops(DeclContext *owner,
                              const llvm::DenseSet<Stmt *> &loops) {
  for (Decl *member : owner->decls()) {
    auto *region = dyn_cast<CapturedDecl>(member);
    if (!region)
      continue;
    checkForLostLoops(region, loops);
    DiagnosticsEngine &engine = region->getASTContext().getDiagnostics();
    if (Stmt *body = region->getBody();
        isa_and_present<ForStmt>(body) && !loops.contains(body))
      engine.Report(body->getBeginLoc(),
                    engine.getCustomDiagID(
                        DiagnosticsEngine::Error,
                        "Clang would leave this loop out; its bounds may use "
                        "only the variables of the loops around it"));
  }
}

namespace {

class HostNestRepairer : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      visit(declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    visit(function);
  }

  void visit(Decl *declaration) {
    if (declaration->isTemplated() || declaration->isInvalidDecl())
      return;
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(
            declaration))
      for (Decl *member : cast<DeclContext>(declaration)->decls())
        visit(member);
    else if (auto *variable = dyn_cast<VarDecl>(declaration))
      visit(variable->getInit(), declaration);
    else if (auto *field = dyn_cast<FieldDecl>(declaration))
      visit(field->getInClassInitializer(), declaration);
    else if (auto *constructor = dyn_cast<CXXConstructorDecl>(declaration))
      for (CXXCtorInitializer *initializer : constructor->inits())
        visit(initializer->getInit(), declaration);
    if (auto *function = dyn_cast<FunctionDecl>(declaration);
        function && function->doesThisDeclarationHaveABody())
      visit(function->getBody(), function);
  }

  void visit(Stmt *code, Decl *owner) {
    ASTContext &context = owner->getASTContext();
    if (context.getDiagnostics().hasErrorOccurred())
      return;
    llvm::DenseSet<Stmt *> loops;
    SmallVector<DeclContext *> functions;
    if (isa<FunctionDecl>(owner) && code == owner->getBody())
      functions.push_back(cast<FunctionDecl>(owner));
    forEachNode(code, [&](Stmt *node) {
      if (isa<ForStmt>(node))
        loops.insert(node);
      if (auto *lambda = dyn_cast<LambdaExpr>(node))
        functions.push_back(lambda->getCallOperator());
      if (auto *directive = dyn_cast<OMPLoopDirective>(node)) {
        Builder make(context, noMarkers);
        make.owner = directive->getInnermostCapturedStmt()->getCapturedDecl();
        repair(make, directive);
      }
      return true;
    });
    for (DeclContext *function : functions)
      checkForLostLoops(function, loops);
  }

  marker::Table noMarkers;
};

} // namespace

std::unique_ptr<ASTConsumer> omp_simt::createHostNestRepairer() {
  return std::make_unique<HostNestRepairer>();
}
