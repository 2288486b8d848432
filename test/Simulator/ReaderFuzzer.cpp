// Feeds bytes to the PTX parser, or to the cubin reader if they start as ELF.

#include "Ptx/Cubin.h"

#include "absl/strings/match.h"

#include <cstdlib>

using namespace omp_simt::sim;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  Text input(data, size);
  absl::StatusOr<Cubin> cubin = readCubin(input);
  absl::StatusOr<syntax::Module> module =
      parsePtx(cubin.ok() ? cubin->ptx : input);
  if (!module.ok() && !absl::StartsWith(module.status().message(), "PTX line "))
    std::abort();
  syntax::Module empty;
  if (cubin.ok())
    restoreSourceLines(*cubin, module.ok() ? *module : empty);
  return 0;
}
