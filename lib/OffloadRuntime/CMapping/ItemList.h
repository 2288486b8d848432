// The items of one C construct's clauses, as they were when it was encountered.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ITEMLIST_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ITEMLIST_H

#include "OffloadRuntime/Mapping/BlockEntries.h"
#include "OffloadRuntime/Mapping/DeviceData.h"

#include <map>

namespace omp_simt {

class ItemList {
public:
  using Mapper = void (*)(ItemList *list, char *element);

  struct Attachment {
    /// The pointer, its value, and an address in its target.
    char *pointer, *value, *target;
  };
  /// The bytes of a variable that one kernel gets for itself.
  struct Copy {
    int64_t slot;
    Range original;
    std::vector<char> bytes;
  };

  explicit ItemList(MapConstruct construct) : construct(construct) {}

  void addDimension(int64_t count, int64_t stride) {
    dimensions.push_back({count, stride});
  }
  void setObject(char *address) { object = address; }
  /// `element` is the first of the dimensions since the last item.
  void addItem(Piece element, int64_t slot, Mapper mapper);
  void attach(char *pointer, char *target);
  void addCopy(int64_t slot, Range original);
  /// Runs the mappers. No item may follow.
  void finish();
  /// Sets `objects`, once.
  void findObjects(const DeviceData &device);

  /// Beside `MapFlag`: the piece is a part of a structure.
  static constexpr int64_t kIsMember = int64_t{1} << 42;

  /// The one before it, while both wait for their constructs.
  ItemList *earlier = nullptr;
  const MapConstruct construct;
  std::vector<Piece> pieces;
  /// The pieces within each of these need one allocation, for their offsets.
  std::vector<Range> objects;
  /// The first for a pointer counts.
  std::vector<Attachment> attachments;
  std::vector<Copy> copies;
  /// By a kernel's parameter: the pieces that it points to.
  std::vector<std::pair<int64_t, Piece>> parameters;

private:
  struct Dimension {
    int64_t count, stride;
  };
  using Dimensions = absl::InlinedVector<Dimension, 3>;

  static void forEachElement(char *first, std::span<const Dimension> dimensions,
                             absl::FunctionRef<void(char *)> visit);

  Dimensions dimensions;
  char *object = nullptr;
  /// Those with `MapOnlyPath`, and their structures.
  std::vector<std::pair<char *, Piece>> paths;
  /// From the first to the last byte of the items in each structure, or of
  /// those that one item gives under an iterator.
  std::map<std::pair<char *, const char *>, Range> hulls;
  struct Pending {
    Mapper mapper;
    Piece element;
  };
  std::vector<Pending> pending;
  /// While a mapper runs, the element that it has.
  const Piece *outer = nullptr;
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_CMAPPING_ITEMLIST_H
