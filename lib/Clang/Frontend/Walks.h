// Finds things in Clang's AST.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_WALKS_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_WALKS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace omp_simt {

using namespace clang;

using Stmts = SmallVector<Stmt *>;
using Exprs = SmallVector<Expr *>;
using Variables = llvm::SmallPtrSet<const VarDecl *, 4>;
using Clauses = SmallVector<OMPClause *>;

/// The variable that `expression` names, or null.
VarDecl *getVariable(const Expr *expression);

/// The class of a lambda that `type` is or refers to, or null.
CXXRecordDecl *getClosure(QualType type);

/// The variables that the items of `clause` start from.
Variables getItems(const OMPClause *clause);

/// Visits `root` and all below it, with the bodies and clauses of directives.
/// `visit` returns whether to go below its node.
void forEachNode(Stmt *root, llvm::function_ref<bool(Stmt *)> visit);

/// Whether `node` is a directive whose body is a function of its own on the
/// host.
bool isOutlined(Stmt *node);

/// Whether it has `default(private)` or `default(firstprivate)`.
bool isPrivateByDefault(const OMPExecutableDirective *directive);

/// The clauses of `directive`, its body, and Sema's expressions for it.
OMPChildren *&getStorage(OMPExecutableDirective *directive);

void setClauses(ASTContext &context, OMPExecutableDirective *directive,
                ArrayRef<OMPClause *> clauses);
OMPClause *without(ASTContext &context, OMPFirstprivateClause *clause,
                   const Variables &removed);

void dropFirstprivates(ASTContext &context, Clauses &clauses,
                       const Variables &dropped);

/// Replaces the names in `root` for which `replace` gives another expression.
void replaceNames(Stmt *root, llvm::function_ref<bool(Stmt *)> enters,
                  llvm::function_ref<Expr *(DeclRefExpr *)> replace);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_WALKS_H
