// Rewrites the tokens of `metadirective` and `declare variant`.

#include "PragmaWatcher.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace omp_simt;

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
  for (auto [before, token] : llvm::zip(tokens, llvm::drop_begin(tokens)))
    launches |=
        before.isOneOf(tok::colon, tok::l_paren) && isWord(token, "target");
  bool holds =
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
