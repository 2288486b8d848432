// The bytes that a list of items maps, and the pointers between them.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_STORAGE_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_STORAGE_H

#include "DeviceData.h"
#include "MapList.h"

namespace omp_simt {

struct Storage {
  struct Attachment {
    Range pointer, target;
    const char *name;
  };

  std::vector<Piece> pieces;
  /// The pieces within each of these need one allocation, for their offsets.
  std::vector<Range> objects;
  std::vector<Attachment> attachments;
  /// The descriptors of allocatables within what comes back from the device.
  std::vector<Range> returningDescriptors;
  /// Those of unallocated variables that are mapped with `always`.
  std::vector<Range> deallocated;
};

Storage findStorage(MapList &list, DeviceData device);

/// Whether libomptarget can pass `item` beside the kernel's other parameters.
bool isPassedAsCopy(const MapItem &item);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_STORAGE_H
