// Gives a kernel a version for each width that its rows may need. All versions
// run in one launch, and each takes the rows that suit it.

#include "Analysis/SimdWidth.h"
#include "RaiseLoops.h"
#include "RowLengths.h"
#include "Support/ModuleEditing.h"
#include "Support/Stage.h"
#include "Transforms/Dependences/RuntimeChecks.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "omp-simt/Optimization/Passes.h"
#include "llvm/ADT/SCCIterator.h"

namespace mlir::omp_simt {
#define GEN_PASS_DEF_VERSIONWIDTHSPASS
#include "omp-simt/Optimization/Passes.h.inc"
} // namespace mlir::omp_simt

using namespace mlir;
using namespace mlir::omp_simt;
using LLVM::ICmpPredicate;

/// About as many lanes as keep a large GPU's memory busy. With fewer, long rows
/// get more lanes. It is no property of the device, so that sums round alike on
/// all.
static constexpr int64_t kBusyLanes = int64_t{1} << 16;
/// Each version is a copy of the kernel.
static constexpr size_t kMaxOps = 3072;
/// What a row of unknown length counts as.
static constexpr int64_t kUnknownLength = 128;

namespace {

/// The longest row that a width takes.
struct Limits {
  unsigned lanes;
  int64_t always;
  /// With enough rows to keep the device busy; the second if the length is a
  /// multiple of 4, which suits wide tiles.
  int64_t ifBusy, ifRound;
};

} // namespace

// From `bench/widths.py`. A costly iteration makes up for a row's overhead.
static constexpr Limits kCheapRows[] = {
    {1, 4, 5, 5}, {2, 8, 32, 64}, {8, 32, 320, 512}};
static constexpr Limits kCostlyRows[] = {{1, 2, 2, 2}, {8, 24, 24, 24}};
// The rows of a warp share the loads of what all rows read.
static constexpr Limits kRowsOfSameData[] = {{1, 4, INT32_MAX, INT32_MAX},
                                             {2, 8, INT32_MAX, INT32_MAX},
                                             {8, 32, INT32_MAX, INT32_MAX}};
static constexpr Limits kSparseRows = {4, 32, 128, 128};
/// Where most sparse rows are this short, one lane takes each, up to the
/// second.
static constexpr int64_t kTinyRow = 4, kLongestOfTinyRows = 16;

static Value isAtMost(Emitter &emit, Value lhs, Value rhs) {
  return emit.compare(ICmpPredicate::sle, lhs, rhs);
}

static Value emitLimit(Emitter &emit, const Limits &limits, Value rows,
                       Value length) {
  Value busy = emit.i64(limits.ifBusy), four = emit.i64(4);
  // The launcher evaluates this too, and knows no remainder.
  if (limits.ifRound != limits.ifBusy)
    busy = emit.select(emit.eq(emit.mul(emit.udiv(length, four), four), length),
                       emit.i64(limits.ifRound), busy);
  return emit.select(isAtMost(emit, emit.i64(kBusyLanes / limits.lanes), rows),
                     busy, emit.i64(limits.always));
}

static bool hasCycle(Region &region) {
  for (auto scc = llvm::scc_begin(&region); !scc.isAtEnd(); ++scc)
    if (scc.hasCycle())
      return true;
  return false;
}

/// Whether no other loop than `loop` changes the address of `effect`.
static bool movesWithOnly(ForOp loop, const Effect &effect,
                          Subscripts &subscripts) {
  return effect.address && effect.bytes &&
         subscripts.evaluate(effect.address).allSymbols([&](unsigned symbol) {
           return subscripts[symbol].isInvariant ||
                  llvm::is_contained(subscripts.getCounters(loop), symbol);
         });
}

namespace {

class Versioner {
public:
  Versioner(Function kernel, const Footprints &footprints, SymbolTable &symbols)
      : kernel(kernel), footprints(footprints), symbols(symbols),
        warpSize(TargetInfo::of(kernel).warpSize) {}

  void run();

private:
  bool isEligible();
  MainLoop addVersion(unsigned lanes, IRMapping &copies);
  ArrayRef<Limits> chooseLimits(Subscripts &subscripts);
  void splitByLength(Value rows, Value length, ArrayRef<Limits> table);
  void keepWholeUnless(Value holds);
  void splitByRow(Value rows, const LengthSlice &slice);
  void takeShortRows(unsigned lanes, Value isChosen, Value limit);
  void takeLongRows(Value limit, const LengthSlice &slice);

  Function kernel;
  const Footprints &footprints;
  SymbolTable &symbols;
  unsigned warpSize;
  MainLoop main;
  SmallVector<ForOp> loops;
};

} // namespace

bool Versioner::isEligible() {
  std::optional<MainLoop> found = MainLoop::find(kernel);
  if (!found || !found->isSharedByGrid() || getGroupWidth(kernel) ||
      found->loop.isSharedBy(Workers::Lanes) ||
      !TargetInfo::of(kernel).independentLanes)
    return false;
  main = *found;
  loops = findRowLoops(main);
  Value limit = main.teams.getThreadLimit();
  size_t ops = 0;
  bool hasArray = false;
  main.parallel.walk([&](Operation *op) {
    ++ops;
    // Narrow groups would need more copies, or more registers for their part.
    if (auto variable = dyn_cast<LLVM::AllocaOp>(op))
      hasArray |= !op->getParentOfType<SimdOp>() &&
                  (isa<LLVM::LLVMArrayType>(variable.getElemType()) ||
                   getConstant(variable.getArraySize()) != 1);
  });
  return !loops.empty() && ops <= kMaxOps && !hasArray &&
         (!limit || getConstant(limit) >= ::omp_simt::kDefaultBlockSize) &&
         llvm::all_of(loops, [&](ForOp loop) {
           return !cast<SimdOp>(loop->getParentOp()).getWidth() &&
                  getSafeWidth(loop).lanes == warpSize;
         });
}

static void setLanes(Function kernel, unsigned lanes) {
  kernel->setAttr(kLanesAttr, Builder(kernel).getI32IntegerAttr(lanes));
}

MainLoop Versioner::addVersion(unsigned lanes, IRMapping &copies) {
  auto version = cast<Function>(kernel->clone(copies));
  version.setSymName((kernel.getSymName() + "_w" + Twine(lanes)).str());
  version->setAttr(kVersionOfAttr, FlatSymbolRefAttr::get(kernel));
  setLanes(version, lanes);
  symbols.insert(version, kernel->getIterator());
  return *MainLoop::find(version);
}

ArrayRef<Limits> Versioner::chooseLimits(Subscripts &subscripts) {
  bool isCostly = false, hasOwnData = false;
  for (ForOp loop : loops) {
    isCostly |= hasCycle(loop.getBody()) || containsOp<ForOp>(loop);
    loop.walk([&](Operation *op) {
      for (const Effect &effect : footprints.getEffects(op))
        hasOwnData |= !subscripts.aliases.getMemory(effect).object.isLocal() &&
                      !movesWithOnly(loop, effect, subscripts) &&
                      !movesWithOnly(main.loop, effect, subscripts);
    });
  }
  return !hasOwnData ? ArrayRef(kRowsOfSameData)
         : isCostly  ? ArrayRef(kCostlyRows)
                     : ArrayRef(kCheapRows);
}

/// All rows are alike, so one version takes them all.
void Versioner::splitByLength(Value rows, Value length,
                              ArrayRef<Limits> table) {
  std::optional<int64_t> known = getConstant(length);
  Emitter emit(main.teams);
  unsigned widest = warpSize;
  SmallVector<std::pair<unsigned, Value>> choices;
  for (const Limits &limits : table) {
    if (known > (known.value_or(0) % 4 ? limits.ifBusy : limits.ifRound))
      continue;
    if (known && known <= limits.always) {
      widest = limits.lanes;
      break;
    }
    Value fits = isAtMost(emit, length, emitLimit(emit, limits, rows, length));
    choices.emplace_back(limits.lanes, fits);
  }

  Value lanes = emit.i64(widest);
  for (auto [width, fits] : llvm::reverse(choices))
    lanes = emit.select(fits, emit.i64(width), lanes);
  main.expectTrips(emit.udiv(
      emit.add(emit.mul(rows, lanes), emit.i64(widest - 1)), emit.i64(widest)));
  for (auto [width, fits] : choices) {
    IRMapping copies;
    Emitter(addVersion(width, copies).teams).returnUnless(copies.lookup(fits));
    Emitter at(main.teams);
    at.returnUnless(at.negate(fits));
  }
  setLanes(kernel, widest);
}

/// Each lane looks at one row, and the warp then takes the long ones in turn.
void Versioner::takeLongRows(Value limit, const LengthSlice &slice) {
  ForOp loop = main.loop;
  Emitter emit(loop);
  Type type = loop.getIndex().getType();
  Value rows = emit.widen(loop.getTrips()), one = emit.i64(1);
  auto divideUp = [&](Value lhs, Value rhs) {
    return emit.udiv(emit.add(lhs, emit.sub(rhs, emit.like(rhs, 1))), rhs);
  };
  // All warps should get some of the rows.
  Value warps = emit.widen(emit.mul(emit.make<QueryOp>(QueryKind::NumTeams),
                                    emit.make<QueryOp>(QueryKind::NumThreads)));
  Value full = emit.i64(warpSize);
  Value size = emit.widen(
      divideUp(emit.zextOrTrunc(emit.umin(rows, emit.mul(warps, full)),
                                emit.getI32Type()),
               emit.zextOrTrunc(warps, emit.getI32Type())));
  auto chunks = emit.make<ForOp>(loop.getWorkers(),
                                 emit.umax(warps, divideUp(rows, full)));
  chunks.setRoundRobin(true);
  auto takeChunk = [&](Value first) {
    Value last =
        emit.zextOrTrunc(emit.sub(emit.umin(size, emit.sub(rows, first)), one),
                         emit.getI32Type());
    Value start = emit.zextOrTrunc(first, type);
    auto getRow = [&](Value lane) {
      return emit.add(start, emit.zextOrTrunc(lane, type));
    };
    auto simd = emit.make<SimdOp>(emit.getI32Type(), IntegerAttr());
    emit.buildRegion(simd.getBody(), {}, [&](ValueRange) {
      Value lane = emit.make<LaneIdOp>();
      Value length = slice.emit(emit, getRow(emit.umin(lane, last)));
      Value isLong = emit.bitAnd(emit.ule(lane, last), emit.ult(limit, length));
      return Values{emit.make<BallotOp>(isLong, Value(), IntegerAttr())};
    });
    emit.ifThen(emit.negate(emit.isZero(simd.getResult(0))), [&] {
      emit.doWhile(simd.getResults(), [&](ValueRange mask) {
        Value lane = emit.make<LLVM::CountTrailingZerosOp>(
            emit.getI32Type(), mask[0], /*is_zero_poison=*/true);
        emit.moveRegion(loop.getBody(), getRow(lane));
        Value rest = emit.bitAnd(mask[0], emit.sub(mask[0], emit.i32(1)));
        return Emitter::LoopStep{emit.negate(emit.isZero(rest)), {rest}};
      });
    });
  };
  emit.buildRegion(chunks.getBody(), emit.getI64Type(), [&](ValueRange chunk) {
    Value first = emit.mul(chunk[0], size);
    emit.ifThen(emit.ult(first, rows), [&] { takeChunk(first); });
    return Values();
  });
  loop.erase();
}

/// Whether there are many rows, and those that are sampled have few entries.
/// It has no branch, so that LLVM computes it once for all versions.
static Value areMostRowsTiny(Emitter &emit, Value rows, Type index,
                             const LengthSlice &slice) {
  // Halves and quarters would be the boundary points of a grid.
  Value seventh = emit.udiv(rows, emit.i64(7)), longest = emit.i64(0);
  for (int64_t place : {1, 3, 5})
    longest = emit.umax(
        longest,
        slice.emit(
            emit, emit.zextOrTrunc(emit.mul(seventh, emit.i64(place)), index)));
  return emit.bitAnd(emit.ule(emit.i64(kBusyLanes), rows),
                     emit.ule(longest, emit.i64(kTinyRow)));
}

/// Adds a version that takes the rows up to `limit`, if `isChosen`.
void Versioner::takeShortRows(unsigned lanes, Value isChosen, Value limit) {
  IRMapping copies;
  MainLoop narrow = addVersion(lanes, copies);
  LengthSlice own =
      *LengthSlice::find(narrow, Aliases(narrow.kernel, footprints));
  // Unrolled, it would take registers from all versions.
  if (lanes == 1)
    for (ForOp row : findRowLoops(narrow))
      row->setAttr(kShortAttr, UnitAttr::get(row.getContext()));
  Region body;
  body.takeBody(narrow.loop.getBody());
  Emitter at(narrow.loop);
  at.buildRegion(
      narrow.loop.getBody(), body.getArgumentTypes(), [&](ValueRange index) {
        at.ifThen(at.ule(own.emit(at, index[0]), copies.lookup(limit)),
                  [&] { at.moveRegion(body, index); });
        return Values();
      });
  at.setInsertionPoint(narrow.loop);
  at.ifThen(copies.lookup(isChosen), [&] {
    narrow.loop->moveBefore(at.getInsertionBlock(), at.getInsertionPoint());
  });
}

/// Adds a version that takes all rows as they come, unless `holds`.
void Versioner::keepWholeUnless(Value holds) {
  IRMapping copies;
  Emitter at(addVersion(warpSize, copies).teams);
  at.returnUnless(at.negate(copies.lookup(holds)));
  Emitter(main.teams).returnUnless(holds);
}

/// One of two narrow versions takes the short rows, and the kernel the others.
void Versioner::splitByRow(Value rows, const LengthSlice &slice) {
  Emitter emit(main.teams);
  Value usual = emitLimit(emit, kSparseRows, rows, Value());
  Value shortRows = emit.udiv(rows, emit.i64(warpSize / kSparseRows.lanes));
  main.expectTrips(
      emit.umax(shortRows, emit.umin(rows, emit.i64(kBusyLanes / warpSize))));
  emit.returnUnless(emit.negate(emit.isZero(rows)));

  emit.setInsertionPoint(main.loop);
  Value isTiny =
      areMostRowsTiny(emit, rows, main.loop.getIndex().getType(), slice);
  Value isUsual = emit.negate(isTiny), tiny = emit.i64(kLongestOfTinyRows);
  takeShortRows(1, isTiny, tiny);
  takeShortRows(kSparseRows.lanes, isUsual, usual);
  takeLongRows(emit.select(isTiny, tiny, usual), slice);
  setLanes(kernel, warpSize);
}

void Versioner::run() {
  if (!isEligible() || !main.isSelfContained(Aliases(kernel, footprints)))
    return;
  promoteScalars(main.loop.getBody());
  Aliases aliases(kernel, footprints);
  Subscripts subscripts(main.teams, aliases);
  DependenceTest test(main.loop, subscripts);
  Invariants &invariants = test.invariants;
  invariants.allowPerishable();
  Emitter emit(main.teams);
  auto hoist = [&](ForOp loop) {
    Polynomial trips = subscripts.evaluateUnsigned(loop.getTrips());
    if (std::optional<uint64_t> known = getConstantTrips(loop))
      trips = static_cast<int64_t>(*known);
    return invariants.canEmit(trips) ? invariants.emit(emit, trips) : Value();
  };
  Value rows = hoist(main.loop), length = emit.i64(0);
  if (!rows)
    return;
  // All versions have blocks of one size, and a record that fits the widest.
  main.teams.getThreadLimitMutable().clear();
  main.loop.setRoundRobin(true);
  bool varies = false;
  for (ForOp loop : loops) {
    Value own = hoist(loop);
    varies |= !own;
    own = own ? own : emit.i64(kUnknownLength);
    auto lhs = getConstant(length), rhs = getConstant(own);
    length = lhs && rhs ? emit.i64(std::max(*lhs, *rhs))
             : lhs == 0 ? own
                        : emit.umax(length, own);
  }
  // Each version would finish a reduction by itself.
  std::optional<LengthSlice> slice;
  if (varies && main.getReductions().empty() && main.loop.getNumResults() == 0)
    slice = LengthSlice::find(main, aliases);
  if (slice && !slice->canTest(test, main.loop, subscripts))
    slice.reset();
  Value holds;
  if (slice && !slice->perishable.empty())
    holds = emit.bitAnd(emit.ult(emit.i64(1), rows),
                        emitChecks(emit, test.conditions, invariants));
  // All threads read these, so none overwrites them.
  for (LLVM::LoadOp load : invariants.perishable)
    load.setInvariant(true);
  if (!slice) {
    if (invariants.hasSkippedSingle)
      length = emit.select(emit.ult(emit.i64(1), rows), length,
                           emit.i64(kUnknownLength));
    return splitByLength(rows, length, chooseLimits(subscripts));
  }
  if (holds)
    keepWholeUnless(holds);
  for (LLVM::LoadOp load : slice->perishable)
    load.setInvariant(true);
  splitByRow(rows, *slice);
}

namespace {

struct VersionWidths
    : mlir::omp_simt::impl::VersionWidthsPassBase<VersionWidths> {
  void runOnModule() override {
    Calls calls(getOperation());
    ModuleContext context(getOperation());
    Footprints footprints(calls, context.layout);
    for (Function function : calls.getBottomUp())
      if (ignoresMapping(function, calls))
        Versioner(function, footprints, context.getTable()).run();
  }
};

} // namespace
