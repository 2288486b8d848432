// An error cannot be taken back, so Sema's become remarks, and those that are
// right are reported again.

#include "MapErrors.h"

#include "clang/Basic/DiagnosticSema.h"

using namespace clang;
using namespace omp_simt;

/// The second is that of OpenMP 4.5.
static constexpr unsigned kErrors[] = {
    diag::err_omp_non_lvalue_in_map_or_motion_clauses,
    diag::err_omp_expected_named_var_member_or_array_expression};

namespace {

class Filter : public DiagnosticConsumer {
public:
  Filter(DiagnosticsEngine &engine, const PragmaWatcher &watcher)
      : engine(engine), watcher(watcher), printer(engine.takeClient()) {}

private:
  void BeginSourceFile(const LangOptions &options,
                       const Preprocessor *preprocessor) override {
    printer->BeginSourceFile(options, preprocessor);
  }
  void EndSourceFile() override {
    printer->EndSourceFile();
    takeCounts();
  }
  void finish() override { printer->finish(); }
  /// With `-verify`, the printer has its own idea of an error.
  void takeCounts() {
    NumErrors = printer->getNumErrors();
    NumWarnings = printer->getNumWarnings();
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const Diagnostic &diagnostic) override {
    if (level != DiagnosticsEngine::Note)
      dropsNotes = llvm::is_contained(kErrors, diagnostic.getID());
    if (!dropsNotes) {
      printer->HandleDiagnostic(level, diagnostic);
      takeCounts();
    } else if (level != DiagnosticsEngine::Note &&
               watcher.isInDirective(diagnostic.getLocation())) {
      SmallString<80> text;
      diagnostic.FormatDiagnostic(text);
      engine.Report(diagnostic.getLocation(),
                    engine.getCustomDiagID(engine.getErrorsAsFatal()
                                               ? DiagnosticsEngine::Fatal
                                               : DiagnosticsEngine::Error,
                                           "%0"))
          << text;
    }
  }

  DiagnosticsEngine &engine;
  const PragmaWatcher &watcher;
  std::unique_ptr<DiagnosticConsumer> printer;
  bool dropsNotes = false;
};

} // namespace

void omp_simt::filterMapErrors(DiagnosticsEngine &engine,
                               const PragmaWatcher &watcher) {
  for (unsigned error : kErrors)
    engine.setSeverity(error, diag::Severity::Remark, {});
  engine.setClient(new Filter(engine, watcher));
}
