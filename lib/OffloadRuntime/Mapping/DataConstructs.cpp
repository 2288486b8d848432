// What host code calls to make a list of items, and to run the constructs that
// only move data.

#include "MapEntries.h"

#include <optional>

using namespace omp_simt;
using namespace omp_simt::omptarget;

namespace {

/// `target data` ends with the entries that it began with.
struct DataRegion : MapList {
  using MapList::MapList;

  std::optional<DeviceData> device;
  std::optional<MapEntries> entries;
};

} // namespace

OMP_SIMT_EXPORT MapList *ompSimtNewMapList(int64_t construct,
                                           const char *components) {
  auto kind = static_cast<MapConstruct>(construct);
  return kind == MapConstruct::Target ? new MapList(kind, components)
                                      : new DataRegion(kind, components);
}

static void addItem(MapList &list, const Descriptor *descriptor, bool isPointer,
                    const int64_t *bounds, int64_t flags, int64_t slot,
                    const char *name, Mapper mapper) {
  if (!descriptor)
    return;
  Object whole(*descriptor), section = whole;
  if (bounds && descriptor->base)
    section.cutTo(bounds);
  list.add({whole, section, isPointer ? descriptor : nullptr, flags, slot, name,
            mapper});
}

OMP_SIMT_EXPORT void ompSimtMapObject(MapList *list, const Descriptor *object,
                                      const int64_t *bounds, int64_t flags,
                                      int64_t slot, const char *name,
                                      Mapper mapper) {
  addItem(*list, object, /*isPointer=*/false, bounds, flags, slot, name,
          mapper);
}

OMP_SIMT_EXPORT void ompSimtMapPointer(MapList *list, const Descriptor *pointer,
                                       const int64_t *bounds, int64_t flags,
                                       int64_t slot, const char *name,
                                       Mapper mapper) {
  addItem(*list, pointer, !(flags & (MapPrivate | MapOnDevice)), bounds, flags,
          slot, name, mapper);
}

/// The list is null under `if(.false.)`.
OMP_SIMT_EXPORT void ompSimtUseDevice(MapList *list, int64_t slot,
                                      char **address) {
  auto *region = static_cast<DataRegion *>(list);
  if (!region || !region->device || !address)
    return;
  for (const MapItem &item : region->items) {
    if (item.slot != slot)
      continue;
    char *first = region->device->narrow(item.section.getRange()).begin;
    if (char *copy = region->device->translate(first))
      *address = copy + (*address - first);
  }
}

static void run(DataFunction function, const SourceLocation *location,
                int64_t device, DataRegion *list) {
  bool begins = function == __tgt_target_data_begin_mapper;
  bool isRegion = list->construct == MapConstruct::Data;
  std::unique_ptr<DataRegion> owner(isRegion && begins ? nullptr : list);
  if (begins || !isRegion) {
    if (std::optional<int> number = findDevice(device))
      list->entries.emplace(*list, list->device.emplace(*number));
  }
  // libomptarget says whether it is an error to have no device.
  if (!list->device || !list->entries)
    return function(location, device, 0, nullptr, nullptr, nullptr, nullptr,
                    nullptr, nullptr);

  auto moveAll = [&] {
    list->entries->pass(function, location, list->device->getNumber());
  };
  begins ? moveAll() : list->entries->keepingDescriptors(moveAll);
  for (Range block : list->entries->blocks)
    begins ? list->device->remember(block) : list->device->review(block);
}

/// A construct with `nowait` is a task by now, which may wait for its copies.
#define OMP_SIMT_DATA_FUNCTION(name, function)                                 \
  OMP_SIMT_EXPORT void name(const SourceLocation *location, int64_t device,    \
                            int32_t, void **bases) {                           \
    run(function, location, device, static_cast<DataRegion *>(bases[0]));      \
  }
OMP_SIMT_DATA_FUNCTION(ompSimtDataBegin, __tgt_target_data_begin_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtDataBeginInTask, __tgt_target_data_begin_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtDataEnd, __tgt_target_data_end_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtDataEndInTask, __tgt_target_data_end_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtDataUpdate, __tgt_target_data_update_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtDataUpdateInTask, __tgt_target_data_update_mapper)
