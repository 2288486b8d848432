// Computes before a region what its loops would compute in each iteration.

#include "Invariants.h"

#include "Analysis/PointerUses.h"
#include "omp-simt/Dialect/SimtFacts.h"

using namespace mlir;
using namespace mlir::omp_simt;

using Kind = Symbol::Kind;

/// Each is tested before the region.
static constexpr size_t kMaxAlternatives = 16;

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

static bool isDivision(Operation *op) {
  return isa<LLVM::SDivOp, LLVM::UDivOp, LLVM::SRemOp, LLVM::URemOp>(op);
}

/// The guards of a symbol must cover all its ops, not only those seen so far.
void Invariants::evaluateAll() {
  if (std::exchange(hasEvaluatedAll, true))
    return;
  subscripts.scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!(isa<LLVM::LoadOp>(op) || isDivision(op)) ||
        !isa<IntegerType, LLVM::LLVMPointerType>(op->getResult(0).getType()))
      return;
    if (auto number = subscripts.evaluate(op->getResult(0)).asSymbol())
      skipsSingle |= allowsPerishable && subscripts[*number].isPerishable &&
                     subscripts[*number].isInvariant;
  });
}

Invariants::Guards Invariants::findGuards(Operation *op) {
  Guards found{.areEnough = !late.contains(op)};
  for (Block *block = op->getBlock();
       block != &subscripts.scope->getRegion(0).front();) {
    DominanceInfoNode *node =
        block->isEntryBlock() ? nullptr : dominance.getNode(block);
    if (!node) {
      Operation *parent = block->getParentOp();
      auto around = dyn_cast<ForOp>(parent);
      found.areEnough &=
          block->isEntryBlock() && isa<ForOp, ParallelOp, SimdOp>(parent);
      if (parent == subscripts.scope)
        break;
      if (around)
        found.all.insert(subscripts.evaluateUnsigned(around.getTrips()) - 1 -
                         (skipsSingle && around.isSharedBy(Workers::Teams |
                                                           Workers::Threads)));
      block = parent->getBlock();
      continue;
    }
    Block *above = node->getIDom()->getBlock();
    if (!postDominance.postDominates(block, above)) {
      if (const Symbol *counter = subscripts.getCounterOfBody(block))
        found.all.insert(*counter->last);
      else
        found.areEnough = false;
    }
    block = above;
  }
  std::erase_if(found.all, [](auto &guard) { return guard.asConstant() >= 0; });
  return found;
}

std::optional<Invariants::Plan> Invariants::makePlan(const Symbol &symbol) {
  auto canTryAll = [&](const auto &polynomials) {
    return llvm::all_of(polynomials, [&](auto &p) { return canTry(p); });
  };
  auto hasDoubtful = [&](const auto &polynomials) {
    return !llvm::all_of(polynomials, [&](auto &p) { return canEmit(p); });
  };
  if (!symbol.isInvariant || (symbol.isPerishable && !allowsPerishable) ||
      !canTryAll(symbol.operands))
    return std::nullopt;
  Plan plan{.isDoubtful = hasDoubtful(symbol.operands)};
  bool isSafe = symbol.kind == Kind::Loaded
                    ? isReadable(symbol) && !symbol.isPerishable
                    : symbol.kind != Kind::Computed ||
                          !isDivision(symbol.value.getDefiningOp()) ||
                          symbol.operands[1].asConstant() > 0;
  if (isSafe)
    return plan;
  evaluateAll();
  SmallVector<Guards> all;
  for (Value value : llvm::to_vector(symbol.values))
    all.push_back(findGuards(value.getDefiningOp()));
  // The weakest come first.
  llvm::sort(all, [](const Guards &lhs, const Guards &rhs) {
    return std::forward_as_tuple(lhs.all.size(), !lhs.areEnough, lhs.all) <
           std::forward_as_tuple(rhs.all.size(), !rhs.areEnough, rhs.all);
  });
  for (const Guards &own : all) {
    if (llvm::any_of(plan.alternatives, [&](const Guards &weaker) {
          return std::ranges::includes(own.all, weaker.all, std::less<>());
        }))
      continue;
    if (own.areEnough && plan.alternatives.size() < kMaxAlternatives &&
        canTryAll(own.all)) {
      plan.alternatives.push_back(own);
      plan.isDoubtful |= hasDoubtful(own.all);
    } else {
      plan.hasOtherUse = plan.isDoubtful = true;
    }
  }
  return plan.alternatives.empty() ? std::nullopt : std::optional(plan);
}

bool Invariants::canTry(unsigned number) {
  auto [entry, isNew] = plans.try_emplace(number);
  if (isNew)
    entry->second = makePlan(subscripts[number]);
  return entry->second.has_value();
}

bool Invariants::canTry(const Polynomial &polynomial) {
  return polynomial.allSymbols([&](unsigned symbol) { return canTry(symbol); });
}

bool Invariants::canEmit(const Polynomial &polynomial) {
  return polynomial.allSymbols([&](unsigned symbol) {
    return canTry(symbol) && !plans[symbol]->isDoubtful;
  });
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
  const Plan &plan = *plans[number];
  for (const Guards &each : plan.alternatives) {
    Value all;
    for (const Polynomial &guard : each.all) {
      Value holds = emit.compare(LLVM::ICmpPredicate::sge,
                                 this->emit(emit, guard), emit.i64(0));
      // The bound of a loop that is not reached may be anything.
      holds = emit.make<LLVM::FreezeOp>(holds);
      all = all ? emit.bitAnd(all, holds) : holds;
    }
    runs = runs ? emit.bitOr(runs, all) : all;
  }
  hasSkippedSingle |= runs && skipsSingle;
  if (plan.isDoubtful && areKnown && !plan.alternatives.empty())
    runs = runs ? emit.bitAnd(runs, areKnown) : areKnown;
  if (plan.hasOtherUse && runs)
    areKnown = runs;
  auto skip = [&] {
    return Values{emit.make<LLVM::ZeroOp>(symbol.value.getType())};
  };
  Value result =
      runs ? emit.ifElse(runs, compute, skip).front() : compute().front();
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
