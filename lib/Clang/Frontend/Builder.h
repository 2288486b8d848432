// Makes nodes of Clang's AST that only its code generator will see.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_BUILDER_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_BUILDER_H

#include "Walks.h"

#include "Clang/Markers.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace omp_simt {

class Builder {
public:
  Builder(ASTContext &context, marker::Table &markers)
      : context(context), markers(markers) {}

  Stmt *block(ArrayRef<Stmt *> statements);
  Stmt *when(Expr *condition, ArrayRef<Stmt *> statements);
  /// An expression, whose value is that of the last statement.
  Expr *evaluate(ArrayRef<Stmt *> statements, QualType type);
  /// `do body while (0)`, which a `continue` leaves.
  Stmt *once(Stmt *body);
  /// Runs the result of `body` for each index below `count`.
  Stmt *repeat(Expr *count, llvm::function_ref<Stmts(Expr *)> body);

  Expr *cast(Expr *operand, QualType type, CastKind kind);
  Expr *load(Expr *operand);
  Expr *toInteger(const Expr *operand, QualType type);
  Expr *toCondition(const Expr *operand);
  Expr *integer(int64_t value, QualType type);
  Expr *size(int64_t value) { return integer(value, context.LongTy); }
  Expr *zero(QualType type);
  Expr *text(StringRef value);
  Expr *sizeOf(QualType type);
  /// The result has the type of `left`, except for a comparison.
  Expr *binary(BinaryOperatorKind kind, Expr *left, Expr *right);
  Expr *select(Expr *condition, Expr *ifTrue, Expr *ifFalse);

  /// A global has its private copy only through a captured reference.
  Expr *name(ValueDecl *declaration, bool isCaptured = false);
  /// These two take and give a `void *`.
  Expr *addressOf(Expr *object);
  Expr *objectAt(Expr *address, QualType type);
  Expr *addBytes(Expr *address, Expr *bytes);
  Expr *copyBytes(Expr *to, Expr *from, QualType type);

  VarDecl *variable(QualType type, StringRef name, Expr *initial = nullptr);
  /// A variable like `original` that is neither constructed nor destroyed.
  VarDecl *twin(VarDecl *original, Expr *initial = nullptr);
  Stmt *declare(Decl *declaration);
  /// Appends the evaluation of `value` to `statements`, and names its result.
  Expr *save(Expr *value, Stmts &statements);

  /// A helper is a function of two addresses.
  using HelperBody = llvm::function_ref<Stmts(Expr *, Expr *)>;
  FunctionDecl *declareHelper();
  void defineHelper(FunctionDecl *function, HelperBody body);
  /// The address of a new one.
  Expr *defineHelper(HelperBody body);
  Expr *pointerTo(FunctionDecl *function);
  Expr *call(const Twine &symbol, ArrayRef<Expr *> arguments, QualType result);

  /// A marker, whose number is then `getLastMarker`.
  Expr *mark(marker::Record record, ArrayRef<Expr *> arguments = {},
             QualType result = {});
  marker::Number getLastMarker() const { return markers.size() - 1; }
  Stmts region(marker::Begin begin, ArrayRef<Expr *> arguments,
               ArrayRef<Stmt *> body);

  /// An `omp scope nowait`, with which Clang gives variables private copies
  /// and calls no runtime. The body of a lambda has its `captures` there.
  Stmt *scope(Clauses clauses, ArrayRef<Stmt *> body,
              ArrayRef<VarDecl *> captures = {});
  /// The body of a directive that is not outlined.
  CapturedStmt *capture(Stmt *body, ArrayRef<VarDecl *> captures = {});
  OMPClause *privateAs(VarDecl *original, VarDecl *copy);
  /// Sema's temporaries are emitted only for a clause.
  OMPClause *declareEarly(Stmt *declarations);
  /// In `body`, `variable` names the object at `address`.
  Stmt *bind(VarDecl *variable, Expr *address, ArrayRef<Stmt *> body);
  Stmt *bind(VarDecl *variable, marker::Number address, ArrayRef<Stmt *> body);
  /// Runs the initializer of `variable` on the object at `address`.
  Stmt *construct(VarDecl *variable, Expr *address);

  ASTContext &context;
  /// Where new nodes belong.
  DeclContext *owner = nullptr;
  SourceLocation location;

private:
  FunctionDecl *declareFunction(const Twine &symbol, QualType result,
                                ArrayRef<QualType> parameters);

  marker::Table &markers;
  unsigned helperCount = 0;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_BUILDER_H
