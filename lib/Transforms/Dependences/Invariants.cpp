// Computes before a region what its loops would compute in each iteration.

#include "Invariants.h"

#include "Analysis/PointerUses.h"
#include "omp-simt/Dialect/SimtFacts.h"

using namespace mlir;
using namespace mlir::omp_simt;

using Kind = Symbol::Kind;

Invariants::Invariants(Subscripts &subscripts) : subscripts(subscripts) {
  bool mayHaveEnded = false;
  subscripts.scope->walk([&](Operation *op) {
    if (mayHaveEnded)
      late.insert(op);
    mayHaveEnded |= isa<AssertOp>(op) ||
                    subscripts.aliases.footprints.calls.getDefinedCallee(op);
  });
}

bool Invariants::isReadable(const Symbol &load) const {
  const DataLayout &layout = subscripts.aliases.footprints.layout;
  auto [object, offset] = load.source;
  if (!offset || *offset < 0 || !object.isKnown() || object.depth != 0)
    return false;
  uint64_t size = 0;
  if (object.global)
    size = layout.getTypeSize(object.global.getType());
  else if (auto variable = object.value.getDefiningOp<LLVM::AllocaOp>())
    size = getStaticSize(variable, layout).value_or(0);
  else if (auto facts = MemoryFacts::of(object.getFacts());
           facts && facts->array)
    size = facts->array->getEnd();
  return *offset + layout.getTypeSize(load.value.getType()) <= size;
}

static bool isSharedByThreads(Operation *op) {
  auto loop = dyn_cast<ForOp>(op);
  return loop && loop.isSharedBy(Workers::Teams | Workers::Threads);
}

std::optional<Invariants::Guards> Invariants::findGuards(Operation *op,
                                                         bool isPerishable) {
  if (late.contains(op))
    return std::nullopt;
  Guards found;
  for (Block *block = op->getBlock();
       block != &subscripts.scope->getRegion(0).front();) {
    if (block->isEntryBlock()) {
      Operation *parent = block->getParentOp();
      if (auto around = dyn_cast<ForOp>(parent))
        found.push_back(subscripts.evaluateUnsigned(around.getTrips()) -
                        (isPerishable && isSharedByThreads(around) ? 2 : 1));
      else if (!isa<ParallelOp, SimdOp>(parent))
        return std::nullopt;
      block = parent->getBlock();
      continue;
    }
    DominanceInfoNode *node = dominance.getNode(block);
    if (!node)
      return std::nullopt;
    Block *above = node->getIDom()->getBlock();
    if (!postDominance.postDominates(block, above)) {
      const Symbol *counter = subscripts.getCounterOfBody(block);
      if (!counter)
        return std::nullopt;
      found.push_back(*counter->last);
    }
    block = above;
  }
  llvm::erase_if(found, [](auto &guard) { return guard.asConstant() >= 0; });
  return found;
}

std::optional<Invariants::Guards> Invariants::findGuards(const Symbol &symbol) {
  Operation *op = symbol.value.getDefiningOp();
  if (symbol.isPerishable && !allowsPerishable)
    return std::nullopt;
  if (symbol.kind == Kind::Loaded)
    return isReadable(symbol) && !symbol.isPerishable
               ? Guards()
               : findGuards(op, symbol.isPerishable);
  if (symbol.kind == Kind::Computed &&
      isa<LLVM::SDivOp, LLVM::UDivOp, LLVM::SRemOp, LLVM::URemOp>(op) &&
      !(symbol.operands[1].asConstant() > 0))
    return findGuards(op, symbol.isPerishable);
  return Guards();
}

bool Invariants::canEmit(unsigned number) {
  if (auto [known, isNew] = guards.try_emplace(number); !isNew)
    return known->second.has_value();
  const Symbol &symbol = subscripts[number];
  auto canEmitAll = [&](ArrayRef<Polynomial> polynomials) {
    return llvm::all_of(polynomials, [&](auto &p) { return canEmit(p); });
  };
  if (!symbol.isInvariant || !canEmitAll(symbol.operands))
    return false;
  std::optional<Guards> found = findGuards(symbol);
  if (!found || !canEmitAll(*found))
    return false;
  guards[number] = found;
  return true;
}

bool Invariants::canEmit(const Polynomial &polynomial) {
  return polynomial.allSymbols(
      [&](unsigned symbol) { return canEmit(symbol); });
}

Value Invariants::emitAs(Emitter &emit, const Polynomial &polynomial,
                         Type type) {
  if (std::optional<unsigned> symbol = polynomial.asSymbol())
    if (Value value = emitSymbol(emit, *symbol); value.getType() == type)
      return value;
  if (isa<IntegerType>(type))
    return emit.sextOrTrunc(this->emit(emit, polynomial), type);
  // An address keeps its base, for the analyses that follow.
  for (const auto &[factors, coefficient] : polynomial)
    if (Value base =
            factors.size() == 1 ? emitSymbol(emit, factors[0]) : nullptr;
        base && isa<LLVM::LLVMPointerType>(base.getType()))
      return emit.byteAddress(
          base.getType() == type ? base
                                 : emit.make<LLVM::AddrSpaceCastOp>(type, base),
          this->emit(emit, polynomial - Polynomial(factors, 1)));
  llvm_unreachable("an address has a pointer among its terms");
}

Value Invariants::emitSymbol(Emitter &emit, unsigned number) {
  if (Value known = symbols.lookup(number))
    return known;
  const Symbol &symbol = subscripts[number];
  if (symbol.kind == Kind::Outside)
    return symbol.value;
  if (symbol.kind == Kind::Unsigned)
    return symbols[number] = emit.widen(symbol.value);

  Operation *op = symbol.value.getDefiningOp();
  Values operands;
  for (auto [operand, type] : llvm::zip(symbol.operands, op->getOperandTypes()))
    operands.push_back(emitAs(emit, operand, type));
  auto compute = [&]() -> Values {
    Operation *copy = emit.clone(*op);
    copy->setOperands(operands);
    // The load may have been of a copy.
    if (auto load = dyn_cast<LLVM::LoadOp>(copy)) {
      load.setTbaaAttr(symbol.tag ? emit.getArrayAttr(symbol.tag) : nullptr);
      if (symbol.isPerishable)
        perishable.push_back(load);
    }
    Value result =
        copy->getResult(cast<OpResult>(symbol.value).getResultNumber());
    return {symbol.kind == Kind::Trips ? emit.widen(result) : result};
  };
  Value runs;
  for (const Polynomial &guard : Guards(*guards[number])) {
    Value holds = emit.compare(LLVM::ICmpPredicate::sge,
                               this->emit(emit, guard), emit.i64(0));
    runs = runs ? emit.bitAnd(runs, holds) : holds;
  }
  auto skip = [&] {
    return Values{emit.make<LLVM::ZeroOp>(symbol.value.getType())};
  };
  Value result =
      runs ? emit.ifElse(emit.make<LLVM::FreezeOp>(runs), compute, skip).front()
           : compute().front();
  return symbols[number] = result;
}

Value Invariants::emit(Emitter &emit, const Polynomial &polynomial) {
  if (auto known = sums.find(polynomial); known != sums.end())
    return known->second;
  Value sum = emit.i64(0);
  for (const auto &[factors, coefficient] : polynomial) {
    Value product = emit.i64(coefficient);
    for (unsigned factor : factors) {
      Value value = emitSymbol(emit, factor);
      if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(value.getType())) {
        if (pointer.getAddressSpace() != 0)
          value =
              emit.make<LLVM::AddrSpaceCastOp>(emit.getPointerType(), value);
        value = emit.make<LLVM::PtrToIntOp>(emit.getI64Type(), value);
      }
      product = emit.mul(emit.sextOrTrunc(value, emit.getI64Type()), product);
    }
    sum = emit.add(sum, product);
  }
  return sums[polynomial] = sum;
}
