// How compiled code tells the runtime what a construct maps. Object files
// depend on these names and numbers.
//
// Host code makes a list before the construct and adds each item to it. The
// list travels as one of the construct's maps for libomptarget: in Fortran the
// last, which `return_param` marks. The runtime takes it out, and frees it when
// the construct has ended.

#ifndef OMP_SIMT_OFFLOADRUNTIME_MAPCALLS_H
#define OMP_SIMT_OFFLOADRUNTIME_MAPCALLS_H

#include <cstdint>

namespace omp_simt {

enum class MapConstruct : uint8_t { Target, Data, Enter, Exit, Update };

/// The low ones are libomptarget's.
enum MapFlag : int64_t {
  MapTo = 0x1,
  MapFrom = 0x2,
  MapAlways = 0x4,
  MapDelete = 0x8,
  MapImplicit = 0x200,
  MapClose = 0x400,
  MapPresent = 0x1000,
  MapHold = 0x2000,
  /// Only the parts that other items name, as `x` for `map(x%a)`.
  MapPartial = int64_t{1} << 32,
  /// A copy for this kernel alone, whatever is on the device. Without `MapTo`,
  /// only the descriptor.
  MapPrivate = int64_t{1} << 33,
  /// The address is the device's already.
  MapOnDevice = int64_t{1} << 34,
  /// Nothing is mapped: `kUseDeviceSymbol` will ask for the address.
  MapLookUp = int64_t{1} << 35,
  /// Mapped only if a file says `declare target link`.
  MapIfLinked = int64_t{1} << 36,
  /// The kernel's parameter is the descriptor, not the data.
  MapByDescriptor = int64_t{1} << 37,
  /// In C: no pointer leads to the item, which is a variable or part of one.
  MapByName = int64_t{1} << 38,
  /// In C: a pointer to an item, mapped only with other parts of a new block.
  MapOnlyPath = int64_t{1} << 39,
};

/// `(construct, components)` gives a list. The string has the names of the
/// components that the kernel mentions, each between commas, and `,*,` if it
/// may use allocatable ones without naming them. A pointer of which it may only
/// set or copy the association has `&` before its name.
inline constexpr const char *kNewMapListSymbol = "ompSimtNewMapList";
/// `(list, descriptor, bounds, flags, slot, name, mapper)`. The descriptor is
/// null for an absent argument. The bounds are null, or each dimension's first
/// and last index from 0. The slot is the number of the kernel's parameter or
/// of the look-up, or -1. A mapper takes the list and an element's address.
inline constexpr const char *kMapObjectSymbol = "ompSimtMapObject";
/// The same for the descriptor of a pointer or allocatable, which is attached
/// if it is on the device.
inline constexpr const char *kMapPointerSymbol = "ompSimtMapPointer";
/// `(list, slot, address of a pointer)` points it to the device's copy, if any.
inline constexpr const char *kUseDeviceSymbol = "ompSimtUseDevice";

/// C's list is the size of the map that has this base. That of `target data` is
/// the last such that the thread has finished.
inline constexpr int64_t kItemListBase = -4096;
/// The device of a `target data` whose condition is false. It has no list.
inline constexpr int64_t kNoDevice = INT64_MIN;
/// `(construct)` gives a list, which each of the others takes first.
inline constexpr const char *kNewItemListSymbol = "ompSimtNewItemList";
/// `(count, stride in bytes)` for the next item, from the outside in.
inline constexpr const char *kAddDimensionSymbol = "ompSimtAddDimension";
/// `(first element, its size, flags, base, slot, name, mapper)`. The base is
/// the variable, or the pointer's value, that the item is reached from.
inline constexpr const char *kAddItemSymbol = "ompSimtAddItem";
/// `(address)` of the structure around the next item. A structure's items keep
/// their offsets.
inline constexpr const char *kAddObjectSymbol = "ompSimtAddObject";
/// `(address of a pointer, address in its target)`
inline constexpr const char *kAttachSymbol = "ompSimtAttach";
/// `(address, size, slot)` of a variable whose present bytes the kernel gets.
inline constexpr const char *kAddCopySymbol = "ompSimtAddCopy";
/// `()` gives the list back.
inline constexpr const char *kFinishItemListSymbol = "ompSimtFinishItemList";

/// libomptarget's functions, and what host code calls in their place.
inline constexpr const char *kDataSymbols[][2] = {
    {"__tgt_target_data_begin_mapper", "ompSimtDataBegin"},
    {"__tgt_target_data_begin_nowait_mapper", "ompSimtDataBeginInTask"},
    {"__tgt_target_data_end_mapper", "ompSimtDataEnd"},
    {"__tgt_target_data_end_nowait_mapper", "ompSimtDataEndInTask"},
    {"__tgt_target_data_update_mapper", "ompSimtDataUpdate"},
    {"__tgt_target_data_update_nowait_mapper", "ompSimtDataUpdateInTask"}};
/// The same for C and C++.
inline constexpr const char *kClangDataSymbols[][2] = {
    {"__tgt_target_data_begin_mapper", "ompSimtClangDataBegin"},
    {"__tgt_target_data_begin_nowait_mapper", "ompSimtClangDataBeginInTask"},
    {"__tgt_target_data_end_mapper", "ompSimtClangDataEnd"},
    {"__tgt_target_data_end_nowait_mapper", "ompSimtClangDataEndInTask"},
    {"__tgt_target_data_update_mapper", "ompSimtClangDataUpdate"},
    {"__tgt_target_data_update_nowait_mapper", "ompSimtClangDataUpdateInTask"}};

} // namespace omp_simt

#endif // OMP_SIMT_OFFLOADRUNTIME_MAPCALLS_H
