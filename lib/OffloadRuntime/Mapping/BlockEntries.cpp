// Joins pieces of storage into the blocks that libomptarget allocates.

#include "BlockEntries.h"

#include <algorithm>

using namespace omp_simt;
using namespace omp_simt::omptarget;

static constexpr int64_t kCopying = kMapMotion | MapAlways;

void omp_simt::addPresentBlocks(std::vector<Range> &objects,
                                std::span<const Piece> pieces,
                                MapConstruct construct, DeviceData device) {
  if (construct == MapConstruct::Target || construct == MapConstruct::Update)
    return;
  for (const Piece &piece : pieces)
    if (Range block = device.findBlock(piece.range);
        block.contains(piece.range))
      objects.push_back(block);
}

void MapArrays::add(const void *base, Range range, int64_t type,
                    const char *name) {
  bases.push_back(const_cast<void *>(base));
  pointers.push_back(range.begin);
  sizes.push_back(range.size());
  types.push_back(type);
  names.push_back(const_cast<char *>(name));
}

void MapArrays::addLiteral(void *value, const char *name) {
  add(value, Range::at(value, sizeof(value)), kMapIsParameter | kMapIsLiteral,
      name);
}

KernelArguments MapArrays::replace(KernelArguments arguments) {
  arguments.count = types.size();
  arguments.bases = bases.data();
  arguments.pointers = pointers.data();
  arguments.sizes = sizes.data();
  arguments.types = types.data();
  arguments.names = names.data();
  arguments.mappers = nullptr;
  return arguments;
}

void MapArrays::pass(DataFunction function, const SourceLocation *location,
                     int device) {
  function(location, device, static_cast<int32_t>(types.size()), bases.data(),
           pointers.data(), sizes.data(), types.data(), names.data(), nullptr);
}

/// Of sorted pieces, joins the neighbours that are copied alike.
static std::span<Piece> joinAlike(std::span<Piece> pieces) {
  size_t last = 0;
  for (const Piece &piece : pieces.subspan(1)) {
    Piece &joined = pieces[last];
    if (piece.range.begin > joined.range.end ||
        (piece.flags ^ joined.flags) & kCopying) {
      pieces[++last] = piece;
      continue;
    }
    joined.range.end = std::max(joined.range.end, piece.range.end);
    joined.flags |= piece.flags;
  }
  return pieces.first(last + 1);
}

/// libomptarget copies a member in if its block is new, and out if it goes.
void BlockEntries::addBlock(std::span<Piece> pieces, char *base) {
  bool hasParts = pieces.size() > 1;
  pieces = joinAlike(pieces);
  Range block = pieces.front().range;
  for (const Piece &piece : pieces)
    block.end = std::max(block.end, piece.range.end);
  int64_t flags = 0;
  for (const Piece &piece : pieces)
    flags |= piece.flags &
             (kMapModifiers |
              (piece.range.contains(block) ? kCopying | MapImplicit : 0));

  // If a member follows, libomptarget aligns the block as it is from `base`.
  int64_t memberOf = std::min<int64_t>(types.size() + 1, 0xffff)
                     << kMapMemberShift;
  blocks.push_back(block);
  origins.push_back(base);
  add(base, block, flags, pieces.front().name);
  size_t count = types.size();
  for (const Piece &piece : pieces)
    if (piece.flags & kCopying & ~flags)
      add(block.begin, piece.range,
          (piece.flags & kCopying) | (flags & (MapDelete | MapHold)) | memberOf,
          piece.name);
  if (hasParts && base != block.begin && types.size() == count)
    add(block.begin, Range::at(block.begin, 0), memberOf | MapImplicit,
        nullptr);
}

void BlockEntries::addBlocks(std::span<Piece> pieces, std::span<Range> objects,
                             MapConstruct construct) {
  std::ranges::sort(pieces, {},
                    [](const Piece &piece) { return piece.range.begin; });
  std::ranges::sort(objects, {}, &Range::begin);
  auto object = objects.begin();
  while (!pieces.empty()) {
    size_t count = 0;
    char *first = pieces.front().range.begin, *base = first;
    for (char *end = nullptr; count < pieces.size(); ++count) {
      const Piece &piece = pieces[count];
      if (count && piece.range.begin >= end)
        break;
      end = std::max(end, piece.range.end);
      base = std::min(base, piece.base ? piece.base : base);
      for (; object != objects.end() && object->begin < piece.range.end;
           ++object) {
        end = std::max(end, object->end);
        base = std::min(base, object->end > first ? object->begin : base);
      }
    }
    if (construct == MapConstruct::Target ||
        !std::ranges::all_of(pieces.first(count), &Piece::isOnlyPath))
      addBlock(pieces.first(count), base);
    pieces = pieces.subspan(count);
  }
}
