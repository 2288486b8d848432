// Reads OpenMP's pragmas as the parser takes them, for both sides.

#ifndef OMP_SIMT_LIB_CLANG_FRONTEND_PRAGMAWATCHER_H
#define OMP_SIMT_LIB_CLANG_FRONTEND_PRAGMAWATCHER_H

#include "clang/Lex/Preprocessor.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace omp_simt {

/// Follows the tokens of the statement that a `target` pragma applies to.
class TargetStatement {
public:
  void start();
  void see(const clang::Token &token);
  bool isOpen() const { return state == State::Inside; }

private:
  enum class State { Outside, Inside, MayHaveEnded };
  State state = State::Outside;
  int depth = 0, openIfs = 0;
  bool isInPragma = false;
};

/// On a combined target construct, `lastprivate` and `linear` imply a map.
/// Clang passes such a scalar by value and loses the result, so this adds the
/// clause.
class PragmaWatcher {
public:
  explicit PragmaWatcher(clang::CompilerInstance &compiler);

  bool hasSeenTarget() const { return hasTarget; }
  /// It may say so of a token that follows an attribute, too.
  bool isInDirective(clang::SourceLocation token) const {
    return directiveTokens.contains(token);
  }

private:
  static bool isWord(const clang::Token &token, llvm::StringRef word);
  void see(const clang::Token &token);
  void noteDirective(const clang::Token &token);
  clang::Token makeToken(clang::tok::TokenKind kind, llvm::StringRef word,
                         clang::SourceLocation where);
  /// They follow the current token.
  void insert(llvm::ArrayRef<clang::Token> tokens);
  void shareWithTasks(clang::Token &token);
  void repairRestOfPragma();
  void repairSelectors(llvm::SmallVectorImpl<clang::Token> &tokens);
  void spellOutNothing(llvm::SmallVectorImpl<clang::Token> &tokens);
  void addMap();

  clang::CompilerInstance &compiler;
  clang::Preprocessor &preprocessor;
  bool hasTarget = false, isInTarget = false, isInMetadirective = false;
  clang::tok::TokenKind previous = clang::tok::unknown;
  /// The clause so far, from its name on.
  llvm::SmallVector<clang::Token> clause;
  /// The pragma's open parentheses.
  int depth = 0;
  bool isInParallel = false, needsDefault = false, hasOpenDirective = false;
  bool isInPragma = false, followsDeclare = false, followsDirective = false,
       followsTarget = false, isReadingAhead = false;
  TargetStatement targetStatement;
  llvm::DenseSet<clang::SourceLocation> directiveTokens;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_CLANG_FRONTEND_PRAGMAWATCHER_H
