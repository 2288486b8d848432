// Searches backwards from a read, and remembers the answer for each block.

#include "Analysis/LastWrites.h"

using namespace mlir;
using namespace mlir::omp_simt;

using State = LastWrites::State;

LastWrites::LastWrites(Operation *scope, const Aliases &aliases)
    : scope(scope), aliases(aliases) {
  scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (const Effect &effect : aliases.footprints.getEffects(op)) {
      if (!effect.writes)
        continue;
      AccessedMemory memory = aliases.getMemory(effect);
      if (memory.object.isLocal()) {
        std::optional<int64_t> offset =
            aliases.getPointee(effect.address).offset;
        localWrites[memory.object.value].push_back(
            offset && effect.bytes
                ? Write{op, *offset + effect.offset, effect.bytes}
                : Write{op, {}, {}});
        continue;
      }
      if (!memory.object.isKnown())
        unknownWrites.push_back(op);
      if (!llvm::is_contained(otherWrites, memory))
        otherWrites.push_back(memory);
    }
  });
}

bool LastWrites::isWrittenAsLocal(const MemoryObject &object) const {
  if (object.isKnown())
    return object.isLocal() && localWrites.contains(object.value);
  return llvm::any_of(localWrites, [&](auto &entry) {
    return aliases.isExposed(MemoryObject::ofAllocation(entry.first));
  });
}

bool LastWrites::isWritten(const AccessedMemory &memory) const {
  return isWrittenAsLocal(memory.object) ||
         llvm::any_of(otherWrites, [&](const AccessedMemory &write) {
           return aliases.mayOverlap(write, memory);
         });
}

bool LastWrites::maySeeWrite(const AccessedMemory &read) const {
  return isWrittenAsLocal(read.object) ||
         llvm::any_of(otherWrites, [&](const AccessedMemory &write) {
           return aliases.maySee(read, write);
         });
}

LastWrites::Variable &LastWrites::getVariable(const Pointee &address,
                                              int64_t bytes) {
  int64_t begin = *address.offset, end = begin + bytes;
  auto [entry, isNew] =
      variables.try_emplace({address.object.getRoot(), begin, bytes});
  Variable &variable = entry->second;
  if (!isNew)
    return variable;
  auto add = [&](Operation *op) {
    for (; op != scope; op = op->getParentOp())
      variable.writes[op->getBlock()].push_back(op);
  };
  for (const Write &write : localWrites[address.object.value]) {
    if (write.offset &&
        (*write.offset >= end || *write.offset + *write.bytes <= begin))
      continue;
    add(write.op);
    if (write.offset && *write.offset <= begin &&
        *write.offset + *write.bytes >= end && !isa<LLVM::CallOp>(write.op))
      variable.complete.insert(write.op);
  }
  if (aliases.isExposed(address.object))
    llvm::for_each(unknownWrites, add);
  for (auto &[block, ops] : variable.writes)
    llvm::sort(ops, [](Operation *lhs, Operation *rhs) {
      return lhs->isBeforeInBlock(rhs);
    });
  return variable;
}

State LastWrites::findAtEntry(Variable &variable, Block *block) {
  if (auto known = variable.atEntry.find(block);
      known != variable.atEntry.end())
    return known->second;
  std::optional<State> only;
  bool isMerge = false;
  auto meet = [&](State state) {
    isMerge |= only && *only != state;
    only = state;
  };
  llvm::SetVector<Block *> blocks;
  blocks.insert(block);
  for (size_t index = 0; index < blocks.size() && !isMerge; ++index) {
    Block *current = blocks[index];
    if (auto known = variable.atEntry.find(current);
        known != variable.atEntry.end()) {
      // A merge elsewhere may come from several runs of that block.
      isMerge |= known->second.merge != nullptr;
      meet(known->second);
      continue;
    }
    if (Operation *parent = current->getParentOp(); current->isEntryBlock()) {
      if (parent == scope)
        meet({});
      else if (variable.writes.contains(parent->getBlock()) &&
               llvm::is_contained(variable.writes[parent->getBlock()], parent))
        isMerge = true;
      else
        meet(findBefore(variable, parent));
    }
    for (Block *predecessor : current->getPredecessors())
      if (auto found = variable.writes.find(predecessor);
          found != variable.writes.end())
        meet({found->second.back(), nullptr});
      else
        blocks.insert(predecessor);
  }
  return variable.atEntry[block] =
             isMerge || !only ? State{nullptr, block} : *only;
}

State LastWrites::findBefore(Variable &variable, Operation *op) {
  if (variable.writes.empty())
    return {};
  if (auto found = variable.writes.find(op->getBlock());
      found != variable.writes.end()) {
    auto *next = llvm::partition_point(found->second, [&](Operation *write) {
      return write->isBeforeInBlock(op);
    });
    if (next != found->second.begin())
      return {*std::prev(next), nullptr};
  }
  return findAtEntry(variable, op->getBlock());
}

State LastWrites::find(Operation *op, const Pointee &address, int64_t bytes) {
  return findBefore(getVariable(address, bytes), op);
}

bool LastWrites::isSetBefore(Operation *op, const Pointee &address,
                             int64_t bytes, Region &region) {
  Variable &variable = getVariable(address, bytes);
  // A point before an op, or with no op at the end of a block.
  llvm::SetVector<std::pair<Block *, Operation *>> points;
  points.insert({op->getBlock(), op});
  for (size_t index = 0; index < points.size(); ++index) {
    auto [block, next] = points[index];
    if (auto found = variable.writes.find(block);
        found != variable.writes.end() &&
        llvm::any_of(found->second, [&](Operation *write) {
          return variable.complete.contains(write) &&
                 (!next || write->isBeforeInBlock(next));
        }))
      continue;
    if (block == &region.front())
      return false;
    if (Operation *parent = block->getParentOp(); block->isEntryBlock())
      points.insert({parent->getBlock(), parent});
    for (Block *predecessor : block->getPredecessors())
      points.insert({predecessor, nullptr});
  }
  return true;
}
