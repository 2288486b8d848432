// Rewrites the tokens of `metadirective` and `declare variant`.

#include "PragmaWatcher.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace omp_simt;

void TargetStatement::see(const Token &token) {
  if (token.is(tok::annot_pragma_openmp))
    isInPragma = true;
  if (isInPragma) {
    isInPragma = token.isNot(tok::annot_pragma_openmp_end);
    if (state == State::MayHaveEnded)
      state = State::Outside;
    return;
  }
  if (state == State::MayHaveEnded)
    state =
        token.is(tok::kw_else) && openIfs > 0 ? State::Inside : State::Outside;
  if (state == State::Outside)
    return;
  depth += token.isOneOf(tok::l_paren, tok::l_brace) -
           token.isOneOf(tok::r_paren, tok::r_brace);
  if (depth != 0)
    return;
  openIfs += token.is(tok::kw_if) - token.is(tok::kw_else);
  if (token.isOneOf(tok::semi, tok::r_brace))
    state = State::MayHaveEnded;
}

void TargetStatement::start() {
  if (state == State::Inside)
    return;
  state = State::Inside;
  depth = openIfs = 0;
}

void PragmaWatcher::repairRestOfPragma() {
  SmallVector<Token> rest;
  {
    llvm::SaveAndRestore ahead(isReadingAhead, true);
    do
      preprocessor.Lex(rest.emplace_back());
    while (!rest.back().isOneOf(tok::annot_pragma_openmp_end, tok::eof));
  }
  repairSelectors(rest);
  if (isInMetadirective && followsDirective)
    spellOutNothing(rest);
  insert(rest);
}

/// Clang matches no `construct` set in a metadirective, and does not count a
/// device function as part of a `target`.
void PragmaWatcher::repairSelectors(SmallVectorImpl<Token> &tokens) {
  // A function that may launch a kernel is the host's, on both sides.
  bool launches = false;
  int open = 0;
  for (auto [before, token] : llvm::zip(tokens, llvm::drop_begin(tokens))) {
    open += before.is(tok::l_paren) - before.is(tok::r_paren);
    launches |= open == 1 && before.isOneOf(tok::colon, tok::l_paren) &&
                isWord(token, "target");
  }
  // Sema has yet to see the body of a function that is defined in its class.
  bool holds =
      targetStatement.isOpen() ||
      compiler.getSema().OpenMP().isInOpenMPTargetExecutionDirective() ||
      (preprocessor.getLangOpts().OpenMPIsTargetDevice && !launches);
  for (size_t at = 1; at + 5 < tokens.size(); ++at) {
    if (!isWord(tokens[at], "construct") || tokens[at + 1].isNot(tok::equal))
      continue;
    SourceLocation where = tokens[at].getLocation();
    bool isTargetAlone =
        tokens[at - 1].is(tok::l_paren) && isWord(tokens[at + 3], "target") &&
        tokens[at + 4].is(tok::r_brace) && tokens[at + 5].isNot(tok::comma);
    if (!isTargetAlone && isInMetadirective) {
      DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
      diagnostics.Report(where,
                         diagnostics.getCustomDiagID(
                             DiagnosticsEngine::Error,
                             "Clang never matches this selector; in a "
                             "metadirective, use 'construct={target}' alone"));
    } else if (isTargetAlone && holds) {
      tokens[at] = makeToken(tok::identifier, "device", where);
      tokens[at + 3] = makeToken(tok::identifier, "kind", where);
      tokens.insert(
          &tokens[at + 4],
          {makeToken(tok::l_paren, "(", where),
           makeToken(tok::identifier,
                     preprocessor.getLangOpts().OpenMPIsTargetDevice ? "nohost"
                                                                     : "host",
                     where),
           makeToken(tok::r_paren, ")", where)});
    }
  }
}

/// If a metadirective chooses no directive, Clang drops the one before it too.
void PragmaWatcher::spellOutNothing(SmallVectorImpl<Token> &tokens) {
  SourceLocation where = tokens.back().getLocation();
  int open = 0;
  bool hasDefault = false;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    hasDefault |= open == 0 && (isWord(tokens[at], "default") ||
                                isWord(tokens[at], "otherwise"));
    open += tokens[at].is(tok::l_paren) - tokens[at].is(tok::r_paren);
    if (open == 1 && tokens[at].isOneOf(tok::l_paren, tok::colon) &&
        tokens[at + 1].is(tok::r_paren))
      tokens.insert(&tokens[at + 1],
                    makeToken(tok::identifier, "nothing", where));
  }
  if (!hasDefault)
    tokens.insert(&tokens.back(),
                  {preprocessor.getLangOpts().OpenMP < 52
                       ? makeToken(tok::kw_default, "default", where)
                       : makeToken(tok::identifier, "otherwise", where),
                   makeToken(tok::l_paren, "(", where),
                   makeToken(tok::identifier, "nothing", where),
                   makeToken(tok::r_paren, ")", where)});
}
