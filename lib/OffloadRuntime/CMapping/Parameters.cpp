// A launch's entries: the blocks, and then a look-up for each parameter.

#include "Transfer.h"

#include <algorithm>

using namespace omp_simt;
using namespace omp_simt::omptarget;

/// The compiler's own entry serves for a variable that no item names.
void Transfer::addDefaultMaps(const KernelArguments &arguments) {
  for (int64_t index = 0, slot = 0; index < arguments.count; ++index) {
    int64_t type = arguments.types[index];
    if (!(type & kMapIsParameter))
      continue;
    if (!(type & (kMapIsLiteral | kMapIsPrivate | kMapIsPointerAndObject)) &&
        arguments.sizes[index] &&
        !std::ranges::count(copies, slot, &Copy::slot) &&
        std::ranges::none_of(parameters,
                             [&](auto &each) { return each.first == slot; }))
      addItem({Range::at(arguments.pointers[index], arguments.sizes[index]),
               type & (kMapMotion | MapAlways | MapImplicit), /*name=*/nullptr,
               /*isOnlyPath=*/false,
               static_cast<char *>(arguments.bases[index])},
              slot, nullptr);
    ++slot;
  }
}

MapArrays Transfer::describeLaunch(const KernelArguments &arguments) {
  addDefaultMaps(arguments);
  settlePieces();
  selectAttachments();
  std::optional<Attachments> attached(*device);
  BlockEntries own = describe(prepareCopiesIn(*attached));
  attached.reset();
  MapArrays entries = hasPointers ? MapArrays() : own;
  for (int64_t index = 0, slot = 0; index < arguments.count; ++index) {
    if (!(arguments.types[index] & kMapIsParameter))
      continue;
    auto copy = std::ranges::find(copies, slot, &Copy::slot);
    const Piece *part = nullptr;
    for (const auto &[owner, piece] : parameters)
      if (owner == slot && (!part || piece.range.size() > part->range.size()))
        part = &piece;
    ++slot;
    auto *address = static_cast<char *>(arguments.pointers[index]);
    if (!part && !arguments.sizes[index] &&
        !(arguments.types[index] & kMapIsLiteral))
      address = findAnchor(address, own);
    if (copy != copies.end())
      entries.add(copy->bytes.data(),
                  Range::at(copy->bytes.data(), std::ssize(copy->bytes)),
                  kMapIsParameter | kMapIsPrivate | MapTo, nullptr);
    else if (part)
      entries.add(arguments.bases[index], part->range,
                  kMapIsParameter | MapImplicit, part->name);
    else
      entries.add(arguments.bases[index],
                  Range::at(address, arguments.sizes[index]),
                  arguments.types[index],
                  arguments.names ? static_cast<char *>(arguments.names[index])
                                  : nullptr);
  }
  return entries;
}

void Transfer::around(Location location, absl::FunctionRef<void()> launch) {
  if (!hasPointers)
    return launch();
  enter(location);
  launch();
  exit(location);
}
