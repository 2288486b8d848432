// Reads OpenMP's pragmas as the parser takes them, for both sides.

#include "PragmaWatcher.h"

#include "clang/Frontend/CompilerInstance.h"

using namespace clang;
using namespace omp_simt;

bool PragmaWatcher::isWord(const Token &token, StringRef word) {
  return !token.isAnnotation() && token.getIdentifierInfo() &&
         token.getIdentifierInfo()->getName() == word;
}

PragmaWatcher::PragmaWatcher(CompilerInstance &compiler)
    : compiler(compiler), preprocessor(compiler.getPreprocessor()) {
  preprocessor.setTokenWatcher([this](const Token &token) {
    if (isReadingAhead)
      return;
    // It is the very token that the parser gets.
    shareWithTasks(const_cast<Token &>(token));
    noteDirective(token);
    see(token);
    targetStatement.see(token);
    if (std::exchange(followsTarget, previous == tok::annot_pragma_openmp &&
                                         isWord(token, "target")) &&
        llvm::none_of(std::array{"data", "enter", "exit", "update"},
                      [&](StringRef word) { return isWord(token, word); }))
      targetStatement.start();
    bool hasSelectors = (previous == tok::annot_pragma_openmp &&
                         isWord(token, "metadirective")) ||
                        (followsDeclare && isWord(token, "variant"));
    if (token.is(tok::annot_pragma_openmp))
      followsDirective = previous == tok::annot_pragma_openmp_end;
    previous = token.getKind();
    isInPragma = token.is(tok::annot_pragma_openmp) ||
                 (isInPragma && token.isNot(tok::annot_pragma_openmp_end));
    followsDeclare = isInPragma && isWord(token, "declare");
    if (hasSelectors)
      repairRestOfPragma();
  });
}

void PragmaWatcher::noteDirective(const Token &token) {
  if (token.isOneOf(tok::annot_pragma_openmp_end, tok::semi))
    hasOpenDirective = false;
  else if (token.is(tok::annot_pragma_openmp) || isWord(token, "omp"))
    hasOpenDirective = true;
  else if (hasOpenDirective)
    directiveTokens.insert(token.getLocation());
}

Token PragmaWatcher::makeToken(tok::TokenKind kind, StringRef word,
                               SourceLocation where) {
  Token token;
  token.startToken();
  token.setKind(kind);
  preprocessor.CreateString(word, token, where, where);
  if (llvm::isAlpha(word.front()))
    token.setIdentifierInfo(preprocessor.getIdentifierInfo(word));
  return token;
}

void PragmaWatcher::insert(ArrayRef<Token> tokens) {
  preprocessor.EnterTokenStream(
      tokens.copy(preprocessor.getPreprocessorAllocator()),
      /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

/// Sema forgets that the `parallel` of a combined `taskloop` shares variables,
/// so that gets `default(shared)` unless it has such a clause.
void PragmaWatcher::shareWithTasks(Token &token) {
  if (previous == tok::annot_pragma_openmp)
    isInParallel = isWord(token, "parallel");
  if (isInParallel && (isWord(token, "taskloop") || isWord(token, "default")))
    needsDefault = isWord(token, "taskloop");
  if (!token.is(tok::annot_pragma_openmp_end))
    return;
  isInParallel = false;
  if (!std::exchange(needsDefault, false))
    return;
  SourceLocation where = token.getLocation();
  insert({makeToken(tok::l_paren, "(", where),
          makeToken(tok::identifier, "shared", where),
          makeToken(tok::r_paren, ")", where), token});
  token = makeToken(tok::kw_default, "default", where);
}

void PragmaWatcher::addMap() {
  ArrayRef<Token> list = ArrayRef(clause).drop_front(2).drop_back();
  ArrayRef<Token> first =
      list.take_until([](const Token &token) { return token.is(tok::colon); });
  if (isWord(clause[0], "linear"))
    list = first;
  else if (first.size() != list.size())
    list = list.drop_front(first.size() + 1);
  // As in `linear(val(i, j))`.
  if (list.size() > 2 && list[1].is(tok::l_paren))
    list = list.drop_front(2).drop_back();

  auto make = [&](tok::TokenKind kind, StringRef word) {
    return makeToken(kind, word, clause[0].getLocation());
  };
  SmallVector<Token> map{make(tok::identifier, "map"), make(tok::l_paren, "("),
                         make(tok::identifier, "tofrom"),
                         make(tok::colon, ":")};
  llvm::append_range(map, list);
  map.push_back(make(tok::r_paren, ")"));
  insert(map);
}

void PragmaWatcher::see(const Token &token) {
  if (token.isOneOf(tok::annot_pragma_openmp, tok::annot_pragma_openmp_end)) {
    isInTarget = isInMetadirective = false;
    clause.clear();
    depth = 0;
    return;
  }
  bool isFirst = previous == tok::annot_pragma_openmp;
  isInMetadirective |= isFirst && isWord(token, "metadirective");
  // A variant of a metadirective starts in the parentheses of its clause.
  bool startsVariant = isInMetadirective && depth == 1 &&
                       (previous == tok::colon || previous == tok::l_paren);
  if (isFirst || startsVariant) {
    isInTarget = isWord(token, "target");
    hasTarget |= isInTarget;
  }
  if (!isInTarget && !isInMetadirective)
    return;

  depth += token.is(tok::l_paren) - token.is(tok::r_paren);
  bool isOutermost = depth == int(isInMetadirective);
  if (!clause.empty() ||
      (isInTarget && isOutermost && preprocessor.getLangOpts().OpenMP >= 50 &&
       (isWord(token, "lastprivate") || isWord(token, "linear"))))
    clause.push_back(token);
  if (clause.size() > 3 && isOutermost)
    addMap();
  if (clause.size() > 1 && isOutermost)
    clause.clear();
}
