// The items of one construct's clauses.

#include "MapList.h"

#include <cstring>

using namespace omp_simt;

/// A private copy must not be taken for what is on the device already, so it
/// starts from a copy on the host, which has another address.
void MapList::moveToCopy(Descriptor &descriptor) {
  Range original = Object(descriptor).getRange();
  if (original.empty())
    return;
  char *copy = copies.emplace_back(new char[original.size()]).get();
  std::memcpy(copy, original.begin, original.size());
  descriptor.base = copy + (descriptor.base - original.begin);
  Object object(descriptor);
  for (PointerField field : getPointerFields(object.getType()))
    if (field.component->genre == ComponentInfo::Allocatable)
      object.forEachElement(
          [&](char *element) { moveToCopy(*field.in(element)); });
}

void MapList::add(MapItem item) {
  if (outerFlags != -1)
    item.flags = combineWithOuter(item.flags, outerFlags);
  if ((item.flags & MapPrivate) && (item.flags & MapTo)) {
    moveToCopy(item.whole.descriptor);
    item.section = item.whole;
  }
  items.push_back(item);
}

void MapList::applyMapper(const MapItem &item) {
  outerFlags = item.flags;
  item.section.forEachElement(
      [&](char *element) { item.mapper(this, element); });
  outerFlags = -1;
}

bool MapList::lists(char mark, const ComponentInfo &component) const {
  std::string_view name = component.getName();
  for (size_t at = components.find(name); at != std::string_view::npos;
       at = components.find(name, at + 1))
    if (components[at - 1] == mark && components[at + name.size()] == ',')
      return true;
  return false;
}
