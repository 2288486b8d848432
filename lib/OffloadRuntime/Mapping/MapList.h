// The items of one construct's clauses, as they were when it was encountered.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_MAPLIST_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_MAPLIST_H

#include "BlockEntries.h"

#include <deque>
#include <memory>

namespace omp_simt {

class MapList;
using Mapper = void (*)(MapList *list, char *element);

struct MapItem {
  Object whole;
  Object section;
  /// The program's own descriptor, if it is a pointer's or an allocatable's.
  const Descriptor *pointer;
  int64_t flags;
  int64_t slot;
  /// `;name;file;line;column;;`
  const char *name;
  Mapper mapper;
};

class MapList {
public:
  MapList(MapConstruct construct, std::string_view components)
      : construct(construct), components(components) {}

  void add(MapItem item);
  /// Adds what the mapper of `item` gives for each element.
  void applyMapper(const MapItem &item);

  bool names(const ComponentInfo &component) const {
    return lists(',', component);
  }
  /// Whether the kernel has `pointer` on a side of a pointer assignment.
  bool assigns(const ComponentInfo &pointer) const {
    return lists('&', pointer);
  }
  /// Whether the kernel may use components that it does not name.
  bool usesWholeObjects() const { return components.starts_with(",*,"); }

  const MapConstruct construct;
  /// An item stays in its place while more are added.
  std::deque<MapItem> items;

private:
  void moveToCopy(Descriptor &descriptor);
  bool lists(char mark, const ComponentInfo &component) const;

  std::string_view components;
  /// While a mapper runs, the flags of the item that has it.
  int64_t outerFlags = -1;
  std::vector<std::unique_ptr<char[]>> copies;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_MAPLIST_H
