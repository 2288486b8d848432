// The rewriting of one directive that has a body.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_CONSTRUCT_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_CONSTRUCT_H

#include "LoopNest.h"
#include "Rewriter.h"

namespace omp_simt {

/// A variable goes where its users can reach it, whatever its allocator.
void dropAllocator(VarDecl *variable);

/// The name of a predefined allocator, or else the empty string.
StringRef getAllocatorName(const Expr *allocator);

/// A `Begin` and its arguments.
struct Opening : marker::Begin {
  void add(marker::Role role, Expr *argument) {
    roles.push_back(role);
    arguments.push_back(argument);
  }
  Exprs arguments;
};

/// From the outside in, the result has `head`; the regions of `teams`,
/// `parallel` and their like; the private copies; and a loop or the body.
class Construct {
public:
  Construct(Rewriter &make, OMPExecutableDirective *directive,
            const Surroundings &around);

  Stmts build();

private:
  /// An item of a reduction, or of `lastprivate(conditional)`.
  struct Item {
    VarDecl *variable = nullptr;
    marker::Number number = 0;
    /// For an element or a section: where it starts in its array.
    Expr *offset = nullptr;
    bool isConditional = false;
  };

  /// One item as Sema has it. `combiner` adds `right`, which starts with the
  /// identity, to `left`.
  struct ReductionSource {
    std::string operation;
    const Expr *item, *left, *right, *combiner;
  };

  /// One loop of a nest over integers, with its bounds in one type.
  struct PlainLoop {
    marker::Comparison test;
    Expr *lower = nullptr, *upper = nullptr, *step = nullptr;
  };

  struct Numbering {
    /// The iteration's number in the nest, and what must hold for it to run.
    Expr *position = nullptr;
    Exprs conditions;
  };

  // Construct.cpp
  bool has(Directive leaf) const { return llvm::is_contained(leaves, leaf); }
  void refuse(const Twine &message, SourceLocation where = {});
  void checkClauses();
  void bindGenericLoop();
  void useClause(const OMPClause *clause);
  void addNumber(Opening &opening, marker::Role role, const OMPClause *clause,
                 const Expr *value);
  void addCondition(Opening &opening, Directive leaf);
  Stmts enclose(const Opening &opening, ArrayRef<Stmt *> body);
  Stmts enclose(Directive leaf, Stmts body);
  Stmts buildSections();
  Stmts buildBlock();
  Stmts limitThreads(Stmts body);
  /// The variable as the code around the directive names it.
  Expr *nameOutside(VarDecl *variable) {
    return make.name(variable, around.rebound.contains(variable));
  }

  // Privates.cpp
  void readPrivates();
  void readFirstprivate(const OMPFirstprivateClause *clause);
  void readLastprivate(const OMPLastprivateClause *clause);
  void addPrivate(VarDecl *variable, VarDecl *copy, bool isPerIteration);
  Stmt *assign(Expr *to, Expr *from, QualType type, const Expr *destination,
               const Expr *source, const Expr *assignment);
  void addCopyprivate(Opening &single);
  Stmts privatize(bool isPerIteration, ArrayRef<Stmt *> body);
  void bindCapturedGlobals();

  // Reductions.cpp
  void readReductions();
  template <typename Clause> void readReductionClauses();
  void readReduction(const ReductionSource &source);
  Exprs defineOperators(const ReductionSource &source, QualType type);
  Expr *countElements(const Expr *item);
  void addConditional(VarDecl *variable);
  void addItems(Opening &opening) const;
  Stmts bindItems(Stmts body, Expr *position = nullptr);

  // Loops.cpp
  Stmts buildLoop();
  Opening openLoop();
  Stmts bindLinear(Opening &opening, Stmts &setup, Stmts body);
  std::optional<PlainLoop> matchPlainLoop(Stmt *statement, VarDecl *counter);
  void countPlainly(ArrayRef<PlainLoop> nest, Opening &opening, Stmts &setup);
  Numbering countLogically(Opening &opening, Stmts &setup, Stmts &body);
  void privatizeCounters();
  Stmts declareTemporaries(Stmts body);
  bool isRectangular() const {
    return !loop || countFixedLoops(loop) == loop->getLoopsNumber();
  }
  bool isCounter(const VarDecl *variable) const;
  bool isDeclaredBefore(const VarDecl *variable) const;
  bool changesSharedVariable() const;
  Expr *getFinalAddress(VarDecl *counter);

  // UnevenNests.cpp
  SmallVector<unsigned> findParents(const PlainLoop &each) const;
  void keepBoundedLoops(SmallVectorImpl<PlainLoop> &nest, Opening &opening);
  Expr *countTrips(const PlainLoop &each);
  Stmt *setCounter(ArrayRef<PlainLoop> nest, unsigned level, Expr *number);
  Numbering countUnevenly(ArrayRef<PlainLoop> nest, Opening &opening,
                          Stmts &setup, Stmts &body);

  Rewriter &make;
  ASTContext &context;
  OMPExecutableDirective *directive;
  OMPLoopDirective *loop;
  const Surroundings &around;
  Surroundings inside;
  /// With `loop` replaced by what it binds to, and `master` by `masked`.
  SmallVector<Directive, 6> leaves;
  bool isGenericLoop = false;

  /// Sema's temporaries for the clauses.
  Clauses early;
  Stmts head;
  /// Globals that the body names as if they had been captured.
  SmallVector<VarDecl *> capturedGlobals;
  struct Privates {
    Clauses clauses;
    SmallVector<VarDecl *> variables;
  } perThread, perIteration;
  /// A global that is `firstprivate` and has a copy already, and an alias.
  SmallVector<std::pair<VarDecl *, VarDecl *>> aliases;
  /// What the last iteration or section does for `lastprivate`.
  Stmts copyOuts;
  SmallVector<Item> items;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_CONSTRUCT_H
