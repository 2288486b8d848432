// Early returns for `absl::Status` and `absl::StatusOr`.

#ifndef OMP_SIMT_RUNTIME_STATUSMACROS_H
#define OMP_SIMT_RUNTIME_STATUSMACROS_H

#include "absl/status/status.h"

#include <utility>

#define OMP_SIMT_RETURN_IF_ERROR(expression)                                   \
  do {                                                                         \
    if (absl::Status failure = (expression); !failure.ok())                    \
      return failure;                                                          \
  } while (false)

/// Declares `name` as the value of a `StatusOr`.
#define OMP_SIMT_ASSIGN_OR_RETURN(name, expression)                            \
  auto name##OrError = (expression);                                           \
  if (!name##OrError.ok())                                                     \
    return std::move(name##OrError).status();                                  \
  auto &name = *name##OrError // NOLINT(bugprone-macro-parentheses)

#endif // OMP_SIMT_RUNTIME_STATUSMACROS_H
