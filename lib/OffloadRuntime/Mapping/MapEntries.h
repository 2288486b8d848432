// A list of items in the form that libomptarget takes.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_MAPENTRIES_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_MAPENTRIES_H

#include "Storage.h"

namespace omp_simt {

class MapEntries : public BlockEntries {
public:
  MapEntries(MapList &list, DeviceData device);

  /// Adds the kernel's parameters: its scalars from the compiler's `arguments`,
  /// and the others from the list. Gives the host's copies of all, from which
  /// a launch is planned. `sizes` are those of the kernel's parameters; one of
  /// several words is a descriptor, and gets an entry for each.
  MapArrays addParameters(const omptarget::KernelArguments &arguments,
                          std::span<const size_t> sizes);

  /// The host's descriptors say what it has allocated and associated since it
  /// mapped them. At each `from`, libomptarget would put the old ones back.
  void keepingDescriptors(absl::FunctionRef<void()> move) const;

private:
  /// The first bytes of `range` that the device will have, if it is known.
  Range findMapped(Range range) const;
  bool hasDescriptorOnDevice(const MapItem &item) const;
  void addAddress(MapItem &item);
  void addParameter(MapItem &item);
  void addDescriptorByValue(MapItem &item, size_t bytes);

  MapList &list;
  DeviceData device;
  std::vector<Range> returningDescriptors;
};

/// Takes the list that is the last of these maps, if there is one.
MapList *findMapList(uint32_t count, void *const *bases, const int64_t *types);

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_MAPENTRIES_H
