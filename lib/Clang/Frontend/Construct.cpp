// Splits a directive into its constructs, and gives each its clauses.

#include "Construct.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace omp_simt;
using namespace llvm::omp;
using marker::Role;

static OMPExecutableDirective *getOnlyChild(OMPExecutableDirective *parent) {
  return dyn_cast<OMPExecutableDirective>(
      parent->getRawStmt()->IgnoreContainers());
}

Construct::Construct(Rewriter &make, OMPExecutableDirective *directive,
                     const Surroundings &around)
    : make(make), context(make.context), directive(directive),
      loop(dyn_cast<OMPLoopDirective>(directive)), around(around),
      inside(around),
      leaves(getLeafConstructsOrSelf(directive->getDirectiveKind())) {
  std::ranges::replace(leaves, OMPD_master, OMPD_masked);
  if (has(OMPD_loop))
    bindGenericLoop();
  inside.isInDirective = true;
  inside.isInParallel |= has(OMPD_parallel);
  inside.threadLimit = nullptr;
  if (!llvm::is_contained({OMPD_assume, OMPD_scope, OMPD_taskgroup},
                          leaves.back()))
    inside.construct = leaves.back();
}

void Construct::refuse(const Twine &message, SourceLocation where) {
  llvm::SaveAndRestore here(make.location,
                            where.isValid() ? where : make.location);
  head.push_back(make.mark(marker::Diagnostic{message.str()}));
}

void Construct::bindGenericLoop() {
  isGenericLoop = true;
  leaves.pop_back();
  Directive outer = leaves.empty() ? around.construct : leaves.back();
  OpenMPBindClauseKind kind = outer == OMPD_teams      ? OMPC_BIND_teams
                              : outer == OMPD_parallel ? OMPC_BIND_parallel
                                                       : OMPC_BIND_thread;
  if (const auto *clause = directive->getSingleClause<OMPBindClause>())
    kind = clause->getBindKind();
  if (kind == OMPC_BIND_teams && has(OMPD_parallel)) {
    refuse("a 'loop' in 'parallel' cannot bind to teams");
    kind = OMPC_BIND_parallel;
  }
  // The threads have shared out an outer loop, so this one's is alone.
  if (kind == OMPC_BIND_parallel &&
      !llvm::is_contained(
          {OMPD_parallel, OMPD_target, OMPD_teams, OMPD_unknown}, outer))
    kind = OMPC_BIND_thread;
  if (kind != OMPC_BIND_teams)
    return leaves.push_back(kind == OMPC_BIND_parallel ? OMPD_for : OMPD_simd);

  bool startsThreads = false;
  forEachNode(directive->getRawStmt(), [&](Stmt *node) {
    auto *inner = dyn_cast<OMPExecutableDirective>(node);
    startsThreads |=
        inner && isOpenMPParallelDirective(inner->getDirectiveKind());
    return !inner;
  });
  leaves.push_back(OMPD_distribute);
  // A later `loop` of the same teams must give each iteration the same thread.
  if (!startsThreads || !has(OMPD_teams))
    leaves.append({OMPD_parallel, OMPD_for});
}

void Construct::checkClauses() {
  // The host has done what these ask, or they ask nothing of tasks that run at
  // once, or they are hints.
  constexpr Clause kWithoutEffect[] = {OMPC_absent,
                                       OMPC_affinity,
                                       OMPC_aligned,
                                       OMPC_allocate,
                                       OMPC_contains,
                                       OMPC_default,
                                       OMPC_defaultmap,
                                       OMPC_depend,
                                       OMPC_device,
                                       OMPC_final,
                                       OMPC_grainsize,
                                       OMPC_has_device_addr,
                                       OMPC_hint,
                                       OMPC_holds,
                                       OMPC_in_reduction,
                                       OMPC_is_device_ptr,
                                       OMPC_map,
                                       OMPC_mergeable,
                                       OMPC_no_openmp,
                                       OMPC_no_parallelism,
                                       OMPC_no_openmp_routines,
                                       OMPC_nogroup,
                                       OMPC_nontemporal,
                                       OMPC_no_openmp_constructs,
                                       OMPC_num_tasks,
                                       OMPC_priority,
                                       OMPC_ompx_dyn_cgroup_mem,
                                       OMPC_proc_bind,
                                       OMPC_shared,
                                       OMPC_task_reduction,
                                       OMPC_threads,
                                       OMPC_untied,
                                       OMPC_use_device_addr,
                                       OMPC_use_device_ptr,
                                       OMPC_uses_allocators};
  constexpr Clause kLowered[] = {
      OMPC_bind,        OMPC_collapse,     OMPC_copyprivate, OMPC_dist_schedule,
      OMPC_filter,      OMPC_firstprivate, OMPC_if,          OMPC_lastprivate,
      OMPC_linear,      OMPC_nowait,       OMPC_num_teams,   OMPC_num_threads,
      OMPC_order,       OMPC_ordered,      OMPC_private,     OMPC_reduction,
      OMPC_safelen,     OMPC_schedule,     OMPC_simd,        OMPC_simdlen,
      OMPC_thread_limit};
  for (OMPClause *clause : directive->clauses()) {
    Clause kind = clause->getClauseKind();
    auto *update = OMPClauseWithPostUpdate::get(clause);
    auto *threads = dyn_cast<OMPNumThreadsClause>(clause);
    if (!llvm::is_contained(kWithoutEffect, kind) &&
        !llvm::is_contained(kLowered, kind))
      refuse("the clause '" + getOpenMPClauseName(kind) +
                 "' is not supported on the device",
             clause->getBeginLoc());
    else if (update && update->getPostUpdateExpr())
      refuse("on the device, a bit-field cannot be in '" +
                 getOpenMPClauseName(kind) + "'",
             clause->getBeginLoc());
    else if (threads && threads->getModifier() == OMPC_NUMTHREADS_strict)
      refuse("'num_threads(strict:)' is not supported on the device",
             clause->getBeginLoc());
  }
  for (const auto *clause :
       directive->getClausesOfKind<OMPUsesAllocatorsClause>())
    for (unsigned index = 0; index < clause->getNumberOfAllocators(); ++index)
      if (clause->getAllocatorData(index).AllocatorTraits)
        refuse("an allocator with traits is not supported on the device",
               clause->getBeginLoc());
  for (const auto *clause : directive->getClausesOfKind<OMPAllocateClause>())
    if (!has(OMPD_target) && getAllocatorName(clause->getAllocator()).empty())
      refuse("the device has only the predefined allocators",
             clause->getBeginLoc());
  // PragmaWatcher does not see a directive that is spelt as an attribute.
  for (OMPClause *clause : directive->clauses())
    if (has(OMPD_target) && context.getLangOpts().OpenMP >= 50 &&
        isa<OMPLastprivateClause, OMPLinearClause>(clause))
      for (const CapturedStmt::Capture &capture : around.kernel->captures())
        if (capture.capturesVariableByCopy() &&
            llvm::any_of(clause->children(), [&](Stmt *item) {
              return getVariable(cast<Expr>(item)) == capture.getCapturedVar();
            }))
          refuse("Clang would lose the result; " +
                     (isa<OMPCapturedExprDecl>(capture.getCapturedVar())
                          ? "use a local variable for the member"
                          : ("add 'map(tofrom: " +
                             capture.getCapturedVar()->getName() + ")'")
                                .str()),
                 clause->getBeginLoc());
  if (has(OMPD_dispatch) || has(OMPD_metadirective))
    refuse("'" + getOpenMPDirectiveName(leaves.back()) +
           "' is not supported on the device");
  if (has(OMPD_scope) && directive->hasClausesOfKind<OMPReductionClause>())
    refuse("a reduction on 'scope' is not supported on the device");
}

/// The host evaluates the clauses of a target, and the kernel captures them.
void Construct::useClause(const OMPClause *clause) {
  const auto *temporaries = OMPClauseWithPreInit::get(clause);
  if (!temporaries || !temporaries->getPreInitStmt())
    return;
  for (Decl *each : cast<DeclStmt>(temporaries->getPreInitStmt())->decls())
    if (!(around.kernel &&
          around.kernel->capturesVariable(cast<VarDecl>(each))) &&
        make.isFirstUse(each))
      early.push_back(make.declareEarly(make.declare(each)));
}

void Construct::addNumber(Opening &opening, Role role, const OMPClause *clause,
                          const Expr *value) {
  if (!value)
    return;
  useClause(clause);
  bool isWide = context.getIntWidth(value->getType()) > 32 &&
                (role == Role::TeamChunk || role == Role::ThreadChunk);
  opening.add(role,
              make.toInteger(value, isWide ? context.LongTy : context.IntTy));
}

void Construct::addCondition(Opening &opening, Directive leaf) {
  for (const auto *clause : directive->getClausesOfKind<OMPIfClause>()) {
    // One that also applies to a target has held, or the host would run this.
    if (clause->getNameModifier() != leaf &&
        (clause->getNameModifier() != OMPD_unknown || has(OMPD_target) ||
         (isGenericLoop &&
          !isOpenMPParallelDirective(directive->getDirectiveKind())) ||
         (leaf == OMPD_simd && context.getLangOpts().OpenMP < 50) ||
         (leaf == OMPD_teams && context.getLangOpts().OpenMP < 52)))
      continue;
    useClause(clause);
    opening.add(Role::If, make.toCondition(clause->getCondition()));
  }
}

Stmts Construct::enclose(const Opening &opening, ArrayRef<Stmt *> body) {
  return make.region(opening, opening.arguments, body);
}

/// Leaves `body` as it is for a construct that is built elsewhere, or that
/// does nothing on the device.
Stmts Construct::enclose(Directive leaf, Stmts body) {
  Opening opening;
  opening.constructs = {leaf};
  opening.nowait = directive->hasClausesOfKind<OMPNowaitClause>();
  switch (leaf) {
  case OMPD_teams:
    addCondition(opening, leaf);
    if (const auto *clause = directive->getSingleClause<OMPNumTeamsClause>())
      addNumber(opening, Role::NumTeams, clause, clause->getNumTeams()[0]);
    if (const auto *clause = directive->getSingleClause<OMPThreadLimitClause>())
      addNumber(opening, Role::ThreadLimit, clause,
                clause->getThreadLimit()[0]);
    else if (around.threadLimit)
      opening.add(Role::ThreadLimit, around.threadLimit);
    addItems(opening);
    break;
  case OMPD_parallel:
    addCondition(opening, leaf);
    if (const auto *clause = directive->getSingleClause<OMPNumThreadsClause>())
      addNumber(opening, Role::NumThreads, clause, clause->getNumThreads());
    opening.isComposite = has(OMPD_distribute);
    if (!loop && !has(OMPD_sections))
      addItems(opening);
    break;
  case OMPD_masked:
    if (const auto *clause = directive->getSingleClause<OMPFilterClause>())
      addNumber(opening, Role::Filter, clause, clause->getThreadID());
    break;
  case OMPD_single:
    addCopyprivate(opening);
    break;
  case OMPD_critical:
    opening.name =
        cast<OMPCriticalDirective>(directive)->getDirectiveName().getAsString();
    break;
  case OMPD_ordered:
    opening.hasSimdModifier = directive->hasClausesOfKind<OMPSIMDClause>();
    break;
  case OMPD_task:
    break;
  case OMPD_scope:
    if (!opening.nowait)
      body.push_back(make.mark(marker::Barrier()));
    return body;
  default:
    return body;
  }
  return enclose(opening, body);
}

Stmts Construct::buildSections() {
  Stmt *whole = directive->getRawStmt();
  Stmts parts{whole}, sections;
  if (auto *list = dyn_cast<CompoundStmt>(whole))
    parts.assign(list->body_begin(), list->body_end());
  for (auto [index, part] : llvm::enumerate(parts)) {
    auto *section = dyn_cast<OMPSectionDirective>(part);
    Stmts body{make.rewrite(section ? section->getRawStmt() : part, inside)};
    if (index + 1 == parts.size())
      body.append(copyOuts);
    Opening opening;
    opening.constructs = {OMPD_section};
    sections.append(enclose(opening, bindItems(body, make.size(index))));
  }
  Opening opening;
  opening.constructs = {OMPD_sections};
  opening.nowait =
      directive->hasClausesOfKind<OMPNowaitClause>() || has(OMPD_parallel);
  opening.needsBarrier = !copyOuts.empty();
  addItems(opening);
  return enclose(opening, sections);
}

Stmts Construct::buildBlock() {
  if (has(OMPD_sections))
    return privatize(/*isPerIteration=*/false, buildSections());
  return privatize(/*isPerIteration=*/false,
                   bindItems({make.rewrite(directive->getRawStmt(), inside)}));
}

/// Only teams have a limit in the `omp` dialect, so a target gets one team.
Stmts Construct::limitThreads(Stmts body) {
  const auto *clause = directive->getSingleClause<OMPThreadLimitClause>();
  if (!clause || has(OMPD_teams) || inside.threadLimit)
    return body;
  Opening opening;
  opening.constructs = {OMPD_teams};
  opening.add(Role::NumTeams, make.integer(1, context.IntTy));
  addNumber(opening, Role::ThreadLimit, clause, clause->getThreadLimit()[0]);
  return enclose(opening, body);
}

Stmts Construct::build() {
  checkClauses();
  readPrivates();
  readReductions();
  OMPExecutableDirective *child = getOnlyChild(directive);
  if (const auto *clause = directive->getSingleClause<OMPThreadLimitClause>();
      clause && child && isOpenMPTeamsDirective(child->getDirectiveKind()))
    inside.threadLimit =
        make.toInteger(clause->getThreadLimit()[0], context.IntTy);
  bindCapturedGlobals();

  Stmts body = loop ? buildLoop() : buildBlock();
  for (Directive leaf : llvm::reverse(leaves))
    body = enclose(leaf, body);
  bool isCopiedOut = false;
  for (const Item &item : items)
    if (item.isConditional) {
      body.push_back(make.mark(marker::CopyOut{item.number}));
      isCopiedOut = true;
    }
  if (isCopiedOut && (has(OMPD_for) || has(OMPD_sections)) &&
      !has(OMPD_parallel) && !directive->hasClausesOfKind<OMPNowaitClause>())
    body.push_back(make.mark(marker::Barrier()));
  body = limitThreads(body);
  for (VarDecl *global : capturedGlobals)
    body = {make.bind(global, make.addressOf(make.name(global)), body)};
  head.append(body);
  return {make.scope(early, head)};
}
