// libomp runs a `nowait` construct on a helper thread. It loses the construct,
// or crashes, if the explicit task that made it ends first, or if a helper is
// in a parallel region of a fallback. There it is an ordinary task.

#include "Libomptarget.h"

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void *__kmpc_omp_task_alloc(void *location, int32_t thread, int32_t flags,
                            size_t bytes, size_t sharedBytes, void *entry);
void *__kmpc_omp_target_task_alloc(void *location, int32_t thread,
                                   int32_t flags, size_t bytes,
                                   size_t sharedBytes, void *entry,
                                   int64_t device);
int omp_in_explicit_task();
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

OMP_SIMT_EXPORT void *ompSimtNewTargetTask(void *location, int32_t thread,
                                           int32_t flags, size_t bytes,
                                           size_t sharedBytes, void *entry,
                                           int64_t device) {
  // libomptarget has the task run again until its kernel has ended.
  constexpr int32_t kTied = 1;
  if (omp_in_explicit_task() || !omp_simt::omptarget::findDevice(device))
    return __kmpc_omp_task_alloc(location, thread, flags & ~kTied, bytes,
                                 sharedBytes, entry);
  return __kmpc_omp_target_task_alloc(location, thread, flags, bytes,
                                      sharedBytes, entry, device);
}
