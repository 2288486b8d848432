// Makes nodes of Clang's AST that only its code generator will see.

#include "Builder.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace omp_simt;

Stmt *Builder::block(ArrayRef<Stmt *> statements) {
  return CompoundStmt::Create(context, statements, {}, location, location);
}

Stmt *Builder::when(Expr *condition, ArrayRef<Stmt *> statements) {
  return IfStmt::Create(context, location, IfStatementKind::Ordinary, nullptr,
                        nullptr, condition, location, location,
                        block(statements));
}

Expr *Builder::evaluate(ArrayRef<Stmt *> statements, QualType type) {
  return new (context) StmtExpr(llvm::cast<CompoundStmt>(block(statements)),
                                type, location, location, /*TemplateDepth=*/0);
}

Stmt *Builder::once(Stmt *body) {
  return new (context)
      DoStmt(body, integer(0, context.IntTy), location, location, location);
}

Stmt *Builder::repeat(Expr *count, llvm::function_ref<Stmts(Expr *)> body) {
  VarDecl *index = variable(context.LongTy, "index", size(0));
  Expr *value = load(name(index));
  return new (context)
      ForStmt(context, declare(index), binary(BO_LT, value, count), nullptr,
              binary(BO_Assign, name(index), binary(BO_Add, value, size(1))),
              block(body(value)), location, location, location);
}

Expr *Builder::cast(Expr *operand, QualType type, CastKind kind) {
  return ImplicitCastExpr::Create(context, type, kind, operand, nullptr,
                                  VK_PRValue, {});
}

Expr *Builder::load(Expr *operand) {
  // The code generator would fold a reference that is bound to a global.
  if (VarDecl *variable =
          isa<DeclRefExpr>(operand) ? getVariable(operand) : nullptr;
      variable && variable->getType()->isReferenceType() &&
      variable->hasInit() && !isa<OMPCapturedExprDecl>(variable))
    operand = objectAt(addressOf(operand), operand->getType());
  return operand->isGLValue()
             ? cast(operand, operand->getType().getUnqualifiedType(),
                    CK_LValueToRValue)
             : operand;
}

Expr *Builder::toInteger(const Expr *operand, QualType type) {
  Expr *value = cast(load(const_cast<Expr *>(operand)), type, CK_IntegralCast);
  // A constant needs none of its variables, which a kernel may not have.
  Expr::EvalResult known;
  return value->EvaluateAsInt(known, context)
             ? IntegerLiteral::Create(context, known.Val.getInt(), type,
                                      location)
             : value;
}

Expr *Builder::toCondition(const Expr *operand) {
  return select(load(const_cast<Expr *>(operand)),
                CXXBoolLiteralExpr::Create(context, true, context.BoolTy, {}),
                CXXBoolLiteralExpr::Create(context, false, context.BoolTy, {}));
}

Expr *Builder::integer(int64_t value, QualType type) {
  return IntegerLiteral::Create(context,
                                llvm::APInt(context.getIntWidth(type), value,
                                            /*isSigned=*/true,
                                            /*implicitTrunc=*/true),
                                type, location);
}

Expr *Builder::zero(QualType type) {
  return new (context) ImplicitValueInitExpr(type.getUnqualifiedType());
}

Expr *Builder::text(StringRef value) {
  return addressOf(StringLiteral::Create(
      context, value, StringLiteralKind::Ordinary, /*Pascal=*/false,
      context.getStringLiteralArrayType(context.CharTy, value.size()),
      location));
}

Expr *Builder::sizeOf(QualType type) {
  return toInteger(new (context) UnaryExprOrTypeTraitExpr(
                       UETT_SizeOf, context.getTrivialTypeSourceInfo(type),
                       context.getSizeType(), location, location),
                   context.LongTy);
}

Expr *Builder::binary(BinaryOperatorKind kind, Expr *left, Expr *right) {
  QualType type = BinaryOperator::isComparisonOp(kind)
                      ? context.getLogicalOperationType()
                      : left->getType();
  return BinaryOperator::Create(context, left, right, kind, type, VK_PRValue,
                                OK_Ordinary, location, {});
}

Expr *Builder::select(Expr *condition, Expr *ifTrue, Expr *ifFalse) {
  return new (context)
      ConditionalOperator(condition, location, ifTrue, location, ifFalse,
                          ifTrue->getType(), VK_PRValue, OK_Ordinary);
}

Expr *Builder::name(ValueDecl *declaration, bool isCaptured) {
  return DeclRefExpr::Create(
      context, {}, {}, declaration, isCaptured && declaration->hasLinkage(),
      location, declaration->getType().getNonReferenceType(), VK_LValue);
}

Expr *Builder::addressOf(Expr *object) {
  return cast(UnaryOperator::Create(context, object, UO_AddrOf,
                                    context.getPointerType(object->getType()),
                                    VK_PRValue, OK_Ordinary, location,
                                    /*CanOverflow=*/false, {}),
              context.VoidPtrTy, CK_BitCast);
}

Expr *Builder::objectAt(Expr *address, QualType type) {
  return UnaryOperator::Create(
      context, cast(address, context.getPointerType(type), CK_BitCast),
      UO_Deref, type, VK_LValue, OK_Ordinary, location, /*CanOverflow=*/false,
      {});
}

Expr *Builder::addBytes(Expr *address, Expr *bytes) {
  return binary(BO_Add, address, bytes);
}

Expr *Builder::copyBytes(Expr *to, Expr *from, QualType type) {
  if (!type->isArrayType())
    return binary(BO_Assign, objectAt(to, type.getUnqualifiedType()),
                  load(objectAt(from, type)));
  Expr *isVolatile =
      CXXBoolLiteralExpr::Create(context, false, context.BoolTy, {});
  return call("llvm.memcpy.p0.p0.i64", {to, from, sizeOf(type), isVolatile},
              context.VoidTy);
}

VarDecl *Builder::variable(QualType type, StringRef name, Expr *initial) {
  auto *result = VarDecl::Create(
      context, owner, location, location, &context.Idents.get(name), type,
      context.getTrivialTypeSourceInfo(type), SC_None);
  if (initial)
    result->setInit(initial);
  return result;
}

VarDecl *Builder::twin(VarDecl *original, Expr *initial) {
  VarDecl *result =
      variable(original->getType().getNonReferenceType().getUnqualifiedType(),
               original->getName(), initial);
  if (result->getType().isDestructedType())
    result->ensureEvaluatedStmt()->HasConstantDestruction = true;
  for (auto *alignment : original->specific_attrs<AlignedAttr>())
    result->addAttr(alignment);
  return result;
}

Stmt *Builder::declare(Decl *declaration) {
  return new (context) DeclStmt(DeclGroupRef(declaration), location, location);
}

Expr *Builder::save(Expr *value, Stmts &statements) {
  if (isa<IntegerLiteral>(value))
    return value;
  VarDecl *saved = variable(value->getType(), "saved", value);
  statements.push_back(declare(saved));
  return load(name(saved));
}

FunctionDecl *Builder::declareFunction(const Twine &symbol, QualType result,
                                       ArrayRef<QualType> parameters) {
  std::string text = symbol.str();
  QualType type = context.getFunctionType(result, parameters, {});
  auto *function =
      FunctionDecl::Create(context, context.getTranslationUnitDecl(), location,
                           location, &context.Idents.get(text), type,
                           context.getTrivialTypeSourceInfo(type), SC_None);
  SmallVector<ParmVarDecl *> declared;
  for (QualType parameter : parameters) {
    declared.push_back(ParmVarDecl::Create(context, function, location,
                                           location, nullptr, parameter,
                                           nullptr, SC_None, nullptr));
    declared.back()->setScopeInfo(0, declared.size() - 1);
  }
  function->setParams(declared);
  function->addAttr(AsmLabelAttr::CreateImplicit(context, text));
  function->addAttr(NoThrowAttr::CreateImplicit(context));
  return function;
}

Expr *Builder::pointerTo(FunctionDecl *function) {
  return cast(name(function), context.getPointerType(function->getType()),
              CK_FunctionToPointerDecay);
}

Expr *Builder::call(const Twine &symbol, ArrayRef<Expr *> arguments,
                    QualType result) {
  auto types = llvm::map_to_vector(
      arguments, [](Expr *argument) { return argument->getType(); });
  return CallExpr::Create(context,
                          pointerTo(declareFunction(symbol, result, types)),
                          arguments, result, VK_PRValue, location, {});
}

FunctionDecl *Builder::declareHelper() {
  FunctionDecl *function =
      declareFunction("omp_simt.helper." + Twine(helperCount++), context.VoidTy,
                      {context.VoidPtrTy, context.VoidPtrTy});
  function->setStorageClass(SC_Static);
  return function;
}

void Builder::defineHelper(FunctionDecl *function, HelperBody body) {
  llvm::SaveAndRestore<DeclContext *> inside(owner, function);
  function->setBody(block(body(load(name(function->getParamDecl(0))),
                               load(name(function->getParamDecl(1))))));
}

Expr *Builder::defineHelper(HelperBody body) {
  FunctionDecl *function = declareHelper();
  defineHelper(function, body);
  return pointerTo(function);
}

Expr *Builder::mark(marker::Record record, ArrayRef<Expr *> arguments,
                    QualType result) {
  markers.push_back(std::move(record));
  return call(marker::kPrefix + Twine(getLastMarker()), arguments,
              result.isNull() ? context.VoidTy : result);
}

Stmts Builder::region(marker::Begin begin, ArrayRef<Expr *> arguments,
                      ArrayRef<Stmt *> body) {
  return {mark(std::move(begin), arguments), block(body), mark(marker::End())};
}

Stmt *Builder::scope(Clauses clauses, ArrayRef<Stmt *> body,
                     ArrayRef<VarDecl *> captures) {
  clauses.push_back(new (context) OMPNowaitClause());
  return OMPScopeDirective::Create(context, location, location, clauses,
                                   capture(block(body), captures));
}

CapturedStmt *Builder::capture(Stmt *body, ArrayRef<VarDecl *> captures) {
  SmallVector<CapturedStmt::Capture> captured;
  Exprs initial;
  for (VarDecl *each : captures) {
    captured.emplace_back(location, CapturedStmt::VCK_ByRef, each);
    initial.push_back(name(each));
  }
  CapturedDecl *outlined = CapturedDecl::Create(context, owner, 0);
  outlined->setBody(body);
  return CapturedStmt::Create(context, body, CR_OpenMP, captured, initial,
                              outlined,
                              context.buildImplicitRecord("captures"));
}

OMPClause *Builder::privateAs(VarDecl *original, VarDecl *copy) {
  return OMPPrivateClause::Create(context, location, location, location,
                                  {name(original)}, {name(copy)});
}

OMPClause *Builder::declareEarly(Stmt *declarations) {
  return OMPFirstprivateClause::Create(context, location, location, location,
                                       {}, {}, {}, declarations);
}

Stmt *Builder::bind(VarDecl *variable, marker::Number address,
                    ArrayRef<Stmt *> body) {
  VarDecl *alias = twin(variable);
  return scope(
      {privateAs(variable, alias)},
      {mark(marker::Bind{address}, addressOf(name(alias))), block(body)});
}

Stmt *Builder::bind(VarDecl *variable, Expr *address, ArrayRef<Stmt *> body) {
  Stmt *source = mark(marker::Address(), address);
  return block({source, bind(variable, getLastMarker(), body)});
}

Stmt *Builder::construct(VarDecl *variable, Expr *address) {
  VarDecl *object = twin(variable, variable->getInit());
  Stmt *source = mark(marker::Address(), address);
  marker::Bind binding{getLastMarker()};
  return block(
      {source, declare(object), mark(binding, addressOf(name(object)))});
}
