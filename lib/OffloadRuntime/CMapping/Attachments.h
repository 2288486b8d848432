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

  struct Target {
    /// An address in it on the host, and the pointer's value on the device.
    char *address, *value;
  };
  /// Null if `pointer` is not attached.
  const Target *getTarget(char *pointer) const;
  bool hasAny(Range range) const;
  /// The bytes of those in `range`, in ascending order.
  std::vector<Range> find(Range range) const;

  void attach(char *pointer, Target target);
  void forget(Range range);
  /// Forgets those in `range` whose targets are no longer mapped.
  void forgetDangling(Range range);

private:
  DeviceData device;
  std::unique_lock<std::mutex> lock;
  std::map<char *, Target> *targets;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ATTACHMENTS_H
