// Replaces the directives of the device's AST by plain statements and markers.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_REWRITER_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_REWRITER_H

#include "Builder.h"

namespace omp_simt {

using llvm::omp::Directive;

/// What lies around a statement, within its function or kernel.
struct Surroundings {
  /// The innermost construct that decides how a `loop` binds.
  Directive construct = Directive::OMPD_unknown;
  bool isInDirective = false, isInParallel = false;
  CapturedStmt *kernel = nullptr;
  /// The variables that have a private copy, or that the kernel has captured.
  Variables rebound;
  /// That of a `target`, for the `teams` in it.
  Expr *threadLimit = nullptr;
};

/// The locals of `function` whose address, or whose value if that is a pointer,
/// gets into no other variable.
Variables findConfinedVariables(FunctionDecl *function);

/// A call in `function` that would have another variant in a `target`, or null.
CallExpr *findMissedVariant(FunctionDecl *function);

class Rewriter : public Builder {
public:
  using Builder::Builder;

  /// Rewrites a function, or the lambdas of an initializer, once.
  void visit(Decl *definition);
  /// Returns what replaces `statement`, which may also have changed in place.
  Stmt *rewrite(Stmt *statement, const Surroundings &around);

  /// Whether this is the first request to emit one of Sema's temporaries.
  bool isFirstUse(Decl *temporary) { return done.insert(temporary).second; }

  /// Whether the code at the current directive has `variable`, or all that
  /// `expression` names. A kernel lacks those that Sema has not captured.
  bool isAvailable(const VarDecl *variable, const Surroundings &around) const;
  bool isAvailable(const Expr *expression, const Surroundings &around) const;

  /// The operators of lambdas with kernels, which Clang has yet to be shown.
  SmallVector<Decl *> launchingLambdas;

private:
  struct FunctionState {
    FunctionDecl *function = nullptr;
    Variables confined;
    /// The locals so far of the function, or of the kernel that is being
    /// rewritten.
    Variables declared;
  };

  void visitLambda(LambdaExpr *lambda);
  void visitFunction(FunctionDecl *function);
  Stmt *rewriteAllocate(OMPAllocateDecl *directive, const Surroundings &around);
  Stmt *rewriteDirective(OMPExecutableDirective *directive,
                         const Surroundings &around);
  Stmt *rewriteStandalone(OMPExecutableDirective *directive);
  Stmt *rewriteKernel(OMPExecutableDirective *directive);
  marker::Overlap findOverlap(const CapturedStmt::Capture &capture) const;

  FunctionState state;
  llvm::DenseSet<const void *> done;
  /// A transformed loop shares its body with the loop as written.
  llvm::DenseMap<Stmt *, Stmt *> replacements;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_REWRITER_H
