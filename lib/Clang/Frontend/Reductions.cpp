// The items of `reduction`, and of `lastprivate(conditional)`, which is a
// reduction to the value that was assigned last.

#include "Construct.h"

using namespace omp_simt;
using namespace llvm::omp;
using marker::Reduced;

/// The array or pointer of an element or a section, or null for a variable.
static const Expr *getBase(const Expr *item) {
  item = item->IgnoreParenImpCasts();
  if (const auto *section = dyn_cast<ArraySectionExpr>(item))
    return section->getBase()->IgnoreParenImpCasts();
  const auto *element = dyn_cast<ArraySubscriptExpr>(item);
  return element ? element->getBase()->IgnoreParenImpCasts() : nullptr;
}

/// The type of the variable, or of one element of an item's last subscript.
static QualType getPartType(ASTContext &context, const Expr *item) {
  const Expr *base = getBase(item);
  if (!base)
    return item->getType();
  QualType whole = getPartType(context, base);
  return whole->isPointerType()
             ? whole->getPointeeType()
             : context.getAsArrayType(whole)->getElementType();
}

static OMPDeclareReductionDecl *getDeclaration(const Expr *combiner) {
  const auto *call = dyn_cast<CallExpr>(combiner);
  const auto *callee =
      call ? dyn_cast<OpaqueValueExpr>(call->getCallee()) : nullptr;
  auto *name =
      callee ? dyn_cast<DeclRefExpr>(callee->getSourceExpr()->IgnoreImpCasts())
             : nullptr;
  return name ? dyn_cast<OMPDeclareReductionDecl>(name->getDecl()) : nullptr;
}

static Reduced::Operator getOperator(StringRef operation, QualType type) {
  if (!type->isRealFloatingType() &&
      (!type->isIntegerType() || type->isBooleanType() || type->isBitIntType()))
    return Reduced::Calls;
  return llvm::StringSwitch<Reduced::Operator>(operation)
      .Cases({"operator+", "operator-"}, Reduced::Add)
      .Case("operator*", Reduced::Multiply)
      .Case("operator&", Reduced::And)
      .Case("operator|", Reduced::Or)
      .Case("operator^", Reduced::Xor)
      .Case("min", Reduced::Min)
      .Case("max", Reduced::Max)
      .Default(Reduced::Calls);
}

/// A section is contiguous, so this is the product of its lengths.
Expr *Construct::countElements(const Expr *item) {
  QualType part = getPartType(context, item);
  Expr *count = make.binary(BO_Div, make.sizeOf(part),
                            make.sizeOf(context.getBaseElementType(part)));
  for (; const Expr *base = getBase(item); item = base) {
    const auto *section = dyn_cast<ArraySectionExpr>(item);
    if (!section || section->getColonLocFirst().isInvalid())
      continue;
    Expr *length = nullptr;
    if (section->getLength()) {
      length = make.toInteger(section->getLength(), context.LongTy);
    } else {
      length = make.binary(BO_Div, make.sizeOf(getPartType(context, base)),
                           make.sizeOf(getPartType(context, item)));
      if (const Expr *lower = section->getLowerBound())
        length =
            make.binary(BO_Sub, length, make.toInteger(lower, context.LongTy));
    }
    count = make.binary(BO_Mul, count, length);
  }
  return make.toInteger(count, context.LongTy);
}

/// The functions of `Reduced::Calls`. The copy starts as zeros.
Exprs Construct::defineOperators(const ReductionSource &source, QualType type) {
  auto *combiner = const_cast<Expr *>(source.combiner);
  VarDecl *left = getVariable(source.left), *right = getVariable(source.right);
  OMPDeclareReductionDecl *declared = getDeclaration(combiner);
  Exprs functions;
  functions.push_back(make.defineHelper([&](Expr *copy, Expr *original) {
    if (!declared || !declared->getInitializer())
      return Stmts{make.construct(right, copy)};
    VarDecl *own = getVariable(declared->getInitPriv());
    Stmt *initial =
        declared->getInitializerKind() == OMPDeclareReductionInitKind::Call
            ? make.bind(own, copy, declared->getInitializer())
            : make.construct(own, copy);
    return Stmts{
        make.bind(getVariable(declared->getInitOrig()), original, initial)};
  }));
  if (declared) {
    left = getVariable(declared->getCombinerOut());
    right = getVariable(declared->getCombinerIn());
    combiner = declared->getCombiner();
  }
  functions.push_back(make.defineHelper([&](Expr *out, Expr *in) {
    return Stmts{make.bind(left, out, make.bind(right, in, combiner))};
  }));
  if (!type.isTriviallyCopyableType(context))
    functions.push_back(make.defineHelper([&](Expr *copy, Expr *) {
      // Clang destroys this variable, which is the copy, at the block's end.
      VarDecl *object = make.variable(type, "copy");
      Stmt *address = make.mark(marker::Address(), copy);
      marker::Bind binding{make.getLastMarker()};
      return Stmts{address, make.declare(object),
                   make.mark(binding, make.addressOf(make.name(object)))};
    }));
  return functions;
}

void Construct::readReduction(const ReductionSource &source) {
  const Expr *item = source.item->IgnoreParenImpCasts();
  SourceLocation where = item->getExprLoc();
  const Expr *root = item;
  for (; const Expr *base = getBase(root); root = base)
    if (getBase(base) && !getPartType(context, base)->isArrayType())
      return refuse("on the device, a reduction's section must lie in one "
                    "array, with no pointer but the first",
                    where);
  VarDecl *variable = getVariable(root);
  QualType part = getPartType(context, item);
  QualType type = context.getBaseElementType(part).getUnqualifiedType();
  OMPDeclareReductionDecl *declared = getDeclaration(source.combiner);
  Reduced record{declared ? Reduced::Calls
                          : getOperator(source.operation, type),
                 type->isSignedIntegerOrEnumerationType(), part->isArrayType(),
                 uint64_t(context.getTypeSizeInChars(type).getQuantity()),
                 uint64_t(context.getTypeAlignInChars(type).getQuantity())};
  for (const Expr *each = item; each; each = getBase(each))
    record.isArray |= isa<ArraySectionExpr>(each);
  if (declared && !context.hasSameUnqualifiedType(declared->getType(), type))
    return refuse("on the device, a reduction must be declared for its "
                  "variable's own class, not for a base",
                  where);
  if (record.isArray &&
      (!type.isTriviallyCopyableType(context) || record.alignment > 16))
    return refuse("on the device, the elements of a reduced array must be "
                  "trivially copyable, and aligned to at most 16 bytes",
                  where);

  Expr *whole = nameOutside(variable), *offset = nullptr;
  Expr *address = make.addressOf(whole);
  if (root != item) {
    if (whole->getType()->isPointerType())
      address = make.cast(make.load(whole), context.VoidPtrTy, CK_BitCast);
    offset = make.size(0);
    for (const Expr *each = item; each != root; each = getBase(each)) {
      const auto *section = dyn_cast<ArraySectionExpr>(each);
      if (const Expr *first = section
                                  ? section->getLowerBound()
                                  : cast<ArraySubscriptExpr>(each)->getIdx())
        offset = make.binary(
            BO_Add, offset,
            make.binary(BO_Mul, make.toInteger(first, context.LongTy),
                        make.sizeOf(getPartType(context, each))));
    }
    offset = make.save(make.toInteger(offset, context.LongTy), head);
    address = make.addBytes(address, offset);
  }
  Exprs arguments{address};
  if (record.isArray)
    arguments.push_back(countElements(item));
  if (record.kind == Reduced::Calls)
    arguments.append(defineOperators(source, type));
  else
    arguments.push_back(make.zero(type));
  head.push_back(make.mark(record, arguments));
  items.push_back({variable, make.getLastMarker(), offset});
  inside.rebound.insert(variable);
}

template <typename Clause> void Construct::readReductionClauses() {
  for (const auto *clause : directive->getClausesOfKind<Clause>()) {
    useClause(clause);
    for (auto [item, left, right, combiner] :
         llvm::zip(clause->varlist(), clause->lhs_exprs(), clause->rhs_exprs(),
                   clause->reduction_ops()))
      readReduction(
          {clause->getNameInfo().getAsString(), item, left, right, combiner});
  }
}

void Construct::readReductions() {
  readReductionClauses<OMPReductionClause>();
  // A task uses the variable itself, but its lanes cannot.
  if (has(OMPD_simd) && has(OMPD_taskloop))
    readReductionClauses<OMPInReductionClause>();
  // These declare the names by which the body reaches members.
  for (OMPClause *clause : directive->clauses())
    if (isa<OMPInReductionClause, OMPTaskReductionClause>(clause))
      useClause(clause);
}

void Construct::addConditional(VarDecl *variable) {
  QualType type = variable->getType().getNonReferenceType();
  if (!type->isScalarType() || type->isAnyComplexType() ||
      context.getTypeSize(type) > 64)
    return refuse("on the device, only a number or a pointer can be "
                  "'lastprivate(conditional)', or 'lastprivate' in a nest "
                  "that is not rectangular");
  if (has(OMPD_distribute) && !has(OMPD_teams))
    return refuse("on the device, this 'lastprivate' needs 'distribute' to be "
                  "combined with 'teams'");
  Reduced record{
      .kind = Reduced::Latest,
      .bytes = uint64_t(context.getTypeSizeInChars(type).getQuantity()),
      .alignment = uint64_t(context.getTypeAlignInChars(type).getQuantity())};
  head.push_back(make.mark(record, make.addressOf(nameOutside(variable))));
  items.push_back(
      {variable, make.getLastMarker(), nullptr, /*isConditional=*/true});
  inside.rebound.insert(variable);
}

void Construct::addItems(Opening &opening) const {
  for (const Item &item : items)
    opening.reduced.push_back(item.number);
}

/// `position` is the number of the iteration or section.
Stmts Construct::bindItems(Stmts body, Expr *position) {
  for (const Item &item : items) {
    Expr *copy = make.mark(marker::Copy{item.number},
                           item.isConditional ? Exprs{position} : Exprs(),
                           context.VoidPtrTy);
    if (item.offset)
      copy = make.mark(marker::Rebase(), {copy, item.offset}, copy->getType());
    QualType type = item.variable->getType().getNonReferenceType();
    if (!item.offset || !type->isPointerType()) {
      body = {make.bind(item.variable, copy, body)};
      continue;
    }
    VarDecl *pointer = make.twin(
        item.variable, make.cast(copy, type.getUnqualifiedType(), CK_BitCast));
    body = {make.scope({make.privateAs(item.variable, pointer)}, body)};
  }
  return body;
}
