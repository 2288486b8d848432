// What C's host code calls to make a list of items, and to run the constructs
// that only move data.

#include "Transfer.h"

#include <algorithm>
#include <memory>
#include <utility>

using namespace omp_simt;
using namespace omp_simt::omptarget;

OMP_SIMT_EXPORT ItemList *ompSimtNewItemList(int64_t construct) {
  return new Transfer(static_cast<MapConstruct>(construct));
}

OMP_SIMT_EXPORT void ompSimtAddDimension(ItemList *list, int64_t count,
                                         int64_t stride) {
  list->addDimension(count, stride);
}

OMP_SIMT_EXPORT void ompSimtAddItem(ItemList *list, char *address,
                                    int64_t bytes, int64_t flags, char *base,
                                    int64_t slot, const char *name,
                                    ItemList::Mapper mapper) {
  list->addItem({Range::at(address, bytes), flags, name, false, base}, slot,
                mapper);
}

OMP_SIMT_EXPORT void ompSimtAddObject(ItemList *list, char *address) {
  list->setObject(address);
}

OMP_SIMT_EXPORT void ompSimtAttach(ItemList *list, char *pointer,
                                   char *target) {
  list->attach(pointer, target);
}

OMP_SIMT_EXPORT void ompSimtAddCopy(ItemList *list, char *address,
                                    int64_t bytes, int64_t slot) {
  list->addCopy(slot, Range::at(address, bytes));
}

/// The last list of a `target data` that has yet to begin.
static thread_local ItemList *waiting = nullptr;

OMP_SIMT_EXPORT ItemList *ompSimtFinishItemList(ItemList *list) {
  list->finish();
  if (list->construct == MapConstruct::Data)
    list->earlier = std::exchange(waiting, list);
  return list;
}

/// The two ends of `target data` get the same arrays.
static Transfer *findRegion(void **bases, void **pointers, bool begins) {
  for (; reinterpret_cast<intptr_t>(*bases) != kItemListBase; ++bases)
    ++pointers;
  if (begins)
    *pointers =
        static_cast<Transfer *>(std::exchange(waiting, waiting->earlier));
  return static_cast<Transfer *>(*pointers);
}

/// The compiler's other entries are for `use_device_ptr` and its like, and it
/// reads their results from `bases`.
static void lookUp(DataFunction function, const SourceLocation *location,
                   int device, int32_t count, void **bases, void **pointers,
                   int64_t *sizes, int64_t *types) {
  if (count == 1)
    return;
  std::vector<int64_t> others(types, types + count);
  for (int32_t index = 0; index < count; ++index)
    if (reinterpret_cast<intptr_t>(bases[index]) == kItemListBase)
      others[index] = kMapIsLiteral;
  function(location, device, count, bases, pointers, sizes, others.data(),
           nullptr, nullptr);
}

static void run(DataFunction function, const SourceLocation *location,
                int64_t device, int32_t count, void **bases, void **pointers,
                int64_t *sizes, int64_t *types) {
  if (device == kNoDevice)
    return;
  bool begins = function == __tgt_target_data_begin_mapper;
  Transfer *list = Transfer::find(count, bases, sizes);
  bool isRegion = !list;
  if (isRegion)
    list = findRegion(bases, pointers, begins);
  std::unique_ptr<Transfer> owner(isRegion && begins ? nullptr : list);
  if (begins || !isRegion) {
    if (std::optional<int> number = findDevice(device))
      list->setDevice(*number);
  }
  // libomptarget says whether it is an error to have no device.
  std::optional<DeviceData> chosen = list->getDevice();
  if (!chosen)
    return function(location, device, 0, nullptr, nullptr, nullptr, nullptr,
                    nullptr, nullptr);
  if (list->construct == MapConstruct::Update)
    return list->update(location);
  if (begins)
    list->enter(location);
  lookUp(function, location, chosen->getNumber(), count, bases, pointers, sizes,
         types);
  if (!begins)
    list->exit(location);
}

/// A construct with `nowait` is a task by now, which may wait for its copies.
#define OMP_SIMT_DATA_FUNCTION(name, function)                                 \
  OMP_SIMT_EXPORT void name(const SourceLocation *location, int64_t device,    \
                            int32_t count, void **bases, void **pointers,      \
                            int64_t *sizes, int64_t *types) {                  \
    run(function, location, device, count, bases, pointers, sizes, types);     \
  }                                                                            \
  OMP_SIMT_EXPORT [[gnu::alias(#name)]] decltype(name) name##InTask;
OMP_SIMT_DATA_FUNCTION(ompSimtClangDataBegin, __tgt_target_data_begin_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtClangDataEnd, __tgt_target_data_end_mapper)
OMP_SIMT_DATA_FUNCTION(ompSimtClangDataUpdate, __tgt_target_data_update_mapper)
