// Hands a C construct's blocks to libomptarget, and attaches its pointers.

#include "Transfer.h"

#include <algorithm>
#include <cstring>
#include <link.h>
#include <unordered_set>

using namespace omp_simt;
using namespace omp_simt::omptarget;

/// Any position makes an entry a member's, which changes no reference count.
static constexpr int64_t kUncounted = int64_t{0xffff} << kMapMemberShift;

/// A copy back goes around this many attached pointers at most.
static constexpr size_t kMaxAvoidedPointers = 64;

Transfer *Transfer::find(uint32_t count, void *const *bases,
                         const int64_t *sizes) {
  for (uint32_t index = count; index-- > 0;)
    if (reinterpret_cast<intptr_t>(bases[index]) == kItemListBase &&
        sizes[index] > int64_t{sizeof(void *)})
      return static_cast<Transfer *>(
          reinterpret_cast<ItemList *>(sizes[index]));
  return nullptr;
}

/// Unified memory is its own copy.
bool Transfer::isPresent(const void *address) const {
  char *copy = device->translate(address);
  return copy && copy != address;
}

static bool isReadOnly(void *address) {
  auto holds = [](dl_phdr_info *object, size_t, void *wanted) -> int {
    uintptr_t offset = reinterpret_cast<uintptr_t>(wanted) - object->dlpi_addr;
    return std::ranges::any_of(
        std::span(object->dlpi_phdr, object->dlpi_phnum), [&](auto &segment) {
          return (segment.p_type == PT_GNU_RELRO ||
                  (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))) &&
                 offset - segment.p_vaddr < segment.p_memsz;
        });
  };
  return dl_iterate_phdr(holds, address);
}

/// Adds `piece`, of which the sorted `holes` only get storage.
static void addAround(std::vector<Piece> &pieces, Piece piece,
                      std::span<const Range> holes) {
  Range rest = piece.range;
  if (!holes.empty()) {
    pieces.push_back(piece);
    pieces.back().flags &= ~(kMapMotion | MapAlways);
  }
  for (Range hole : holes) {
    piece.range = {rest.begin, std::min(hole.begin, rest.end)};
    if (piece.range.size() > 0)
      pieces.push_back(piece);
    rest.begin = std::max(rest.begin, hole.end);
  }
  piece.range = rest;
  if (holes.empty() || rest.size() > 0)
    pieces.push_back(piece);
}

/// An implicit item yields to what is on the device, and to the clauses that
/// name parts of its variable.
void Transfer::settlePieces() {
  findObjects(*device);
  std::vector<Piece> listed = std::exchange(pieces, {});
  for (Piece piece : listed) {
    std::vector<Range> named;
    if ((piece.flags & MapImplicit) && !piece.range.empty()) {
      for (const Piece &part : listed)
        if ((part.flags & (MapImplicit | MapByName)) == MapByName &&
            part.range.overlaps(piece.range))
          named.push_back(part.range);
      std::ranges::sort(named, {}, &Range::begin);
      piece.range = device->narrow(piece.range);
      // One that does not fit its object's block must be an error.
      if (piece.flags & kIsMember)
        piece.flags &= ~MapImplicit;
    }
    // A constant cannot be copied back, but that is slow to tell.
    bool staysOnDevice = construct == MapConstruct::Target &&
                         !(piece.flags & MapAlways) &&
                         isPresent(piece.range.begin);
    if ((piece.flags & MapFrom) && !staysOnDevice &&
        isReadOnly(piece.range.begin))
      piece.flags &= ~MapFrom;
    addAround(pieces, piece, named);
  }
  addPresentBlocks(objects, pieces, construct, *device);
}

/// The address by which libomptarget finds the block of `pointer`. For one that
/// ends a block, as an end iterator does, that is the byte before it.
char *Transfer::findAnchor(char *pointer, const BlockEntries &own) const {
  auto next = std::ranges::lower_bound(own.blocks, pointer, {}, &Range::end);
  bool endsOwn = next != own.blocks.end() && next->end == pointer;
  next += endsOwn;
  if (!pointer || isPresent(pointer) ||
      (next != own.blocks.end() &&
       own.origins[next - own.blocks.begin()] <= pointer) ||
      !(endsOwn || isPresent(pointer - 1)))
    return pointer;
  // It may also lie before a section of the next array.
  MapArrays probe;
  probe.add(pointer, Range::at(pointer, 0), kMapIsReturned | kUncounted,
            nullptr);
  probe.pass(__tgt_target_data_begin_mapper, nullptr, device->getNumber());
  return probe.bases[0] && probe.bases[0] != pointer ? pointer : pointer - 1;
}

ItemList::Copy *Transfer::findCopy(char *address) {
  auto found = std::ranges::find_if(copies, [&](const Copy &copy) {
    return copy.original.contains(Range::at(address, sizeof(void *)));
  });
  return found == copies.end() ? nullptr : &*found;
}

/// Keeps those whose pointers the device will have.
void Transfer::selectAttachments() {
  if (attachments.empty())
    return;
  BlockEntries mapped;
  std::vector<Piece> parts = pieces;
  mapped.addBlocks(parts, objects, construct);
  auto isInBlock = [&](char *address) {
    auto block =
        std::ranges::upper_bound(mapped.blocks, address, {}, &Range::end);
    return block != mapped.blocks.end() && block->begin <= address;
  };
  std::unordered_set<char *> seen;
  std::erase_if(attachments, [&](const Attachment &each) {
    return !seen.insert(each.pointer).second ||
           !(isInBlock(each.pointer) || findCopy(each.pointer) ||
             isPresent(each.pointer));
  });
  for (Attachment &each : attachments)
    each.target = findAnchor(each.target, mapped);
}

/// An attached pointer keeps its value on both sides. It can only be in a block
/// that is present, so few copies reach it.
std::vector<Piece> Transfer::prepareCopiesIn(Attachments &attached) {
  hasPointers = !attachments.empty();
  std::vector<Piece> parts;
  for (const Piece &piece : pieces) {
    // A kernel, or Fortran, may have freed the block that was here.
    if (attached.hasAny(piece.range) && !isPresent(piece.range.begin))
      attached.forget(piece.range);
    hasPointers |= attached.hasAny(piece.range);
    bool isEager =
        (piece.flags & MapAlways) || construct == MapConstruct::Update;
    if (isEager && (piece.flags & MapTo))
      attached.forgetDangling(piece.range);
    addAround(parts, piece,
              isEager ? attached.find(piece.range) : std::vector<Range>());
  }
  return parts;
}

BlockEntries Transfer::describe(std::vector<Piece> parts) {
  auto empty = std::ranges::partition(
      parts, [](const Piece &piece) { return !piece.range.empty(); });
  BlockEntries entries;
  entries.addBlocks({parts.begin(), empty.begin()}, objects, construct);
  // Such a section stands for the block that it lies in.
  for (const Piece &piece : empty)
    entries.add(piece.base, piece.range,
                piece.flags & (kMapModifiers | MapImplicit), piece.name);
  return entries;
}

/// OpenMP attaches a pointer if it or its target is new. One that still has the
/// host's value could only fault, so it is attached too.
void Transfer::attachOne(Attachments &attached, const Attachment &attachment,
                         char *value, bool isNew) {
  auto [pointer, onHost, target] = attachment;
  if (Copy *copy = findCopy(pointer)) {
    std::memcpy(&copy->bytes[pointer - copy->original.begin],
                static_cast<void *>(&value), sizeof(value));
    return;
  }
  const Attachments::Target *old = attached.getTarget(pointer);
  // Its target may have been mapped anew under another name.
  isNew |= old && old->address == target && old->value != value;
  if (!isPresent(pointer) || (old && !isNew))
    return;
  char *former = onHost;
  if (!isNew)
    omp_target_memcpy(static_cast<void *>(&former), device->translate(pointer),
                      sizeof(former), 0, 0, omp_get_num_devices(),
                      device->getNumber());
  if (former == onHost)
    attached.attach(pointer, {target, value});
}

void Transfer::enter(Location location) {
  if (construct != MapConstruct::Target) {
    settlePieces();
    selectAttachments();
  }
  // No other thread may find a block whose pointers are not yet attached.
  std::optional<Attachments> attached(*device);
  BlockEntries entries = describe(prepareCopiesIn(*attached));
  if (!hasPointers)
    attached.reset();
  size_t firstLookUp = entries.types.size();
  std::vector<bool> isNew;
  for (auto [pointer, value, target] : attachments) {
    isNew.push_back(!isPresent(pointer) || !isPresent(target));
    entries.add(value, Range::at(target, 0), kMapIsReturned | kUncounted,
                nullptr);
  }
  entries.pass(__tgt_target_data_begin_mapper, location, device->getNumber());
  for (size_t i = 0; i < attachments.size(); ++i) {
    auto [pointer, onHost, target] = attachments[i];
    auto *value = static_cast<char *>(entries.bases[firstLookUp + i]);
    // libomptarget takes null for the copy of a target that has none.
    if (value != onHost && reinterpret_cast<intptr_t>(value) != onHost - target)
      attachOne(*attached, attachments[i], value, isNew[i]);
  }
  if (construct != MapConstruct::Target)
    for (Range block : entries.blocks)
      device->remember(block);
}

void Transfer::exit(Location location) {
  if (construct == MapConstruct::Exit)
    settlePieces();
  std::optional<Attachments> attached(*device);
  std::vector<Piece> parts;
  std::vector<std::pair<char **, char *>> saved;
  for (Piece piece : pieces) {
    if (construct != MapConstruct::Exit)
      piece.flags &= ~MapPresent;
    std::vector<Range> pointers;
    if (piece.flags & MapFrom)
      pointers = attached->find(piece.range);
    // One copy is then far faster, though other threads could see its pointers.
    if (pointers.size() > kMaxAvoidedPointers)
      for (Range pointer : std::exchange(pointers, {})) {
        auto **address = reinterpret_cast<char **>(pointer.begin);
        saved.emplace_back(address, *address);
      }
    addAround(parts, piece, pointers);
  }
  BlockEntries entries = describe(std::move(parts));
  std::vector<Range> withPointers;
  for (Range part : entries.blocks)
    for (Range block : {part, device->findBlock(part)})
      if (attached->hasAny(block))
        withPointers.push_back(block);
  if (withPointers.empty())
    attached.reset();
  entries.pass(__tgt_target_data_end_mapper, location, device->getNumber());
  for (auto [address, value] : saved)
    if (*address != value)
      *address = value;
  for (Range block : withPointers)
    if (!isPresent(block.begin))
      attached->forget(block);
  if (construct != MapConstruct::Target)
    for (Range block : entries.blocks)
      device->review(block);
}

void Transfer::update(Location location) {
  settlePieces();
  MapArrays entries;
  {
    Attachments attached(*device);
    for (const Piece &piece : prepareCopiesIn(attached))
      if (piece.flags & kMapMotion)
        entries.add(piece.range.begin, piece.range,
                    piece.flags & (kMapMotion | MapPresent), piece.name);
  }
  entries.pass(__tgt_target_data_update_mapper, location, device->getNumber());
}
