// libomp runs a `nowait` construct on a helper thread, but loses it, or
// crashes, if the explicit task that made it ends first. There it is an
// ordinary task.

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

extern "C" [[gnu::visibility("default")]] void *
ompSimtNewTargetTask(void *location, int32_t thread, int32_t flags,
                     size_t bytes, size_t sharedBytes, void *entry,
                     int64_t device) {
  // libomptarget has the task run again until its kernel has ended.
  constexpr int32_t kTied = 1;
  if (omp_in_explicit_task())
    return __kmpc_omp_task_alloc(location, thread, flags & ~kTied, bytes,
                                 sharedBytes, entry);
  return __kmpc_omp_target_task_alloc(location, thread, flags, bytes,
                                      sharedBytes, entry, device);
}
