// Joins pieces of storage into the blocks that libomptarget allocates.

#ifndef OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_BLOCKENTRIES_H
#define OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_BLOCKENTRIES_H

#include "DeviceData.h"

#include "OffloadRuntime/Libomptarget.h"

#include "omp-simt/OffloadRuntime/MapCalls.h"

#include "absl/container/inlined_vector.h"

#include <span>

namespace omp_simt {

inline constexpr int64_t kMapMotion = MapTo | MapFrom;
inline constexpr int64_t kMapModifiers =
    MapDelete | MapClose | MapPresent | MapHold;

/// A mapper's item moves only in the directions that both clauses name.
inline int64_t combineWithOuter(int64_t flags, int64_t outer) {
  return (flags & (outer | ~kMapMotion) & ~MapImplicit) |
         (outer & (kMapModifiers | MapAlways));
}

struct Piece {
  Range range;
  int64_t flags;
  const char *name;
  /// A descriptor on the way to an item. A data construct maps it only beside
  /// other parts of its object, which a kernel can then still map whole.
  bool isOnlyPath = false;
  /// A C pointer from here to the piece finds it too.
  char *base = nullptr;
};

/// Adds the blocks that hold `pieces`, so that a data construct changes the
/// reference count of each once.
void addPresentBlocks(std::vector<Range> &objects,
                      std::span<const Piece> pieces, MapConstruct construct,
                      DeviceData device);

struct MapArrays {
  void add(const void *base, Range range, int64_t type, const char *name);
  void addLiteral(void *value, const char *name);
  /// Gives `arguments` these in place of its own.
  omptarget::KernelArguments replace(omptarget::KernelArguments arguments);
  void pass(omptarget::DataFunction function,
            const omptarget::SourceLocation *location, int device);

  absl::InlinedVector<void *, 24> bases, pointers, names;
  absl::InlinedVector<int64_t, 24> sizes, types;
};

class BlockEntries : public MapArrays {
public:
  /// Pieces share a block if they overlap, or lie in one of `objects`.
  void addBlocks(std::span<Piece> pieces, std::span<Range> objects,
                 MapConstruct construct);

  /// The allocations, in ascending order.
  std::vector<Range> blocks;
  /// For each, the lowest address that finds it.
  std::vector<char *> origins;

private:
  void addBlock(std::span<Piece> pieces, char *base);
};

} // namespace omp_simt

#endif // OMP_SIMT_LIB_OFFLOADRUNTIME_MAPPING_BLOCKENTRIES_H
