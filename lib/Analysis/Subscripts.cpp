// The integers and addresses in a region as polynomials.

#include "Analysis/Subscripts.h"

#include "Analysis/MemoryAccess.h"
#include "Analysis/PointerUses.h"
#include "mlir/IR/Matchers.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::omp_simt;

using Kind = Symbol::Kind;

// Larger expressions count as one symbol.
static constexpr size_t kMaxTerms = 64, kMaxDegree = 8;
static constexpr unsigned kMaxDepth = 200;

bool mlir::omp_simt::isInFixedVariable(const Pointee &address) {
  auto variable = address.object.isLocal()
                      ? address.object.value.getDefiningOp<LLVM::AllocaOp>()
                      : nullptr;
  return variable && address.offset && getStaticCount(variable);
}

Subscripts::Subscripts(Operation *scope, const Aliases &aliases)
    : scope(scope), aliases(aliases), writes(scope, aliases) {}

bool Subscripts::isInvariant(const Polynomial &polynomial) const {
  return polynomial.allSymbols(
      [&](unsigned symbol) { return symbols[symbol].isInvariant; });
}

Polynomial Subscripts::getSymbol(Symbol symbol, const void *first,
                                 const void *second) {
  auto [entry, isNew] = numbers.try_emplace(
      {symbol.kind, symbol.value.getType().getAsOpaquePointer(), first, second,
       symbol.operands},
      symbols.size());
  Value value = symbol.value;
  if (isNew)
    symbols.push_back(std::move(symbol));
  symbols[entry->second].values.push_back(value);
  return Polynomial::symbol(entry->second);
}

Polynomial Subscripts::getOpaque(Value value) {
  bool isOutside = !scope->isAncestor(value.getParentBlock()->getParentOp());
  return getSymbol({.kind = isOutside ? Kind::Outside : Kind::Opaque,
                    .value = value,
                    .isInvariant = isOutside},
                   value.getAsOpaquePointer());
}

unsigned Subscripts::addCounter(const Polynomial &last) {
  Symbol &counter = symbols.emplace_back(Symbol{.kind = Kind::Counter});
  if (isInvariant(last))
    counter.last = last;
  return symbols.size() - 1;
}

std::optional<Polynomial> Subscripts::getLast(unsigned symbol, Operation *op) {
  const Symbol &counter = symbols[symbol];
  if (counter.body && !dominance.dominates(counter.body, op->getBlock()))
    return std::nullopt;
  return counter.last;
}

/// The operand that the predecessor of `edge` passes for `argument`.
static Value getIncoming(BlockOperand &edge, BlockArgument argument) {
  auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
  return branch ? branch.getSuccessorOperands(
                      edge.getOperandNumber())[argument.getArgNumber()]
                : Value();
}

Value mlir::omp_simt::findMember(Value whole, int64_t offset, Type type,
                                 const DataLayout &layout) {
  while (offset != 0 || whole.getType() != type) {
    auto insert = whole.getDefiningOp<LLVM::InsertValueOp>();
    if (!insert)
      return nullptr;
    int64_t begin =
        getMemberOffset(whole.getType(), insert.getPosition(), layout);
    int64_t size = layout.getTypeSize(insert.getValue().getType());
    if (offset >= begin + size ||
        offset + static_cast<int64_t>(layout.getTypeSize(type)) <= begin) {
      whole = insert.getContainer();
    } else {
      whole = insert.getValue();
      offset -= begin;
    }
  }
  return whole;
}

/// Whether the polynomial of the result is that of the operands, combined.
static bool isExact(Operation *op) {
  auto flags = cast<LLVM::IntegerOverflowFlagsInterface>(op);
  return op->getResult(0).getType().isInteger(64) || flags.hasNoSignedWrap();
}

/// The value that the load `loaded` is sure to give, or null.
Value Subscripts::findStored(Value loaded) {
  auto load = loaded.getDefiningOp<LLVM::LoadOp>();
  if (!load || !scope->isProperAncestor(load) || isAtomicOrVolatile(load))
    return nullptr;
  Pointee address = aliases.getPointee(load.getAddr());
  if (!isInFixedVariable(address))
    return nullptr;
  auto store = dyn_cast_if_present<LLVM::StoreOp>(
      writes
          .find(load, address,
                aliases.footprints.layout.getTypeSize(loaded.getType()))
          .write);
  return store && aliases.getPointee(store.getAddr()) == address &&
                 store.getValue().getType() == loaded.getType()
             ? store.getValue()
             : nullptr;
}

/// `next` - `current`, if additions lead from one to the other.
std::optional<Polynomial> Subscripts::getStep(Value next, Value current,
                                              int depth) {
  constexpr int kMaxSteps = 4;
  if (next == current)
    return 0;
  Operation *op = next.getDefiningOp();
  if (!op || depth == kMaxSteps)
    return std::nullopt;
  if (Value stored = findStored(next))
    return getStep(stored, current, depth + 1);
  if (!isa<LLVM::AddOp, LLVM::SubOp>(op))
    return std::nullopt;
  bool isSum = isa<LLVM::AddOp>(op);
  if (!isExact(op))
    return std::nullopt;
  for (unsigned side = 0; side < (isSum ? 2 : 1); ++side)
    if (auto step = getStep(op->getOperand(side), current, depth + 1))
      return *step +
             Polynomial(isSum ? 1 : -1) * evaluate(op->getOperand(1 - side));
  return std::nullopt;
}

unsigned Subscripts::getCounter(Block *header) {
  auto [entry, isNew] = headerCounters.try_emplace(header, symbols.size());
  if (isNew)
    symbols.push_back({.kind = Kind::Counter});
  return entry->second;
}

const Symbol *Subscripts::getCounterOfBody(Block *block) {
  Block *header = block->getSinglePredecessor();
  auto branch = header ? dyn_cast<LLVM::CondBrOp>(header->back()) : nullptr;
  auto test =
      branch ? branch.getCondition().getDefiningOp<LLVM::ICmpOp>() : nullptr;
  if (!test || branch.getTrueDest() != block || header->args_empty())
    return nullptr;
  // The body runs while this is not negative.
  Polynomial room = evaluate(test.getLhs()) - evaluate(test.getRhs());
  using Predicate = LLVM::ICmpPredicate;
  Predicate predicate = test.getPredicate();
  if (predicate == Predicate::slt || predicate == Predicate::sle)
    room = 0 - room;
  else if (predicate != Predicate::sgt && predicate != Predicate::sge)
    return nullptr;
  if (predicate == Predicate::slt || predicate == Predicate::sgt)
    room += -1;

  unsigned number = getCounter(header);
  for (const auto &[factors, coefficient] : room) {
    if (factors != Polynomial::Factors{number} || coefficient >= 0)
      continue;
    Polynomial start = room - Polynomial(factors, coefficient);
    if (!isInvariant(start))
      return nullptr;
    std::optional<int64_t> known = start.asConstant();
    Symbol &counter = symbols[number];
    counter.last = known && *known >= 0 ? -(*known / coefficient) : start;
    counter.body = block;
    return &counter;
  }
  return nullptr;
}

Polynomial Subscripts::evaluateArgument(BlockArgument argument) {
  Block *block = argument.getOwner();
  if (auto loop = dyn_cast<ForOp>(block->getParentOp());
      loop && argument == loop.getIndex() && argument.getType().isInteger(64))
    return evaluateUnsigned(argument);
  if (block->isEntryBlock() || !scope->isAncestor(block->getParentOp()))
    return getOpaque(argument);
  Value first, next;
  for (BlockOperand &edge : block->getUses()) {
    Value incoming = getIncoming(edge, argument);
    Value &side =
        dominance.dominates(block, edge.getOwner()->getBlock()) ? next : first;
    if (!incoming || (side && side != incoming))
      return getOpaque(argument);
    side = incoming;
  }
  if (!first)
    return getOpaque(argument);
  if (!next)
    return evaluate(first);
  std::optional<Polynomial> step = getStep(next, argument);
  if (!step || !isInvariant(*step))
    return getOpaque(argument);
  return evaluate(first) + *step * Polynomial::symbol(getCounter(block));
}

SmallVector<unsigned, 2> Subscripts::getCounters(ForOp loop) {
  if (auto known = loopCounters.find(loop); known != loopCounters.end())
    return known->second;
  InductionOp nest;
  for (auto op : loop.getBody().front().getOps<InductionOp>())
    if (!nest && op.getIndex() == loop.getIndex() && !op.getInner().empty())
      nest = op;
  Polynomial last = evaluateUnsigned(loop.getTrips()) - 1;
  if (!nest)
    return loopCounters[loop] = {addCounter(last)};

  auto whole = nest.getInner().front().getDefiningOp<TripCountOp>();
  if (whole && evaluate(whole.getStep().front()) == 1 &&
      (loop.getFirst() || loop.getTrips() == whole.getResult(0)))
    last = evaluate(whole.getUpper().front()) -
           evaluate(whole.getLower().front()) - !whole.getInclusive();
  else if (loop.getFirst())
    last += evaluateUnsigned(loop.getFirst());
  SmallVector<unsigned, 2> counters{addCounter(last)};
  for (Value count : nest.getInner())
    counters.push_back(addCounter(evaluateUnsigned(count) - 1));
  symbols[counters.front()].value = nest.getResult(0);
  return loopCounters[loop] = counters;
}

/// A count that is computed in the scope, if it is invariant.
std::optional<Polynomial> Subscripts::evaluateTrips(OpResult count) {
  auto op = dyn_cast<TripCountOp>(count.getOwner());
  if (!op)
    return count.getType().isInteger(64) ? std::optional(evaluate(count))
                                         : std::nullopt;
  Symbol symbol{.kind = Kind::Trips, .value = count, .isInvariant = true};
  for (Value input : op->getOperands())
    symbol.operands.push_back(evaluate(input));
  // Computing it early must not divide by zero.
  if (!llvm::all_of(symbol.operands, [&](auto &p) { return isInvariant(p); }) ||
      !llvm::all_of(op.getStep(), [&](Value step) {
        return evaluate(step).asConstant().value_or(0) != 0;
      }))
    return std::nullopt;
  return getSymbol(std::move(symbol), count.getAsOpaquePointer());
}

Polynomial Subscripts::evaluateUnsigned(Value value) {
  if (APInt known;
      matchPattern(value, m_ConstantInt(&known)) && known.isIntN(63))
    return known.getZExtValue();
  if (auto count = value.getDefiningOp<TripCountOp>()) {
    // The first result is the product of all counts.
    unsigned level = cast<OpResult>(value).getResultNumber();
    auto lower = evaluate(count.getLower()[level]).asConstant(),
         upper = evaluate(count.getUpper()[level]).asConstant(),
         step = evaluate(count.getStep()[level]).asConstant();
    auto isSmall = [](auto number) {
      return number && llvm::isInt<32>(*number);
    };
    if ((level != 0 || count.getNumResults() == 1) && isSmall(lower) &&
        isSmall(upper) && isSmall(step) && *step != 0) {
      int64_t span =
          ((*upper - *lower) * (*step > 0 ? 1 : -1)) - !count.getInclusive();
      return span < 0 ? 0 : (span / std::abs(*step)) + 1;
    }
  }
  auto loop = dyn_cast<ForOp>(value.getParentBlock()->getParentOp());
  if (loop && value == loop.getIndex() && scope->isAncestor(loop))
    if (auto counters = getCounters(loop); counters.size() == 1)
      return Polynomial::symbol(counters.front()) +
             (loop.getFirst() ? evaluateUnsigned(loop.getFirst()) : 0);
  bool isOutside = !scope->isAncestor(value.getParentBlock()->getParentOp());
  if (auto result = dyn_cast<OpResult>(value); result && !isOutside)
    if (std::optional<Polynomial> trips = evaluateTrips(result))
      return *trips;
  return getSymbol({.kind = isOutside ? Kind::Unsigned : Kind::Opaque,
                    .value = value,
                    .isInvariant = isOutside},
                   value.getAsOpaquePointer(), /*second=*/this);
}

Polynomial Subscripts::evaluateInduction(InductionOp op, unsigned index) {
  Polynomial steps;
  auto loop = dyn_cast<ForOp>(op.getIndex().getParentBlock()->getParentOp());
  if (op.getInner().empty()) {
    steps = evaluateUnsigned(op.getIndex());
  } else if (loop && scope->isAncestor(loop) &&
             symbols[getCounters(loop).front()].value == op.getResult(0)) {
    steps = Polynomial::symbol(getCounters(loop)[index]);
  } else {
    return getOpaque(op.getResult(index));
  }
  return evaluate(op.getLower()[index]) + steps * evaluate(op.getStep()[index]);
}

/// What `loaded` is, if it comes from `offset` bytes past `address` at `at`.
Polynomial Subscripts::evaluateLoad(Value loaded, Operation *at, Value address,
                                    int64_t offset) {
  Pointee source = aliases.getPointee(address);
  if (source.offset)
    *source.offset += offset;
  int64_t bytes = aliases.footprints.layout.getTypeSize(loaded.getType());
  AccessedMemory memory{source.object, getTypeTag(at)};
  LastWrites::State state;
  if (isInFixedVariable(source))
    state = writes.find(at, source, bytes);
  else if (writes.maySeeWrite(memory))
    return getOpaque(loaded);

  if (auto copy = dyn_cast_if_present<LLVM::MemcpyOp>(state.write)) {
    Pointee to = aliases.getPointee(copy.getDst());
    std::optional<int64_t> copied = getCopiedBytes(copy);
    if (to.object == source.object && to.offset && copied &&
        *to.offset <= *source.offset &&
        *source.offset + bytes <= *to.offset + *copied && depth < kMaxDepth) {
      llvm::SaveAndRestore deeper(depth, depth + 1);
      return evaluateLoad(loaded, copy, copy.getSrc(),
                          *source.offset - *to.offset);
    }
  }
  if (auto store = dyn_cast_if_present<LLVM::StoreOp>(state.write)) {
    Pointee to = aliases.getPointee(store.getAddr());
    Value member = store.getValue();
    if (to.object == source.object && to.offset)
      member = findMember(member, *source.offset - *to.offset, loaded.getType(),
                          aliases.footprints.layout);
    if (to.object == source.object && to.offset && member)
      return evaluate(member);
  }
  Polynomial where = evaluate(address) + offset;
  return getSymbol(
      {.kind = Kind::Loaded,
       .value = loaded,
       .operands = {where},
       .isInvariant = state.isInitial() && isInvariant(where),
       .source = source,
       .tag = memory.tag,
       .isPerishable = !isInFixedVariable(source) && writes.isWritten(memory)},
      state.write, state.merge);
}

Polynomial Subscripts::evaluateAddress(LLVM::GEPOp gep) {
  const DataLayout &layout = aliases.footprints.layout;
  Polynomial address = evaluate(gep.getBase());
  Type type;
  for (auto index : gep.getIndices()) {
    Polynomial position = isa<IntegerAttr>(index)
                              ? cast<IntegerAttr>(index).getInt()
                              : evaluate(cast<Value>(index));
    if (auto record = dyn_cast_if_present<LLVM::LLVMStructType>(type)) {
      int64_t member = position.getConstantTerm();
      address += getMemberOffsets(record, layout)[member];
      type = record.getBody()[member];
      continue;
    }
    if (auto array = dyn_cast_if_present<LLVM::LLVMArrayType>(type))
      type = array.getElementType();
    else
      type = type ? getElementTypeOrSelf(type) : gep.getElemType();
    address += position * static_cast<int64_t>(getAllocationSize(type, layout));
  }
  return address;
}

/// Flang leaves the clamping of constant bounds to LLVM.
static std::optional<bool> decide(Value condition) {
  auto test = condition.getDefiningOp<LLVM::ICmpOp>();
  APInt lhs, rhs;
  if (!test || !condition.getType().isInteger(1) ||
      !matchPattern(test.getLhs(), m_ConstantInt(&lhs)) ||
      !matchPattern(test.getRhs(), m_ConstantInt(&rhs)) ||
      !lhs.isSignedIntN(64) || !rhs.isSignedIntN(64))
    return std::nullopt;
  if (test.getPredicate() == LLVM::ICmpPredicate::eq)
    return lhs.getSExtValue() == rhs.getSExtValue();
  if (test.getPredicate() == LLVM::ICmpPredicate::sgt)
    return lhs.getSExtValue() > rhs.getSExtValue();
  return std::nullopt;
}

Polynomial Subscripts::compute(Value value) {
  APInt known;
  if (matchPattern(value, m_ConstantInt(&known)) && known.trySExtValue() &&
      isa<IntegerType>(value.getType()))
    return known.getSExtValue();
  if (depth > kMaxDepth || isa<VectorType>(value.getType()))
    return getOpaque(value);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Operation *op = value.getDefiningOp();
  if (!op)
    return evaluateArgument(cast<BlockArgument>(value));
  auto operand = [&](unsigned index) {
    return evaluate(op->getOperand(index));
  };
  auto isNarrow = [](Value value) {
    return value.getType().getIntOrFloatBitWidth() <= 64;
  };
  if (isa<LLVM::SExtOp>(op) && isNarrow(value))
    return operand(0);
  if (auto extension = dyn_cast<LLVM::ZExtOp>(op);
      extension && isNarrow(value)) {
    auto loop =
        dyn_cast<ForOp>(extension.getArg().getParentBlock()->getParentOp());
    if (extension.getNonNeg())
      return operand(0);
    if (auto narrowed = extension.getArg().getDefiningOp<LLVM::TruncOp>();
        narrowed && narrowed.hasNoUnsignedWrap() &&
        narrowed.getArg().getType() == value.getType())
      return evaluate(narrowed.getArg());
    if (loop && extension.getArg() == loop.getIndex())
      return evaluateUnsigned(extension.getArg());
  }
  if (auto narrowed = dyn_cast<LLVM::TruncOp>(op);
      narrowed && isNarrow(narrowed.getArg())) {
    if (auto widened = narrowed.getArg().getDefiningOp<LLVM::SExtOp>();
        widened && widened.getArg().getType() == value.getType())
      return evaluate(widened.getArg());
    unsigned bits = value.getType().getIntOrFloatBitWidth();
    std::optional<int64_t> constant = operand(0).asConstant();
    std::optional<unsigned> symbol = operand(0).asSymbol();
    if (constant)
      return llvm::SignExtend64(*constant, bits);
    if (narrowed.hasNoSignedWrap() ||
        (symbol && symbols[*symbol].kind != Kind::Unsigned &&
         symbols[*symbol].kind != Kind::Trips &&
         symbols[*symbol].kind != Kind::Counter &&
         symbols[*symbol].value.getType() == value.getType()))
      return operand(0);
  }
  if (isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp>(op) && isNarrow(value) &&
      isExact(op))
    return isa<LLVM::AddOp>(op)   ? operand(0) + operand(1)
           : isa<LLVM::SubOp>(op) ? operand(0) - operand(1)
                                  : operand(0) * operand(1);
  if (isa<LLVM::ShlOp>(op) && isNarrow(value) && isExact(op))
    if (std::optional<int64_t> bits = operand(1).asConstant();
        bits && *bits >= 0 && *bits < 62)
      return operand(0) * (int64_t(1) << *bits);
  if (auto select = dyn_cast<LLVM::SelectOp>(op))
    if (std::optional<bool> condition = decide(select.getCondition()))
      return operand(*condition ? 1 : 2);
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return evaluateAddress(gep);
  if (auto extract = dyn_cast<LLVM::ExtractValueOp>(op))
    if (Value member = findMember(
            extract.getContainer(),
            getMemberOffset(extract.getContainer().getType(),
                            extract.getPosition(), aliases.footprints.layout),
            value.getType(), aliases.footprints.layout))
      return evaluate(member);
  if (auto induction = dyn_cast<InductionOp>(op))
    return evaluateInduction(induction,
                             cast<OpResult>(value).getResultNumber());
  if (!scope->isProperAncestor(op) && op->getNumOperands() != 0)
    return getOpaque(value);
  if (auto load = dyn_cast<LLVM::LoadOp>(op); load && !isAtomicOrVolatile(op))
    return evaluateLoad(value, load, load.getAddr(), 0);
  if (!isa<LLVM::LLVMDialect>(op->getDialect()) || !isMemoryEffectFree(op) ||
      op->getNumResults() != 1 || isa<LLVM::CallOp, LLVM::InlineAsmOp>(op))
    return getOpaque(value);
  Symbol symbol{.kind = Kind::Computed, .value = value, .isInvariant = true};
  for (Value input : op->getOperands()) {
    symbol.operands.push_back(evaluate(input));
    symbol.isInvariant &= isInvariant(symbol.operands.back());
  }
  return getSymbol(std::move(symbol), op->getName().getAsOpaquePointer(),
                   op->getAttrDictionary().getAsOpaquePointer());
}

Polynomial Subscripts::evaluate(Value value) {
  if (auto known = values.find(value); known != values.end())
    return known->second;
  // The entry ends a cycle through a variable that is updated from itself.
  Polynomial opaque = values[value] = getOpaque(value);
  Polynomial result = compute(value);
  if (result.size() > kMaxTerms || llvm::any_of(result, [](auto &term) {
        return term.first.size() > kMaxDegree;
      }))
    return opaque;
  return values[value] = result;
}
