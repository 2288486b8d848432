// The memory that an op reads and writes, for a call too.

#include "Analysis/Footprints.h"

#include "Analysis/Aliases.h"
#include "Analysis/MemoryAccess.h"
#include "mlir/IR/Matchers.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"

using namespace mlir;
using namespace mlir::omp_simt;

/// Further effects of a function count as effects on any memory.
static constexpr size_t kMaxEffects = 256;
/// After as many rounds, a recursive function may do anything.
static constexpr unsigned kMaxRounds = 4;

static const Effect kAnyWrite = {.writes = true, .isRepeated = true};

static bool calls(Operation *op, StringRef name) {
  auto call = dyn_cast<LLVM::CallOp>(op);
  return call && call.getCallee() == name;
}

bool mlir::omp_simt::isAllocation(Operation *op) {
  return isa<LLVM::AllocaOp, LaneAllocOp, StackAllocOp>(op) ||
         calls(op, "malloc");
}

bool mlir::omp_simt::isHint(Operation *op) {
  return isa<LLVM::AssumeOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp,
             LLVM::StackRestoreOp, LLVM::DbgDeclareOp, LLVM::DbgValueOp,
             LLVM::Prefetch>(op) ||
         calls(op, "free");
}

std::optional<int64_t> mlir::omp_simt::getCopiedBytes(Operation *op) {
  APInt bytes;
  if (!matchPattern(op->getOperand(2), m_ConstantInt(&bytes)) ||
      !bytes.isIntN(62))
    return std::nullopt;
  return bytes.getZExtValue();
}

Footprints::Footprints(const Calls &calls, const DataLayout &layout)
    : calls(calls), layout(layout) {
  auto callees = llvm::filter_to_vector(
      calls.getBottomUp(), [&](Function f) { return calls.isCalled(f); });
  bool hasRecursion = llvm::any_of(
      callees, [&](Function function) { return calls.isRecursive(function); });
  for (unsigned round = 0; round <= kMaxRounds; ++round) {
    bool changed = false;
    if (round == kMaxRounds)
      for (Function function : callees)
        if (calls.isRecursive(function))
          summaries[function] = {kAnyWrite};
    for (Function function : callees) {
      if (round == kMaxRounds && calls.isRecursive(function))
        continue;
      Effects summary = summarize(function);
      changed |= std::exchange(summaries[function], summary) != summary;
    }
    if (!changed || !hasRecursion)
      break;
  }
}

Effects Footprints::summarize(Function function) const {
  Aliases aliases(function, *this);
  Effects summary;
  auto add = [&](Effect effect) {
    Effect *known = llvm::find_if(summary, [&](const Effect &other) {
      return other.address == effect.address && other.global == effect.global &&
             other.writes == effect.writes;
    });
    if (known == summary.end())
      return summary.push_back(effect);
    known->isRepeated = true;
    if (!known->bytes || !effect.bytes)
      return known->bytes.reset();
    int64_t end =
        std::max(known->offset + *known->bytes, effect.offset + *effect.bytes);
    known->offset = std::min(known->offset, effect.offset);
    known->bytes = end - known->offset;
  };
  function.getBody().walk([&](Operation *op) {
    for (const Effect &effect : getEffects(op)) {
      MemoryObject object = aliases.getMemory(effect).object;
      if (object.isLocal() || object.isConstant())
        continue;
      Effect outside{.writes = effect.writes, .isRepeated = effect.isRepeated};
      if (object.isKnown() && object.depth == 0 &&
          summary.size() < kMaxEffects) {
        outside.address = object.value;
        outside.global = object.global;
      }
      if (std::optional<int64_t> offset =
              outside.address ? aliases.getPointee(effect.address).offset
                              : std::nullopt) {
        outside.offset = *offset + effect.offset;
        outside.bytes = effect.bytes;
      }
      add(outside);
    }
  });
  return summary;
}

Effects Footprints::getEffects(LLVM::CallOp call) const {
  Function callee = calls.getCallee(call);
  if (callee && !callee.isExternal()) {
    Effects effects = summaries.lookup(callee);
    for (Effect &effect : effects)
      if (effect.address)
        effect.address =
            call.getArgOperands()[cast<BlockArgument>(effect.address)
                                      .getArgNumber()];
    return effects;
  }
  // A library knows no address but those that it is given.
  auto isAddress = [](Value value) {
    return !isa<IntegerType, FloatType>(value.getType()) &&
           !value.getDefiningOp<LLVM::ZeroOp>();
  };
  SmallVector<MemoryAccess, 2> accesses = getMemoryAccesses(call, calls);
  if (accesses.empty() ||
      (callee && llvm::none_of(call.getArgOperands(), isAddress)))
    return {};
  Effects effects;
  // Libdevice takes pointers for results, as in `sincos`; only `nan` reads one.
  if (callee && callee.getName().starts_with(kLibdevicePrefix) &&
      !callee.getName().starts_with("__nv_nan")) {
    for (Value argument :
         llvm::make_filter_range(call.getArgOperands(), isAddress))
      effects.push_back({.address = argument, .writes = true});
    return effects;
  }
  if (accesses.front().writes && !::calls(call, "printf") &&
      !::calls(call, "vprintf"))
    return {kAnyWrite};
  for (Value argument : call.getArgOperands())
    if (isa<LLVM::LLVMPointerType>(argument.getType()))
      effects.push_back({.address = argument});
  if (!::calls(call, "printf"))
    effects.emplace_back();
  return effects;
}

Effects Footprints::getEffects(Operation *op) const {
  if (isHint(op) || isAllocation(op) || isa<LLVM::FenceOp>(op))
    return {};
  if (auto call = dyn_cast<LLVM::CallOp>(op))
    return getEffects(call);
  LLVM::TBAATagAttr tag = getTypeTag(op);
  auto access = [&](Value address, Value value, bool writes) -> Effects {
    return {{.address = address,
             .writes = writes,
             .bytes = layout.getTypeSize(value.getType()),
             .tag = tag}};
  };
  if (auto load = dyn_cast<LLVM::LoadOp>(op))
    return access(load.getAddr(), load, false);
  if (auto store = dyn_cast<LLVM::StoreOp>(op))
    return access(store.getAddr(), store.getValue(), true);
  if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op))
    return access(op->getOperand(0), op->getOperand(1), true);

  Effects effects;
  if (isa<AccumulateOp, FillOp>(op))
    for (Value operand : op->getOperands())
      if (isa<LLVM::LLVMPointerType>(operand.getType()))
        effects.push_back(
            {.address = operand, .writes = true, .isRepeated = true});
  if (isa<SimtDialect>(op->getDialect()))
    return effects;
  for (auto [address, writes] : getMemoryAccesses(op, calls)) {
    Effect &effect = effects.emplace_back(
        Effect{.address = address, .writes = writes, .tag = tag});
    if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(op)) {
      effect.bytes = getCopiedBytes(op);
      effect.length = op->getOperand(2);
    }
  }
  return effects;
}
