// Adds a Fortran construct's attachments and parameters to its blocks.

#include "MapEntries.h"

#include <algorithm>
#include <cstring>

using namespace omp_simt;
using namespace omp_simt::omptarget;

MapList *omp_simt::findMapList(uint32_t count, void *const *bases,
                               const int64_t *types) {
  return count && (types[count - 1] & kMapIsReturned)
             ? static_cast<MapList *>(bases[count - 1])
             : nullptr;
}

Range MapEntries::findMapped(Range range) const {
  auto block = std::ranges::upper_bound(blocks, range.begin, {}, &Range::end);
  if (block != blocks.end() &&
      (block->overlaps(range) || block->contains(range)))
    return range.within(*block);
  return Range::at(device.narrow(range).begin, 0);
}

MapEntries::MapEntries(MapList &list, DeviceData device)
    : list(list), device(device) {
  Storage storage = findStorage(list, device);
  returningDescriptors = std::move(storage.returningDescriptors);
  if (list.construct == MapConstruct::Update) {
    for (const Piece &piece : storage.pieces)
      if (!piece.isOnlyPath && (piece.flags & kMapMotion))
        add(piece.range.begin, piece.range,
            piece.flags & (kMapMotion | MapPresent), piece.name);
    return;
  }
  addBlocks(storage.pieces, storage.objects, list.construct);
  if (list.construct == MapConstruct::Exit)
    return;
  // libomptarget passes over one whose pointer or target is not present, and
  // copies nothing if the pointer has that value already.
  for (auto [pointer, target, name] : storage.attachments) {
    if (!target.begin)
      continue;
    Range mapped = findMapped(target);
    if ((!mapped.empty() || device.translate(mapped.begin)) &&
        (device.translate(pointer.begin) ||
         (list.construct != MapConstruct::Target &&
          !findMapped(pointer).empty())))
      device.prepareToAttach(pointer);
    add(pointer.begin, Range::at(mapped.begin, pointer.size()),
        kMapIsAttachment | MapAlways, name);
  }
  for (Range descriptor : storage.deallocated)
    device.detach(descriptor);
}

void MapEntries::keepingDescriptors(absl::FunctionRef<void()> move) const {
  std::vector<Range> kept = returningDescriptors;
  Range last;
  for (size_t i = 0; i < types.size(); ++i)
    if (Range range = Range::at(pointers[i], sizes[i]);
        (types[i] & MapFrom) && !last.contains(range))
      last = device.findAttached(range, kept);
  std::vector<char> saved;
  for (Range descriptor : kept)
    saved.insert(saved.end(), descriptor.begin, descriptor.end);
  move();
  const char *next = saved.data();
  for (Range descriptor : kept) {
    std::memcpy(descriptor.begin, next, descriptor.size());
    next += descriptor.size();
  }
}

static Range getMappedPart(const MapItem &item) {
  return (item.flags & MapPartial ? item.whole : item.section).getRange();
}

/// A `declare target` pointer may have been given its target on the device.
bool MapEntries::hasDescriptorOnDevice(const MapItem &item) const {
  const Descriptor &whole = item.whole.descriptor;
  return item.pointer &&
         (!whole.base || whole.attribute == Descriptor::kPointer) &&
         device.translate(item.pointer);
}

/// Passes the device's address of the data.
void MapEntries::addAddress(MapItem &item) {
  char *base = item.whole.descriptor.base;
  Range mapped = findMapped(getMappedPart(item));
  bool isInBlock = std::ranges::any_of(
      mapped.empty() ? std::span(blocks) : std::span<Range>(),
      [&](Range block) {
        return block.overlaps({mapped.begin, mapped.end + 1});
      });
  if (!base || (item.flags & MapOnDevice) ||
      (mapped.empty() && !isInBlock && !device.translate(mapped.begin)))
    return addLiteral(base, item.name);
  add(base, mapped, MapImplicit | kMapIsParameter, item.name);
}

void MapEntries::addParameter(MapItem &item) {
  auto pass = [&](const void *base, Range range, int64_t type) {
    add(base, range, type | kMapIsParameter, item.name);
  };
  Descriptor &whole = item.whole.descriptor;
  if (item.flags & MapByDescriptor) {
    if (hasDescriptorOnDevice(item))
      return pass(item.pointer, getOwnRange(item.pointer), 0);
    Range copy = Range::at(&whole, whole.ownBytes());
    if (!whole.base || (item.flags & MapOnDevice))
      return pass(copy.begin, copy, kMapIsPrivate | MapTo);
    return pass(copy.begin,
                Range::at(findMapped(getMappedPart(item)).begin, copy.size()),
                kMapIsPrivate | kMapIsAttachment);
  }
  if (Range copy = item.whole.getRange(); isPassedAsCopy(item) && !copy.empty())
    return pass(whole.base, copy, kMapIsPrivate | MapTo);
  addAddress(item);
}

/// libomptarget lays its parameters out word by word, as one structure would
/// be.
void MapEntries::addDescriptorByValue(MapItem &item, size_t bytes) {
  const Descriptor &whole = item.whole.descriptor;
  std::vector<void *> words(bytes / sizeof(void *));
  std::memcpy(static_cast<void *>(words.data()), &whole,
              std::min<size_t>(bytes, whole.ownBytes()));
  if (hasDescriptorOnDevice(item)) {
    omp_target_memcpy(static_cast<void *>(words.data()),
                      device.translate(item.pointer),
                      std::min<size_t>(bytes, getOwnRange(item.pointer).size()),
                      0, 0, omp_get_num_devices(), device.getNumber());
    addLiteral(words.front(), item.name);
  } else {
    addAddress(item);
  }
  for (void *word : std::span(words).subspan(1))
    addLiteral(word, item.name);
}

MapArrays MapEntries::addParameters(const KernelArguments &arguments,
                                    std::span<const size_t> sizes) {
  std::vector<MapItem *> bySlot(arguments.count - 1);
  for (MapItem &item : list.items)
    if (item.slot >= 0)
      bySlot[item.slot] = &item;
  MapArrays onHost;
  for (size_t slot = 0; slot < bySlot.size(); ++slot) {
    MapItem *item = bySlot[slot];
    if (!item) {
      // An absent argument has no item, and its address is null.
      void *value = arguments.bases[slot];
      for (MapArrays *arrays : {static_cast<MapArrays *>(this), &onHost})
        arrays->addLiteral(value, arguments.names ? static_cast<const char *>(
                                                        arguments.names[slot])
                                                  : nullptr);
      continue;
    }
    // libomptarget passes a first parameter of its own.
    if (slot + 1 < sizes.size() && sizes[slot + 1] > sizeof(void *))
      addDescriptorByValue(*item, sizes[slot + 1]);
    else
      addParameter(*item);
    Descriptor &whole = item->whole.descriptor;
    if (item->flags & MapByDescriptor)
      onHost.add(&whole, getOwnRange(&whole), kMapIsParameter, item->name);
    else
      onHost.add(whole.base,
                 item->flags & MapOnDevice ? Range() : item->section.getRange(),
                 kMapIsParameter, item->name);
  }
  return onHost;
}
