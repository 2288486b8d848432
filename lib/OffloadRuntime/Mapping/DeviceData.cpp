// What a device's data environment holds.

#include "DeviceData.h"

#include "OffloadRuntime/Libomptarget.h"

#include <map>
#include <mutex>
#include <utility>

using namespace omp_simt;
using namespace omp_simt::omptarget;

namespace {

/// The blocks of one device, which are disjoint, by their ends.
using Blocks = std::map<char *, Range>;

struct Attached {
  Range descriptor;
  /// What libomptarget believes that the copy holds, if it is detached.
  void *former = nullptr;
};
/// By their beginnings.
using Descriptors = std::map<char *, Attached>;

/// Holds the lock while it lives.
struct LockedBlocks {
  explicit LockedBlocks(int device) {
    // Never destroyed: a program may map data while it exits.
    static auto &mutex = *new std::mutex;
    static auto &byDevice = *new std::map<int, std::pair<Blocks, Descriptors>>;
    lock = std::unique_lock(mutex);
    blocks = &byDevice[device].first;
    attached = &byDevice[device].second;
  }

  /// Erases those that overlap `range` until `keeps` takes one, which is given.
  template <typename Test> Range *sift(Range range, Test keeps) {
    auto next = blocks->upper_bound(range.begin);
    for (; next != blocks->end() && next->second.overlaps(range);
         next = blocks->erase(next)) {
      if (keeps(next->second))
        return &next->second;
      attached->erase(attached->lower_bound(next->second.begin),
                      attached->lower_bound(next->second.end));
    }
    return nullptr;
  }

  std::unique_lock<std::mutex> lock;
  Blocks *blocks;
  Descriptors *attached;
};

} // namespace

char *DeviceData::translate(const void *address) const {
  return address ? static_cast<char *>(omp_get_mapped_ptr(address, device))
                 : nullptr;
}

Range DeviceData::findBlock(Range range) const {
  LockedBlocks known(device);
  Range *block =
      known.sift(range, [&](Range each) { return translate(each.begin); });
  return block ? *block : Range();
}

Range DeviceData::narrow(Range range) const {
  LockedBlocks known(device);
  Range *part = known.sift(range, [&](Range block) {
    return block.contains(range) || translate(block.begin);
  });
  return part ? range.within(*part) : range;
}

void DeviceData::prepareToAttach(Range descriptor) const {
  void *former =
      std::exchange((*LockedBlocks(device).attached)[descriptor.begin],
                    {descriptor})
          .former;
  // libomptarget would not copy the same address again.
  if (char *copy = former ? translate(descriptor.begin) : nullptr)
    omp_target_memcpy(copy, static_cast<void *>(&former), sizeof(former), 0, 0,
                      device, omp_get_num_devices());
}

void DeviceData::detach(Range descriptor) const {
  LockedBlocks known(device);
  auto found = known.attached->find(descriptor.begin);
  char *copy = translate(descriptor.begin);
  if (found == known.attached->end() || found->second.former || !copy)
    return;
  int host = omp_get_num_devices();
  omp_target_memcpy(static_cast<void *>(&found->second.former), copy,
                    sizeof(void *), 0, 0, host, device);
  omp_target_memcpy(copy, descriptor.begin, sizeof(void *), 0, 0, device, host);
}

Range DeviceData::findAttached(Range range,
                               std::vector<Range> &descriptors) const {
  LockedBlocks known(device);
  char *copy = known.attached->empty() ? nullptr : translate(range.begin);
  if (!copy)
    return range;
  // A `declare target` variable has no recorded block. In any block, all bytes
  // are equally far from their copies.
  auto collect = [&, start = range.begin](auto next, const auto &end) {
    for (;
         next != end && translate(next->first) == copy + (next->first - start);
         ++next) {
      Range descriptor = next->second.descriptor;
      descriptors.push_back(descriptor);
      range = {std::min(range.begin, descriptor.begin),
               std::max(range.end, descriptor.end)};
    }
  };
  auto middle = known.attached->lower_bound(range.begin);
  collect(middle, known.attached->end());
  collect(std::reverse_iterator(middle), known.attached->rend());
  return range;
}

void DeviceData::remember(Range block) const {
  LockedBlocks known(device);
  if (!known.sift(block, [&](Range old) {
        return old.contains(block) && translate(old.begin) &&
               translate(old.end - 1);
      }))
    known.blocks->emplace(block.end, block);
}

void DeviceData::review(Range range) const {
  LockedBlocks(device).sift(
      range, [&](Range block) { return translate(block.begin); });
}
