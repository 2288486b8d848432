// A points-to analysis with one object for each pointer.

#include "Analysis/Aliases.h"

#include "Analysis/MemoryAccess.h"
#include "Analysis/PointerUses.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

// These keep the work linear. Past them, pointers are unknown.
static constexpr unsigned kMaxSweeps = 32;
static constexpr size_t kMaxSlots = 96, kMaxWrites = 512;
/// Longer arrays in a value count as bytes, whose pointers are unknown.
static constexpr unsigned kMaxArrayElements = 16;
static constexpr int64_t kPointerBytes = 8;

static void collectPointers(Type type, int64_t offset, const DataLayout &layout,
                            std::vector<int64_t> &offsets) {
  if (isa<LLVM::LLVMPointerType>(type))
    return offsets.push_back(offset);
  if (!holdsPointer(type))
    return;
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    for (auto [member, start] :
         llvm::zip(record.getBody(), getMemberOffsets(record, layout)))
      collectPointers(member, offset + start, layout, offsets);
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  if (!array || array.getNumElements() > kMaxArrayElements)
    return;
  Type element = array.getElementType();
  for (unsigned index = 0; index < array.getNumElements(); ++index)
    collectPointers(element,
                    offset + (index * getAllocationSize(element, layout)),
                    layout, offsets);
}

Aliases::Aliases(Function function, const Footprints &footprints)
    : footprints(footprints), function(function) {
  for (Value parameter : function.getArguments())
    if (isa<LLVM::LLVMPointerType>(parameter.getType()))
      set(parameter, {Pointee{MemoryObject::of(parameter, 0), 0}});
    else
      setUnknown(parameter);
  changed = true;
  for (unsigned sweep = 0; changed && sweep < kMaxSweeps; ++sweep) {
    changed = false;
    function.getBody().walk<WalkOrder::PreOrder>(
        [&](Operation *op) { visit(op); });
  }
  knowsNothing = changed;
}

Pointee Aliases::getPointee(Value address) const {
  auto found = values.find(address);
  if (knowsNothing || found == values.end() ||
      !isa<LLVM::LLVMPointerType>(address.getType()))
    return {};
  return found->second.front().value_or(Pointee());
}

MemoryObject Aliases::getObject(LLVM::GlobalOp global) const {
  MemoryObject object = MemoryObject::of(global, 0);
  // A launcher has no pointer to a team's memory.
  if (isKernel(function) && global.getAddrSpace() != 0 &&
      global.getAddrSpace() == TargetInfo::of(global).sharedAddressSpace)
    object.kind = MemoryObject::Kind::Exclusive;
  return object;
}

AccessedMemory Aliases::getMemory(const Effect &effect) const {
  if (effect.global)
    return {getObject(effect.global), nullptr};
  return {effect.address ? getPointee(effect.address).object : MemoryObject(),
          effect.tag};
}

bool Aliases::isExposed(const MemoryObject &object) const {
  return object.kind < MemoryObject::Kind::Exclusive || object.depth != 0 ||
         object.global || exposed.contains(object.value);
}

bool Aliases::mayOverlap(const MemoryObject &lhs,
                         const MemoryObject &rhs) const {
  if (lhs.isConstant() || rhs.isConstant())
    return false;
  return lhs.isKnown() && rhs.isKnown() ? lhs.mayOverlap(rhs)
                                        : isExposed(lhs) && isExposed(rhs);
}

bool Aliases::mayOverlap(const AccessedMemory &lhs,
                         const AccessedMemory &rhs) const {
  return mayOverlap(lhs.object, rhs.object) &&
         (!haveDisjointTypes(lhs.tag, rhs.tag) || isEffectiveType(lhs.tag));
}

bool Aliases::maySee(const AccessedMemory &read,
                     const AccessedMemory &write) const {
  return mayOverlap(read.object, write.object) &&
         !haveDisjointTypes(read.tag, write.tag);
}

ArrayRef<int64_t> Aliases::getPointerOffsets(Type type) {
  auto [entry, isNew] = pointerOffsets.try_emplace(type);
  if (isNew)
    collectPointers(type, 0, footprints.layout, entry->second);
  return entry->second;
}

Aliases::States Aliases::get(Value value) {
  States states = values.lookup(value);
  states.resize(getPointerOffsets(value.getType()).size());
  return states;
}

void Aliases::set(Value value, ArrayRef<State> states) {
  if (states.empty())
    return;
  States &known = values[value];
  known.resize(states.size());
  for (auto [state, other] : llvm::zip(known, states))
    join(state, other);
}

void Aliases::setUnknown(Value value) {
  set(value, States(getPointerOffsets(value.getType()).size(), Pointee()));
}

void Aliases::expose(const State &state) {
  if (state && !isExposed(state->object)) {
    exposed.insert(state->object.value);
    changed = true;
  }
}

void Aliases::join(State &state, const State &other) {
  if (!other || state == other)
    return;
  Pointee joined = *other;
  if (state && state->object == other->object) {
    joined.offset.reset();
  } else if (state) {
    expose(state);
    expose(other);
    joined = {};
  }
  changed |= state != joined;
  state = joined;
}

bool Aliases::seesWrite(const AccessedMemory &memory) const {
  return llvm::any_of(writes, [&](const AccessedMemory &write) {
    return maySee(memory, write);
  });
}

Aliases::State Aliases::read(const Pointee &address, int64_t offset,
                             LLVM::TBAATagAttr tag) {
  const MemoryObject &object = address.object;
  bool isClobbered =
      (!object.isLocal() || isExposed(object)) && seesWrite({object, tag});
  State state;
  if (isClobbered)
    state = Pointee();
  else if (!object.isLocal())
    state = Pointee{object.getPointee(), std::nullopt};
  if (!object.isLocal())
    return state;
  // Only what is kept counts as a change.
  bool hadChanged = changed;
  size_t exposures = exposed.size();
  for (const Slot &slot : contents[object.value])
    if (!address.offset ||
        (slot.end > *address.offset + offset &&
         slot.begin < *address.offset + offset + kPointerBytes))
      join(state, slot.state);
  changed = hadChanged || exposed.size() != exposures;
  return state;
}

void Aliases::write(const Pointee &address, int64_t offset,
                    std::optional<int64_t> bytes, const State &state,
                    LLVM::TBAATagAttr tag) {
  if (isExposed(address.object) || !address.object.isLocal())
    expose(state);
  if (!address.object.isLocal()) {
    AccessedMemory memory{address.object, tag};
    if (llvm::is_contained(writes, memory))
      return;
    if (writes.size() >= kMaxWrites) {
      expose(address);
      memory = {};
    }
    if (!llvm::is_contained(writes, memory)) {
      writes.push_back(memory);
      changed = true;
    }
    return;
  }
  SmallVector<Slot, 0> &slots = contents[address.object.value];
  auto find = [&](int64_t begin, int64_t end) {
    return llvm::find_if(slots, [&](const Slot &slot) {
      return slot.begin == begin && slot.end == end;
    });
  };
  Slot added{INT64_MIN, INT64_MAX, std::nullopt};
  if (address.offset && bytes) {
    int64_t begin = *address.offset + offset;
    if (slots.size() < kMaxSlots || find(begin, begin + *bytes) != slots.end())
      added = {begin, begin + *bytes, std::nullopt};
  }
  Slot *slot = find(added.begin, added.end);
  join((slot == slots.end() ? slots.emplace_back(added) : *slot).state, state);
}

/// Handles the ops that pass pointers on without touching memory.
bool Aliases::visitComputation(Operation *op) {
  const DataLayout &layout = footprints.layout;
  if (isa<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp, LLVM::ICmpOp>(op))
    return true;
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, successor] : llvm::enumerate(op->getSuccessors()))
      for (BlockArgument argument : successor->getArguments())
        if (Value passed =
                branch.getSuccessorOperands(index)[argument.getArgNumber()])
          set(argument, get(passed));
        else
          setUnknown(argument);
    return true;
  }
  if (auto scratch = dyn_cast<WorkspaceOp>(op)) {
    workspace = workspace ? workspace : scratch.getAddress();
    Pointee whole{MemoryObject::ofAllocation(workspace), std::nullopt};
    write(whole, 0, std::nullopt, Pointee(), nullptr);
    set(scratch.getAddress(), {whole});
    return true;
  }
  if (op->getNumResults() != 1)
    return false;
  Value result = op->getResult(0);
  auto findMember = [&](Type type, ArrayRef<int64_t> position) {
    ArrayRef<int64_t> offsets = getPointerOffsets(type);
    int64_t offset = getMemberOffset(type, position, layout);
    return llvm::lower_bound(offsets, offset) - offsets.begin();
  };
  auto isInLongArray = [&](Type type, ArrayRef<int64_t> position, Type member) {
    ArrayRef<int64_t> inner = getPointerOffsets(member);
    return !inner.empty() &&
           !llvm::is_contained(getPointerOffsets(type),
                               getMemberOffset(type, position, layout) +
                                   inner[0]);
  };
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op)) {
    Type type = extract.getContainer().getType();
    if (isInLongArray(type, extract.getPosition(), result.getType()))
      return false;
    if (size_t count = getPointerOffsets(result.getType()).size()) {
      States all = get(extract.getContainer());
      set(result,
          ArrayRef(all).slice(findMember(type, extract.getPosition()), count));
    }
    return true;
  }
  if (auto insert = dyn_cast<LLVM::InsertValueOp>(op)) {
    if (isInLongArray(result.getType(), insert.getPosition(),
                      insert.getValue().getType()))
      return false;
    States all = get(insert.getContainer());
    if (States member = get(insert.getValue()); !member.empty())
      llvm::copy(member, all.begin() + findMember(result.getType(),
                                                  insert.getPosition()));
    set(result, all);
    return true;
  }
  if (auto select = dyn_cast<LLVM::SelectOp>(op)) {
    set(result, get(select.getTrueValue()));
    set(result, get(select.getFalseValue()));
    return true;
  }
  if (!isa<LLVM::LLVMPointerType>(result.getType()))
    return false;
  if (isAllocation(op)) {
    set(result, {Pointee{MemoryObject::ofAllocation(result), 0}});
  } else if (auto address = dyn_cast<LLVM::AddressOfOp>(op)) {
    LLVM::GlobalOp global = footprints.calls.getGlobal(address);
    if (!global)
      return false;
    set(result, {Pointee{getObject(global), 0}});
  } else if (auto gep = dyn_cast<LLVM::GEPOp>(op)) {
    State state = get(gep.getBase()).front();
    if (state && state->offset) {
      std::optional<int64_t> step = getConstantOffset(gep, layout);
      state->offset = step ? std::optional(*state->offset + *step) : step;
    }
    set(result, {state});
  } else if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp, LLVM::FreezeOp>(op) &&
             isa<LLVM::LLVMPointerType>(op->getOperand(0).getType())) {
    set(result, get(op->getOperand(0)));
  } else {
    return false;
  }
  return true;
}

void Aliases::visitCopy(Operation *op) {
  State to = get(op->getOperand(0)).front(), from = get(op->getOperand(1))[0];
  if (!to || !from)
    return;
  LLVM::TBAATagAttr tag = getTypeTag(op);
  std::optional<int64_t> bytes = getCopiedBytes(op);
  if (!from->object.isLocal() || !from->offset || !bytes ||
      isExposed(from->object))
    return write(*to, 0, bytes, read({from->object, std::nullopt}, 0, tag),
                 tag);
  write(*to, 0, bytes, std::nullopt, tag);
  for (const Slot &slot : contents.lookup(from->object.value)) {
    int64_t begin = std::max(slot.begin, *from->offset),
            end = std::min(slot.end, *from->offset + *bytes);
    if (begin < end)
      write(*to, begin - *from->offset, end - begin, slot.state, tag);
  }
}

bool Aliases::visitAccess(Operation *op) {
  if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(op)) {
    visitCopy(op);
    return true;
  }
  if (!isa<LLVM::LoadOp, LLVM::StoreOp>(op))
    return false;
  auto store = dyn_cast<LLVM::StoreOp>(op);
  Value value = store ? store.getValue() : op->getResult(0);
  State address = get(op->getOperands().back()).front();
  if (!address)
    return true;
  LLVM::TBAATagAttr tag = getTypeTag(op);
  ArrayRef<int64_t> offsets = getPointerOffsets(value.getType());
  States states = get(value);
  // The bytes between the pointers may be those of a pointer too.
  auto visitBytes = [&](int64_t begin, int64_t end) {
    if (begin < end && store)
      return write(*address, begin, end - begin, Pointee(), tag);
    if (begin >= end || !address->object.isLocal())
      return;
    for (const Slot &slot : contents[address->object.value])
      if (!address->offset || (slot.end > *address->offset + begin &&
                               slot.begin < *address->offset + end))
        expose(slot.state);
  };
  int64_t done = 0;
  for (auto [offset, state] : llvm::zip(offsets, states)) {
    visitBytes(done, offset);
    if (store)
      write(*address, offset, kPointerBytes, state, tag);
    else
      state = read(*address, offset, tag);
    done = offset + kPointerBytes;
  }
  visitBytes(done, footprints.layout.getTypeSize(value.getType()));
  if (!store)
    set(value, states);
  return true;
}

void Aliases::visitOpaque(Operation *op) {
  for (Value result : op->getResults())
    setUnknown(result);
  for (Region &region : op->getRegions())
    for (Value argument : region.getArguments())
      setUnknown(argument);
  if (isHint(op))
    return;
  if (!isa<LLVM::MemsetOp>(op))
    for (Value operand : op->getOperands())
      for (const State &state : get(operand))
        expose(state);
  for (const Effect &effect : footprints.getEffects(op)) {
    State address = effect.address ? get(effect.address).front()
                                   : Pointee{getMemory(effect).object, 0};
    if (effect.writes && address)
      write(*address, effect.offset, effect.bytes, Pointee(), effect.tag);
  }
}

void Aliases::visit(Operation *op) {
  if (!visitComputation(op) && !visitAccess(op))
    visitOpaque(op);
}
