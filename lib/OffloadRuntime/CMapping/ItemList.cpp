// Follows each item to its bytes, through its dimensions and its mapper.

#include "ItemList.h"

#include "OffloadRuntime/Registry.h"

#include <algorithm>
#include <utility>

using namespace omp_simt;

static Range join(Range left, Range right) {
  return {std::min(left.begin, right.begin), std::max(left.end, right.end)};
}

void ItemList::forEachElement(char *first,
                              std::span<const Dimension> dimensions,
                              absl::FunctionRef<void(char *)> visit) {
  if (dimensions.empty())
    return visit(first);
  for (int64_t index = 0; index < dimensions.front().count; ++index)
    forEachElement(first + index * dimensions.front().stride,
                   dimensions.subspan(1), visit);
}

void ItemList::addItem(Piece element, int64_t slot, Mapper mapper) {
  Dimensions shape = std::exchange(dimensions, {});
  char *around = std::exchange(object, nullptr);
  if (element.flags & MapOnlyPath)
    return paths.push_back({around, element});
  if (around)
    element.flags |= kIsMember;
  if (outer)
    element.flags = combineWithOuter(element.flags, outer->flags);
  if (void **link = element.flags & MapIfLinked
                        ? Registry::get().findLinkPointer(element.base)
                        : nullptr)
    attach(reinterpret_cast<char *>(link), element.range.begin);

  Piece whole = element;
  for (auto [count, stride] : shape)
    whole.range.end += (count - 1) * stride;
  if (std::ranges::any_of(shape, [](Dimension each) { return each.count < 1; }))
    whole.range.end = whole.range.begin;
  if (slot >= 0)
    parameters.emplace_back(slot, whole);
  if (whole.range.empty())
    return pieces.push_back(whole);

  auto key = around ? std::pair(around, static_cast<const char *>(nullptr))
                    : std::pair(whole.base, whole.name);
  auto hull = hulls.try_emplace(key, whole.range).first;
  hull->second = join(hull->second, whole.range);

  while (!mapper && !shape.empty() &&
         (shape.back().count == 1 ||
          shape.back().stride == element.range.size())) {
    element.range.end += (shape.back().count - 1) * shape.back().stride;
    shape.pop_back();
  }
  // The gaps between the elements only get storage.
  whole.flags &= ~(kMapMotion | MapAlways);
  if (whole.range.size() != element.range.size())
    pieces.push_back(whole);
  int64_t bytes = element.range.size();
  forEachElement(element.range.begin, shape, [&](char *address) {
    element.range = Range::at(address, bytes);
    mapper ? pending.push_back({mapper, element}) : pieces.push_back(element);
  });
}

void ItemList::attach(char *pointer, char *target) {
  attachments.push_back({pointer, *reinterpret_cast<char **>(pointer), target});
}

void ItemList::addCopy(int64_t slot, Range original) {
  copies.push_back({slot, original, {original.begin, original.end}});
}

void ItemList::finish() {
  // A mapper may lead along a long list.
  while (!pending.empty()) {
    auto [mapper, element] = pending.back();
    pending.pop_back();
    outer = &element;
    mapper(this, element.range.begin);
  }
  outer = nullptr;
}

void ItemList::findObjects(const DeviceData &device) {
  // A kernel could not add such a pointer to its object's block later.
  for (auto [around, path] : paths) {
    auto hull = hulls.find({around, nullptr});
    if (hull == hulls.end() || construct == MapConstruct::Exit ||
        construct == MapConstruct::Update)
      continue;
    Range larger = join(hull->second, path.range);
    if (device.translate(hull->second.begin) ||
        !device.findBlock(larger).empty())
      continue;
    hull->second = larger;
    pieces.push_back(path);
  }
  // The parts of an object may have entered one by one.
  for (const auto &[key, hull] : hulls)
    if (construct != MapConstruct::Exit)
      objects.push_back(hull);
}
