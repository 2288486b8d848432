// Follows the pointers that C's constructs attach, for as long as they are
// mapped.

#include "AttachedPointers.h"

#include "Mapping/DeviceData.h"

#include <map>
#include <mutex>
#include <span>
#include <unordered_set>
#include <utility>

using namespace omp_simt;
using namespace omp_simt::omptarget;

namespace {

/// What libomptarget has for a pointer: its value, and an address in its
/// mapped target.
struct Attachment {
  char *value, *target;
};

/// Those of one device. Holds the lock while it lives.
class Attachments {
public:
  explicit Attachments(int number) : device(number) {
    // Never destroyed: a program may map data while it exits.
    static auto &mutex = *new std::mutex;
    static auto &byDevice = *new std::map<int, std::map<char *, Attachment>>;
    lock = std::unique_lock(mutex);
    known = &byDevice[number];
  }

  bool empty() const { return known->empty(); }
  /// Unified memory is its own copy.
  bool isPresent(void *address) const {
    char *copy = device.translate(address);
    return copy && copy != address;
  }
  void add(char *pointer, char *target) {
    (*known)[pointer] = {*reinterpret_cast<char **>(pointer), target};
  }
  void forget(Range range) {
    known->erase(known->lower_bound(range.begin),
                 known->lower_bound(range.end));
  }
  Range findInBlock(Range range, std::vector<char *> &pointers) const;
  void refresh(char *pointer);

private:
  DeviceData device;
  std::unique_lock<std::mutex> lock;
  std::map<char *, Attachment> *known;
};

} // namespace

/// Gives the range that covers `pointers` too. All bytes of a block are equally
/// far from their copies.
Range Attachments::findInBlock(Range range,
                               std::vector<char *> &pointers) const {
  char *start = range.begin, *copy = device.translate(start);
  auto collect = [&](auto next, const auto &end) {
    for (; copy && next != end &&
           device.translate(next->first) == copy + (next->first - start);
         ++next) {
      pointers.push_back(next->first);
      range = {std::min(range.begin, next->first),
               std::max(range.end, next->first + sizeof(void *))};
    }
  };
  auto middle = std::as_const(*known).lower_bound(start);
  collect(middle, known->cend());
  collect(std::reverse_iterator(middle), known->crend());
  return range;
}

/// Attaches the pointer again, and leaves its copy as it is. For an empty
/// section at an unmapped address, libomptarget attaches the host's value less
/// that address. It ignores the value that it attached last, hence two steps.
void Attachments::refresh(char *pointer) {
  auto found = known->find(pointer);
  char *value = *reinterpret_cast<char **>(pointer), *onDevice = nullptr;
  if (found == known->end() || found->second.value == value)
    return;
  found->second.value = value;
  int host = omp_get_num_devices(), number = device.getNumber();
  char *copy = device.translate(pointer);
  omp_target_memcpy(static_cast<void *>(&onDevice), copy, sizeof(void *), 0, 0,
                    host, number);
  // Without its target, `update to` must copy the host's value.
  void *section = reinterpret_cast<void *>(value - onDevice);
  if (!isPresent(found->second.target) || isPresent(section))
    section = nullptr;
  constexpr int64_t kType =
      kMapIsPointerAndObject | MapClose | int64_t{0xffff} << kMapMemberShift;
  void *bases[] = {pointer, pointer};
  void *sections[] = {reinterpret_cast<void *>(1), section};
  int64_t sizes[] = {0, 0}, types[] = {kType, kType};
  __tgt_target_data_begin_mapper(nullptr, number, 2, bases, sections, sizes,
                                 types, nullptr, nullptr);
  omp_target_memcpy(copy, static_cast<void *>(&onDevice), sizeof(void *), 0, 0,
                    number, host);
}

/// Those that name mapped storage, with each mapper's in place of its own.
static std::vector<MapComponent> expand(const KernelArguments &entries) {
  std::vector<MapComponent> all;
  for (uint32_t i = 0; i < entries.count; ++i) {
    MapComponent entry{entries.bases[i], entries.pointers[i], entries.sizes[i],
                       entries.types[i], nullptr};
    if (entry.type & (kMapIsLiteral | kMapIsPrivate))
      continue;
    if (entry.type & kMapIsStrided)
      entry.begin = entry.base;
    if (!entries.mappers || !entries.mappers[i]) {
      all.push_back(entry);
      continue;
    }
    MapComponents parts;
    reinterpret_cast<MapperFunction *>(entries.mappers[i])(
        &parts, entry.base, entry.begin, entry.size, entry.type, nullptr);
    all.insert(all.end(), parts.data, parts.data + parts.count);
    std::free(parts.data);
  }
  return all;
}

/// The entries that will attach a pointer which may outlast the construct.
static std::vector<MapComponent>
findAttaching(MapConstruct construct, std::span<const MapComponent> entries,
              Attachments &attached) {
  std::vector<MapComponent> attaching;
  std::unordered_set<void *> fresh;
  for (const MapComponent &entry : entries) {
    bool isAttachment = entry.type & kMapIsAttachment;
    if (!isAttachment && entry.size && !attached.isPresent(entry.begin)) {
      fresh.insert(entry.begin);
      // A kernel, or Fortran, may have freed the block that was here.
      attached.forget(Range::at(entry.begin, entry.size));
    }
    if (!isAttachment && !(entry.type & kMapIsPointerAndObject))
      continue;
    bool hasPointer = attached.isPresent(entry.base);
    if (hasPointer)
      attached.refresh(static_cast<char *>(entry.base));
    // An attachment needs its pointer or its target to be new.
    if (hasPointer ? !isAttachment || fresh.contains(entry.begin)
                   : construct == MapConstruct::Enter)
      attaching.push_back(entry);
  }
  return attaching;
}

/// The attached pointers in the blocks of the entries that have all of `flags`.
static std::vector<char *> findReached(std::span<const MapComponent> entries,
                                       int64_t flags,
                                       const Attachments &attached) {
  std::vector<char *> pointers;
  Range last;
  for (const MapComponent &entry : entries)
    if (Range range = Range::at(entry.begin, entry.size);
        !attached.empty() && (entry.type & flags) == flags &&
        !last.contains(range))
      last = attached.findInBlock(range, pointers);
  return pointers;
}

void omp_simt::keepingAttachedPointers(MapConstruct construct, int device,
                                       const KernelArguments &entries,
                                       absl::FunctionRef<void()> run) {
  std::vector<MapComponent> all = expand(entries), attaching;
  std::vector<char *> released;
  {
    Attachments attached(device);
    if (construct == MapConstruct::Enter || construct == MapConstruct::Target)
      attaching = findAttaching(construct, all, attached);
    if (construct != MapConstruct::Enter)
      for (char *pointer : findReached(all, MapFrom, attached))
        attached.refresh(pointer);
    if (construct == MapConstruct::Exit)
      released = findReached(all, 0, attached);
  }
  run();
  Attachments attached(device);
  for (const MapComponent &entry : attaching)
    if (attached.isPresent(entry.base) &&
        (construct == MapConstruct::Target ||
         (entry.type & kMapIsPointerAndObject) ||
         attached.isPresent(entry.begin)))
      attached.add(static_cast<char *>(entry.base),
                   static_cast<char *>(entry.begin));
  for (char *pointer : released)
    if (!attached.isPresent(pointer))
      attached.forget(Range::at(pointer, sizeof(void *)));
}
