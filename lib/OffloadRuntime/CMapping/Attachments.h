// The pointers that C's constructs have attached on one device. libomptarget
// does not know of them: at each `from` it would put the host's old values
// back, even if the host has changed them since and nothing is copied.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ATTACHMENTS_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ATTACHMENTS_H

#include "OffloadRuntime/Mapping/DeviceData.h"

#include <map>
#include <mutex>

namespace omp_simt {

/// Holds a lock while it lives.
class Attachments {
public:
  explicit Attachments(DeviceData device);

  bool contains(char *pointer) const { return targets->contains(pointer); }
  /// The bytes of those in `range`, in ascending order.
  std::vector<Range> find(Range range) const;

  /// Gives the pointer's copy `value`, which stands for the host's `target`.
  void attach(char *pointer, void *value, char *target);
  void forget(Range range);
  /// Forgets those in `range` whose targets are no longer mapped.
  void forgetDangling(Range range);

private:
  DeviceData device;
  std::unique_lock<std::mutex> lock;
  std::map<char *, char *> *targets;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ATTACHMENTS_H
