// Follows each item of a list to its bytes, and to those of its components.

#include "Storage.h"

#include "OffloadRuntime/Registry.h"

#include <algorithm>
#include <cerrno>
#include <sys/uio.h>
#include <unistd.h>
#include <unordered_map>

using namespace omp_simt;

/// Components are followed only if the kernel may use them.
static constexpr int64_t kOnlyUsed = int64_t{1} << 40;
/// The object's own bytes are not mapped, so its descriptors must be.
static constexpr int64_t kNeedsPaths = int64_t{1} << 41;
static constexpr int64_t kImplicitToFrom = kMapMotion | MapImplicit | kOnlyUsed;

namespace {

class StorageFinder {
public:
  StorageFinder(MapList &list, DeviceData device)
      : list(list), device(device),
        isKernel(list.construct == MapConstruct::Target) {}
  Storage run();

private:
  /// One element, whose components are still to be followed.
  struct Pending {
    char *element;
    const TypeInfo *type;
    int64_t flags;
    const char *name;
  };

  void addItem(const MapItem &item);
  void addObject(const Object &object, int64_t flags, const char *name);
  void addComponent(const Pending &parent, PointerField field);
  void completeElements(const MapItem &item, std::span<const Range> named);
  void addSiblings(char *element, const TypeInfo &type,
                   std::span<const Range> named, const char *name);

  MapList &list;
  DeviceData device;
  bool isKernel;
  Storage storage;
  std::vector<Pending> pending;
  /// The flags with which each descriptor has been followed. All are set for
  /// one that a clause names.
  std::unordered_map<const Descriptor *, int64_t> followed;
};

} // namespace

bool omp_simt::isPassedAsCopy(const MapItem &item) {
  return (item.flags & MapPrivate) && !(item.flags & MapByDescriptor) &&
         getPointerFields(item.whole.getType()).empty();
}

/// A pointer component may hold an address that `omp_target_alloc` gave.
static bool isHostMemory(char *address) {
  char byte = 0;
  iovec to = {&byte, 1}, from = {address, 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 ||
         errno != EFAULT;
}

static bool isAllocatable(PointerField field) {
  return field.component->genre == ComponentInfo::Allocatable;
}

void StorageFinder::addObject(const Object &object, int64_t flags,
                              const char *name) {
  Range range = object.getRange();
  if (range.empty())
    return;
  const TypeInfo *type = object.getType();
  if (!getPointerFields(type).empty()) {
    object.forEachElement([&](char *element) {
      pending.push_back({element, type, flags, name});
    });
    // Even under `alloc`, the device must know what is not allocated.
    if (list.construct != MapConstruct::Exit &&
        list.construct != MapConstruct::Update && !(flags & MapTo) &&
        std::ranges::any_of(getPointerFields(type), isAllocatable))
      storage.pieces.push_back({range, MapTo, name});
  }
  if (flags & MapImplicit)
    range = device.narrow(range);
  if (object.isContiguous())
    return storage.pieces.push_back({range, flags, name});

  // Only new storage may be filled in one copy: the gaps are not the item's.
  bool isEager = (flags & MapAlways) || list.construct == MapConstruct::Update;
  int64_t byRuns = isEager ? kMapMotion | MapAlways : MapFrom;
  storage.pieces.push_back({range, flags & ~byRuns, name});
  if (!(flags & byRuns) ||
      (isKernel && !isEager && device.translate(range.begin)))
    return;
  object.forEachRun([&](Range run) {
    if (range.contains(run))
      storage.pieces.push_back({run, flags & byRuns, name});
  });
}

void StorageFinder::addItem(const MapItem &item) {
  void **link = Registry::get().findLinkPointer(
      item.pointer ? static_cast<const void *>(item.pointer)
                   : item.whole.descriptor.base);
  if ((item.flags & (MapOnDevice | MapLookUp)) || isPassedAsCopy(item) ||
      (item.flags & (MapPrivate | MapTo)) == MapPrivate ||
      ((item.flags & MapIfLinked) && !link))
    return;

  bool isPartial = item.flags & MapPartial;
  Range range = (isPartial ? item.whole : item.section).getRange();
  if (item.pointer) {
    Range pointer = getOwnRange(item.pointer);
    followed[item.pointer] = -1;
    if (!item.pointer->base && (item.flags & MapAlways) &&
        item.pointer->attribute == Descriptor::kAllocatable)
      storage.deallocated.push_back(pointer);
    storage.attachments.push_back({pointer, range, item.name});
    // A kernel has a descriptor of its own for each parameter.
    if (link || !(item.flags & MapByDescriptor))
      storage.pieces.push_back(
          {pointer, (link ? item.flags & MapDelete : 0) | MapTo, item.name,
           /*isOnlyPath=*/!link});
    range = pointer;
  }
  if (link)
    storage.attachments.push_back(
        {Range::at(static_cast<void *>(link), sizeof(*link)), range,
         item.name});

  // A common block cannot be joined once its members are there one by one.
  if (isPartial && !link && item.whole.descriptor.type != TypeCode::Derived &&
      device.narrow(range).size() != range.size())
    return;
  if (isPartial || item.mapper)
    storage.objects.push_back(item.whole.getRange());
  if (isPartial)
    return;
  if (item.mapper)
    return list.applyMapper(item);
  bool isNeeded = !isKernel || (item.flags & (MapAlways | MapPrivate)) ||
                  !(item.flags & MapImplicit);
  addObject(item.section, item.flags | (isNeeded ? 0 : kOnlyUsed), item.name);
}

void StorageFinder::addComponent(const Pending &parent, PointerField field) {
  const Descriptor *pointer = field.in(parent.element);
  if ((parent.flags & MapFrom) && !isKernel && isAllocatable(field))
    storage.returningDescriptors.push_back(getOwnRange(pointer));
  bool isNamed = isKernel && list.names(*field.component);
  if ((parent.flags & kOnlyUsed) && !isNamed && !list.usesWholeObjects() &&
      !list.assigns(*field.component))
    return;
  int64_t flags = parent.flags & ~(kNeedsPaths | MapPresent | MapImplicit);
  // A list of pointers may be a ring.
  int64_t visit = flags ^ kOnlyUsed;
  auto [seen, isNew] = followed.try_emplace(pointer, visit);
  if (!isNew && (seen->second & visit) == visit)
    return;
  seen->second |= visit;

  if (parent.flags & kNeedsPaths)
    storage.pieces.push_back({getOwnRange(pointer), MapTo, parent.name});
  if (!pointer->base && (parent.flags & MapAlways) && isAllocatable(field))
    storage.deallocated.push_back(getOwnRange(pointer));
  if (!pointer->base)
    return;
  Object target(*pointer);
  storage.attachments.push_back(
      {getOwnRange(pointer), target.getRange(), parent.name});
  // What a clause has mapped of a component is all that a region needs.
  if (isKernel || list.construct == MapConstruct::Data)
    flags |= MapImplicit;
  if (isAllocatable(field))
    addObject(target, flags, parent.name);
  else if (isNamed &&
           (device.translate(pointer->base) || isHostMemory(pointer->base)))
    addObject(target, kImplicitToFrom, parent.name);
}

void StorageFinder::addSiblings(char *element, const TypeInfo &type,
                                std::span<const Range> named,
                                const char *name) {
  std::span<const ComponentInfo> components = type.getComponents();
  for (const ComponentInfo &component : components) {
    if (component.genre != ComponentInfo::Data ||
        !(list.names(component) || list.usesWholeObjects()))
      continue;
    Range range = {element + component.offset,
                   element + (&component == &components.back()
                                  ? type.bytes
                                  : (&component + 1)->offset)};
    if (std::ranges::none_of(named, [&](Range r) { return r.overlaps(range); }))
      storage.pieces.push_back({range, kMapMotion, name});
    else if (const TypeInfo *inner = component.type.base)
      for (int64_t i = 0; i < component.getCount(); ++i)
        addSiblings(range.begin + i * inner->bytes, *inner, named, name);
  }
}

/// What a kernel uses of an element beside the parts in its clauses is mapped
/// implicitly, unless the element's storage on the device is settled.
void StorageFinder::completeElements(const MapItem &item,
                                     std::span<const Range> named) {
  const TypeInfo *type = item.whole.getType();
  Range whole = item.whole.getRange();
  std::vector<char *> done;
  for (Range part : named) {
    if (!type || !whole.overlaps(part) || !item.whole.isContiguous())
      continue;
    char *element = part.begin - (part.begin - whole.begin) % type->bytes;
    if (std::ranges::count(done, element))
      continue;
    done.push_back(element);
    bool isSettled = device.translate(part.begin);
    if (!isSettled)
      addSiblings(element, *type, named, item.name);
    pending.push_back({element, type,
                       kImplicitToFrom | (isSettled ? 0 : kNeedsPaths),
                       item.name});
  }
}

Storage StorageFinder::run() {
  size_t clauseItems = list.items.size();
  for (size_t i = 0; i < clauseItems; ++i)
    addItem(list.items[i]);
  std::vector<Range> named;
  named.reserve(storage.pieces.size());
  for (const Piece &piece : storage.pieces)
    named.push_back(piece.range);
  // Mappers add items. They also say all that is mapped of their objects.
  for (size_t i = clauseItems; i < list.items.size(); ++i)
    addItem(list.items[i]);
  for (size_t i = 0; isKernel && i < clauseItems; ++i)
    if (list.items[i].flags & MapPartial)
      completeElements(list.items[i], named);

  while (!pending.empty()) {
    Pending next = pending.back();
    pending.pop_back();
    for (PointerField field : getPointerFields(next.type))
      addComponent(next, field);
  }
  addPresentBlocks(storage.objects, storage.pieces, list.construct, device);
  return std::move(storage);
}

Storage omp_simt::findStorage(MapList &list, DeviceData device) {
  return StorageFinder(list, device).run();
}
