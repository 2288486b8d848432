// The loops of a directive. Those over integers keep their own bounds, which
// the analyses can read. Any other runs over Sema's numbers of its iterations.

#include "Construct.h"

#include "clang/Basic/SourceManager.h"

using namespace omp_simt;
using namespace llvm::omp;
using marker::Role;

bool Construct::isCounter(const VarDecl *variable) const {
  return loop && llvm::any_of(loop->counters(), [&](Expr *counter) {
           return getVariable(counter) == variable;
         });
}

bool Construct::isDeclaredBefore(const VarDecl *variable) const {
  return context.getSourceManager().isBeforeInTranslationUnit(
      variable->getLocation(), directive->getBeginLoc());
}

/// The step of `i++`, `i -= s`, `i = s + i` and their like, as a sign and an
/// expression, which is null for 1.
static std::optional<std::pair<int, Expr *>> matchStep(Expr *increment,
                                                       VarDecl *counter) {
  increment = increment->IgnoreParenImpCasts();
  if (auto *unary = dyn_cast<UnaryOperator>(increment))
    return {{unary->isIncrementOp() ? 1 : -1, nullptr}};
  auto *assignment = dyn_cast<BinaryOperator>(increment);
  if (!assignment)
    return std::nullopt;
  if (assignment->isCompoundAssignmentOp())
    return {{assignment->getOpcode() == BO_AddAssign ? 1 : -1,
             assignment->getRHS()}};
  auto *sum =
      dyn_cast<BinaryOperator>(assignment->getRHS()->IgnoreParenImpCasts());
  if (!sum)
    return std::nullopt;
  return {
      {sum->getOpcode() == BO_Add ? 1 : -1,
       getVariable(sum->getLHS()) == counter ? sum->getRHS() : sum->getLHS()}};
}

std::optional<Construct::PlainLoop>
Construct::matchPlainLoop(Stmt *statement, VarDecl *counter) {
  auto *source = dyn_cast<ForStmt>(statement);
  auto isInteger = [&](QualType type) {
    return type->isIntegerType() && !type->isEnumeralType() &&
           !type->isBooleanType() && context.getIntWidth(type) <= 64;
  };
  // Sema's numbers serve pointers better, where they are right.
  bool isPointer = counter->getType()->isPointerType() && !isRectangular();
  if (!source || !(isPointer || isInteger(counter->getType())))
    return std::nullopt;
  auto *start = dyn_cast<BinaryOperator>(source->getInit());
  Expr *lower = start                              ? start->getRHS()
                : isa<DeclStmt>(source->getInit()) ? counter->getInit()
                                                   : nullptr;
  auto *test =
      dyn_cast<BinaryOperator>(source->getCond()->IgnoreParenImpCasts());
  auto step = matchStep(source->getInc(), counter);
  if (!lower || !test || !step ||
      !(isPointer || isInteger(test->getLHS()->getType())) ||
      (step->second && !isInteger(step->second->getType())))
    return std::nullopt;

  BinaryOperatorKind kind = test->getOpcode();
  Expr *upper = test->getRHS();
  if (getVariable(test->getLHS()) != counter) {
    kind = BinaryOperator::reverseComparisonOp(kind);
    upper = test->getLHS();
  }
  PlainLoop result;
  if (isPointer)
    for (Expr **bound : {&lower, &upper})
      *bound =
          make.cast(make.load(*bound), context.LongTy, CK_PointerToIntegral);
  QualType type = upper->getType().getUnqualifiedType();
  result.test.isUnsigned = type->isUnsignedIntegerType() &&
                           counter->getType()->isUnsignedIntegerType();
  // An unsigned variable may wrap round on its way to the bound.
  if (kind == BO_NE && counter->getType()->isUnsignedIntegerType()) {
    result.test.isUnsigned = true;
    type = counter->getType().getUnqualifiedType();
  }
  if (!result.test.isUnsigned)
    type = context.hasSameType(type, context.IntTy) ? context.IntTy
                                                    : context.LongTy;
  result.lower = make.toInteger(lower, type);
  result.upper = make.toInteger(upper, type);
  // A step against the loop's direction is negative, in the variable's width.
  if (step->second && !isPointer && kind != BO_NE &&
      step->second->getType()->isUnsignedIntegerType() &&
      (step->first < 0) != (kind == BO_GT || kind == BO_GE))
    step->second = make.toInteger(
        step->second,
        context.getIntTypeForBitwidth(context.getIntWidth(counter->getType()),
                                      /*Signed=*/true));
  result.step =
      step->second ? make.toInteger(step->second, type) : make.integer(1, type);
  if (step->first < 0)
    result.step = make.toInteger(
        make.binary(BO_Sub, make.integer(0, type), result.step), type);
  // Such a loop steps by one towards its bound.
  if (isPointer && kind == BO_NE) {
    auto *unit = dyn_cast<IntegerLiteral>(result.step);
    kind = unit && unit->getValue().isNegative() ? BO_GT : BO_LT;
  }
  if (isPointer)
    result.step = make.binary(
        BO_Mul, result.step, make.sizeOf(counter->getType()->getPointeeType()));
  result.test.isDescending = kind == BO_GT || kind == BO_GE;
  result.test.isInclusive = kind == BO_LE || kind == BO_GE;
  if (kind != BO_NE)
    return result;
  auto *unit = dyn_cast<IntegerLiteral>(result.step);
  if (!unit || !(unit->getValue().isOne() || unit->getValue().isAllOnes()))
    return std::nullopt;
  result.test.isInequality = true;
  result.test.isDescending = unit->getValue().isNegative();
  return result;
}

/// Where the last iteration leaves the variable of its loop, or null.
Expr *Construct::getFinalAddress(VarDecl *counter) {
  bool isNamed = llvm::any_of(directive->clauses(), [&](OMPClause *clause) {
    return isa<OMPLastprivateClause, OMPLinearClause>(clause) &&
           llvm::any_of(clause->children(), [&](Stmt *item) {
             return getVariable(cast<Expr>(item)) == counter;
           });
  });
  bool isPrivate = llvm::any_of(
      directive->getClausesOfKind<OMPPrivateClause>(), [&](const auto *clause) {
        return llvm::any_of(clause->varlist(), [&](const Expr *item) {
          return getVariable(item) == counter;
        });
      });
  // `simd` and `loop` imply it, for a variable that exists outside.
  bool isImplied = (has(OMPD_simd) || isGenericLoop) && !isPrivate &&
                   !has(OMPD_target) && !has(OMPD_distribute) &&
                   make.isAvailable(counter, around);
  return isNamed || isImplied
             ? make.save(make.addressOf(nameOutside(counter)), head)
             : nullptr;
}

void Construct::countPlainly(ArrayRef<PlainLoop> nest, Opening &opening,
                             Stmts &setup) {
  for (auto [index, each, name] : llvm::enumerate(nest, loop->counters())) {
    Expr *step = make.save(each.step, setup);
    opening.loops.push_back(each.test);
    opening.add(Role::Lower, make.save(each.lower, setup));
    opening.add(Role::Upper, make.save(each.upper, setup));
    opening.add(Role::Step, step);
    VarDecl *counter = getVariable(name);
    QualType type = counter->getType().getUnqualifiedType();
    marker::Induction induction{unsigned(index), type->isSignedIntegerType(),
                                each.test.isUnsigned && each.test.isInequality};
    addPrivate(counter, make.twin(counter, make.mark(induction, {}, type)),
               /*isPerIteration=*/true);
    if (Expr *address = getFinalAddress(counter)) {
      Expr *last = make.toInteger(make.name(counter, true), step->getType());
      copyOuts.push_back(
          make.binary(BO_Assign, make.objectAt(address, type),
                      make.toInteger(make.binary(BO_Add, last, step), type)));
    }
  }
}

/// Appends to `body` what sets the variables.
Construct::Numbering Construct::countLogically(Opening &opening, Stmts &setup,
                                               Stmts &body) {
  llvm::append_range(setup, loop->inits());
  VarDecl *number = getVariable(loop->getIterationVariable());
  QualType type = context.hasSameType(number->getType(), context.IntTy)
                      ? context.IntTy
                      : context.LongTy;
  Expr *one = make.integer(1, type), *zero = make.integer(0, type);
  Expr *count = make.select(
      make.load(loop->getPreCond()),
      make.binary(BO_Add, make.toInteger(loop->getLastIteration(), type), one),
      zero);
  opening.loops.emplace_back();
  opening.add(Role::Lower, zero);
  opening.add(Role::Upper, make.save(count, setup));
  opening.add(Role::Step, one);

  marker::Induction induction{0, number->getType()->isSignedIntegerType()};
  addPrivate(number,
             make.twin(number, make.mark(induction, {}, number->getType())),
             /*isPerIteration=*/true);
  llvm::append_range(body, loop->updates());
  return {make.toInteger(make.name(number), context.LongTy), {}};
}

/// For loops whose variables are computed from the iteration's number.
void Construct::privatizeCounters() {
  Stmts copies;
  for (Expr *name : loop->counters()) {
    VarDecl *counter = getVariable(name);
    addPrivate(counter, make.twin(counter), /*isPerIteration=*/true);
    Expr *address = getFinalAddress(counter);
    if (address && !name->getType().isTriviallyCopyableType(context))
      refuse("on the device, this loop's variable must be declared in the "
             "loop, or be 'private'");
    else if (address)
      copies.push_back(make.copyBytes(
          address, make.addressOf(make.name(counter, true)), name->getType()));
  }
  if (!copies.empty()) {
    // Sema's final values are those of the rectangle around the nest.
    if (isRectangular())
      llvm::append_range(copyOuts, loop->finals());
    else
      copyOuts.append({LoopNest(make, loop).runEmpty(1, loop->getLoopsNumber()),
                       loop->finals().front()});
    copyOuts.append(copies);
  }
}

/// Sema's count needs its temporaries, and the loops' variables as scratch.
Stmts Construct::declareTemporaries(Stmts body) {
  Stmts parts;
  if (auto *list = dyn_cast_if_present<CompoundStmt>(loop->getPreInits()))
    parts.assign(list->body_begin(), list->body_end());
  else if (loop->getPreInits())
    parts = {loop->getPreInits()};
  for (Stmt *part : llvm::reverse(parts))
    if (isa<DeclStmt>(part))
      body = {make.scope({make.declareEarly(part)}, body)};
    else
      body.insert(body.begin(), part);

  Stmts ranges;
  for (Stmt *statement : LoopNest(make, loop).loops)
    if (auto *range = dyn_cast<CXXForRangeStmt>(statement)) {
      if (range->getInit())
        ranges.push_back(range->getInit());
      ranges.append({range->getRangeStmt(), range->getEndStmt()});
    }
  ranges.append(body);
  Clauses scratch;
  for (Expr *name : loop->counters())
    scratch.push_back(
        make.privateAs(getVariable(name), make.twin(getVariable(name))));
  return {make.scope(scratch, ranges)};
}

/// Other compilers run a `loop` that binds to its thread in order, and programs
/// rely on that to sum into a variable without a `reduction`.
bool Construct::changesSharedVariable() const {
  Variables own(llvm::from_range, perIteration.variables);
  for (const Item &item : items)
    own.insert(item.variable);
  for (Expr *counter : loop->counters())
    own.insert(getVariable(counter));
  bool changes = false;
  forEachNode(directive->getRawStmt(), [&](Stmt *node) {
    if (auto *read = dyn_cast<ImplicitCastExpr>(node);
        read && (read->getCastKind() == CK_LValueToRValue ||
                 read->getType().isConstQualified())) {
      Expr *object = read->getSubExpr()->IgnoreParens();
      while (auto *member = dyn_cast<MemberExpr>(object))
        object = member->getBase()->IgnoreParens();
      return !isa<DeclRefExpr>(object);
    }
    VarDecl *variable =
        isa<DeclRefExpr>(node) ? getVariable(cast<Expr>(node)) : nullptr;
    changes |= variable && variable->hasLocalStorage() &&
               !own.contains(variable) && isDeclaredBefore(variable) &&
               !cast<Expr>(node)->getType()->isArrayType() &&
               !cast<Expr>(node)->getType().isConstQualified();
    return true;
  });
  return changes;
}

Opening Construct::openLoop() {
  Opening opening;
  for (Directive leaf : {OMPD_distribute, OMPD_for, OMPD_taskloop, OMPD_simd})
    if (has(leaf))
      opening.constructs.push_back(leaf);
  opening.nowait =
      directive->hasClausesOfKind<OMPNowaitClause>() && !has(OMPD_target);
  opening.isConcurrent =
      isGenericLoop || directive->hasClausesOfKind<OMPOrderClause>();
  auto evaluate = [&](const Expr *constant) {
    return constant ? constant->EvaluateKnownConstInt(context).getZExtValue()
                    : 0;
  };
  if (const auto *clause = directive->getSingleClause<OMPOrderedClause>())
    opening.ordered = evaluate(clause->getNumForLoops());
  if (const auto *clause = directive->getSingleClause<OMPSafelenClause>())
    opening.safelen = evaluate(clause->getSafelen());
  if (const auto *clause = directive->getSingleClause<OMPSimdlenClause>())
    opening.simdlen = evaluate(clause->getSimdlen());
  if (has(OMPD_simd) && !isGenericLoop)
    addCondition(opening, OMPD_simd);
  else if (has(OMPD_simd) && changesSharedVariable())
    opening.safelen = 1;
  if (const auto *clause =
          directive->getSingleClause<OMPDistScheduleClause>()) {
    opening.hasTeamSchedule = true;
    addNumber(opening, Role::TeamChunk, clause, clause->getChunkSize());
  }
  if (const auto *clause = directive->getSingleClause<OMPScheduleClause>()) {
    opening.schedule =
        getOpenMPSimpleClauseTypeName(OMPC_schedule, clause->getScheduleKind());
    opening.hasSimdModifier =
        llvm::is_contained({clause->getFirstScheduleModifier(),
                            clause->getSecondScheduleModifier()},
                           OMPC_SCHEDULE_MODIFIER_simd);
    addNumber(opening, Role::ThreadChunk, clause, clause->getChunkSize());
  }
  for (const auto *clause : directive->getClausesOfKind<OMPReductionClause>())
    opening.hasScan |= clause->getModifier() == OMPC_REDUCTION_inscan;
  addItems(opening);
  return opening;
}

Stmts Construct::bindLinear(Opening &opening, Stmts &setup, Stmts body) {
  for (const auto *clause : directive->getClausesOfKind<OMPLinearClause>()) {
    useClause(clause);
    for (const Expr *item : clause->varlist()) {
      VarDecl *variable = getVariable(item);
      if (isCounter(variable))
        continue;
      const Expr *size = const_cast<OMPLinearClause *>(clause)->getStep();
      if (!make.isAvailable(size, around)) {
        refuse("on the device, 'linear' needs a step whose variables the "
               "target region has",
               item->getExprLoc());
        continue;
      }
      Expr *step = size ? make.toInteger(size, context.LongTy) : make.size(1);
      QualType type = item->getType();
      if (type->isPointerType())
        step = make.binary(BO_Mul, step, make.sizeOf(type->getPointeeType()));
      opening.add(Role::LinearType, make.zero(type));
      opening.add(Role::LinearStep, make.save(step, setup));
      setup.push_back(
          make.mark(marker::Address(), make.addressOf(nameOutside(variable))));
      opening.linear.push_back(make.getLastMarker());
      body = {make.bind(variable, opening.linear.back(), body)};
    }
  }
  return body;
}

static bool hasExclusiveScan(Stmt *body) {
  bool found = false;
  forEachNode(body, [&](Stmt *node) {
    auto *inner = dyn_cast<OMPExecutableDirective>(node);
    found |= inner && inner->hasClausesOfKind<OMPExclusiveClause>();
    return !inner;
  });
  return found;
}

Stmts Construct::buildLoop() {
  unsigned depth = loop->getLoopsNumber();
  Opening opening = openLoop();
  if (opening.hasScan && !copyOuts.empty() &&
      hasExclusiveScan(directive->getRawStmt()))
    refuse("on the device, a loop with an exclusive scan cannot have "
           "'lastprivate'");

  repairInequalities(make, loop);
  LoopNest written(make, loop);
  SmallVector<PlainLoop> nest;
  for (auto [statement, counter] : llvm::zip(written.loops, loop->counters())) {
    std::optional<PlainLoop> plain =
        matchPlainLoop(statement, getVariable(counter));
    if (!plain)
      break;
    nest.push_back(*plain);
  }
  if (!isRectangular() && nest.empty()) {
    refuse("on the device, this nest must be rectangular");
    return {};
  }
  bool isPlain = nest.size() == depth && !written.isTransformed &&
                 isRectangular() &&
                 llvm::none_of(items, std::mem_fn(&Item::isConditional));
  Stmts setup, body;
  Numbering numbering;
  if (isRectangular() && llvm::any_of(nest, [&](const PlainLoop &each) {
        return !findParents(each).empty();
      }))
    refuse("'collapse' cannot take the loops inside a tile");
  if (isPlain) {
    countPlainly(nest, opening, setup);
  } else {
    if (isRectangular()) {
      numbering = countLogically(opening, setup, body);
    } else {
      keepBoundedLoops(nest, opening);
      depth = nest.size();
      numbering = countUnevenly(nest, opening, setup, body);
    }
    privatizeCounters();
  }
  // The further loops of `ordered(N)` stay in the body.
  if (const auto *clause = directive->getSingleClause<OMPOrderedClause>())
    for (unsigned index = depth; index < *opening.ordered; ++index)
      if (VarDecl *counter = getVariable(clause->getLoopCounter(index));
          isDeclaredBefore(counter))
        addPrivate(counter, make.twin(counter), /*isPerIteration=*/true);

  Stmt *code = make.rewrite(written.getBody(depth), inside);
  for (Expr *condition : numbering.conditions)
    code = make.when(condition, code);
  body.push_back(make.once(code));
  body = bindItems(body, numbering.position);
  if (!copyOuts.empty())
    body.push_back(make.when(
        make.mark(marker::IsLastIteration(), {}, context.BoolTy), copyOuts));
  // The last iteration may write what another thread still needs to start.
  opening.needsBarrier = directive->hasClausesOfKind<OMPLastprivateClause>();
  body = bindLinear(opening, setup, privatize(/*isPerIteration=*/true, body));
  setup.append(privatize(/*isPerIteration=*/false, enclose(opening, body)));
  return isPlain ? setup : declareTemporaries(setup);
}
