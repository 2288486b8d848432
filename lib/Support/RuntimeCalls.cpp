// What each of OpenMP's run-time routines does on the device.

#include "Support/RuntimeCalls.h"

#include "Analysis/Calls.h"
#include "Support/Emitter.h"
#include "omp-simt/Dialect/SimtAttributes.h"
#include "omp-simt/Dialect/SimtOps.h"
#include "omp-simt/OffloadRuntime/DeviceNumbers.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::omp_simt;

namespace {

struct Routine {
  /// Integers come in 32 bits.
  Value (*build)(Emitter &, ValueRange) = nullptr;
  /// The result, then the arguments: void, integer, double or pointer.
  StringRef signature = "i";
};

} // namespace

static Value query(Emitter &emit, QueryKind kind) {
  return emit.make<QueryOp>(kind);
}

template <QueryKind Kind> static Value answer(Emitter &emit, ValueRange) {
  return query(emit, Kind);
}

template <int Constant> static Value always(Emitter &emit, ValueRange) {
  return emit.i32(Constant);
}

static Value isActive(Emitter &emit, ValueRange) {
  Value threads = query(emit, QueryKind::OuterNumThreads);
  return emit.zextOrTrunc(emit.ult(emit.i32(1), threads), emit.getI32Type());
}

static Value getMaxThreads(Emitter &emit, ValueRange) {
  return emit.select(emit.isZero(query(emit, QueryKind::Level)),
                     query(emit, QueryKind::ThreadLimit), emit.i32(1));
}

/// Only level 1 can have several threads; levels that do not exist give -1.
static Value atLevel(Emitter &emit, Value level, Value first, int64_t others) {
  Value value =
      emit.select(emit.eq(level, emit.i32(1)), first, emit.i32(others));
  return emit.select(emit.ule(level, query(emit, QueryKind::Level)), value,
                     emit.i32(-1));
}

static Value getOuterThreadNum(Emitter &emit) {
  return emit.select(
      emit.ult(emit.i32(1), query(emit, QueryKind::OuterNumThreads)),
      emit.make<GroupIdOp>(), emit.i32(0));
}

static Value getAncestorThreadNum(Emitter &emit, ValueRange level) {
  return atLevel(emit, level[0], getOuterThreadNum(emit), 0);
}

static Value getTeamSize(Emitter &emit, ValueRange level) {
  return atLevel(emit, level[0], query(emit, QueryKind::OuterNumThreads), 1);
}

static Value ignore(Emitter &, ValueRange) { return {}; }

static Value setMaxActiveLevels(Emitter &emit, ValueRange levels) {
  emit.make<AssertOp>(emit.negate(emit.isZero(levels[0])),
                      "omp_set_max_active_levels(0) is not supported");
  return {};
}

static Value getSchedule(Emitter &emit, ValueRange results) {
  constexpr int64_t kStatic = 1;
  emit.store(emit.i32(kStatic), results[0]);
  emit.store(emit.i32(0), results[1]);
  return {};
}

static Value seconds(Emitter &emit, double value) {
  return emit.make<LLVM::ConstantOp>(emit.getF64FloatAttr(value));
}

static Value getTime(Emitter &emit, ValueRange) {
  auto nanoseconds = emit.make<LLVM::CallIntrinsicOp>(
      emit.getI64Type(), emit.getStringAttr("llvm.readsteadycounter"),
      ValueRange());
  return emit.make<LLVM::FMulOp>(
      emit.make<LLVM::UIToFPOp>(emit.getF64Type(), nanoseconds.getResult(0)),
      seconds(emit, 1e-9));
}

static Value getTick(Emitter &emit, ValueRange) { return seconds(emit, 1e-6); }

static Operation *getAnchor(Emitter &emit) {
  return emit.getInsertionBlock()->getParentOp();
}

/// Reads a field of `DeviceNumbers`.
template <size_t Offset> static Value getDevices(Emitter &emit, ValueRange) {
  auto module = getAnchor(emit)->getParentOfType<ModuleOp>();
  StringRef name = ::omp_simt::kDeviceNumbersSymbol;
  auto global = module.lookupSymbol<LLVM::GlobalOp>(name);
  if (!global) {
    OpBuilder::InsertionGuard guard(emit);
    emit.setInsertionPointToStart(module.getBody());
    ::omp_simt::DeviceNumbers initial;
    global = emit.make<LLVM::GlobalOp>(
        LLVM::LLVMArrayType::get(emit.getI32Type(), 2), /*isConstant=*/false,
        LLVM::Linkage::External, name,
        emit.getI32TensorAttr({initial.own, initial.count}), alignof(int32_t),
        TargetInfo::of(module).globalAddressSpace);
  }
  return emit.load(
      emit.getI32Type(),
      emit.byteAddress(emit.make<LLVM::AddressOfOp>(global), emit.i64(Offset)));
}

static StringRef getScope(Emitter &emit) {
  return TargetInfo::of(getAnchor(emit)).deviceScope;
}

template <unsigned Bits> static Value initLock(Emitter &emit, ValueRange lock) {
  emit.storeRelease(emit.constant(emit.getIntegerType(Bits), 0), lock[0],
                    getScope(emit));
  return {};
}

template <typename OpTy> static Value onLock(Emitter &emit, ValueRange lock) {
  emit.make<OpTy>(lock[0]);
  return {};
}

static Value testLock(Emitter &emit, ValueRange lock) {
  Value before = emit.make<LLVM::AtomicRMWOp>(
      LLVM::AtomicBinOp::xchg, lock[0], emit.i32(1),
      LLVM::AtomicOrdering::acquire, getScope(emit));
  return emit.zextOrTrunc(emit.isZero(before), emit.getI32Type());
}

/// A nestable lock is zero, or else has its owner's team, level and thread
/// above these bits, which count.
static constexpr int64_t kNestCountMask = 0xffff;

static Value getOwner(Emitter &emit) {
  auto place = [&](Value field, int64_t bit) {
    return emit.shl(emit.widen(field), emit.i64(bit));
  };
  return emit.bitOr(place(query(emit, QueryKind::TeamNum), 33),
                    emit.bitOr(place(query(emit, QueryKind::Level), 26),
                               place(getOuterThreadNum(emit), 16)));
}

/// Returns whether `lock` held `from`.
static Value exchange(Emitter &emit, Value lock, Value from, Value to) {
  Value outcome = emit.make<LLVM::AtomicCmpXchgOp>(
      lock, from, to, LLVM::AtomicOrdering::acq_rel,
      LLVM::AtomicOrdering::monotonic, getScope(emit));
  return emit.make<LLVM::ExtractValueOp>(outcome, 1);
}

static Value testNestLock(Emitter &emit, ValueRange lock) {
  Value owner = getOwner(emit), mask = emit.i64(kNestCountMask);
  Value seen = emit.loadAtomic(emit.getI64Type(), lock[0],
                               LLVM::AtomicOrdering::monotonic, getScope(emit));
  Value count = emit.bitAnd(seen, mask);
  emit.make<AssertOp>(emit.ne(count, mask),
                      "a nestable lock can be set at most 65535 times");
  Value next = emit.add(count, emit.i64(1));
  Value expected =
      emit.select(emit.isZero(seen), seen, emit.bitOr(owner, count));
  Value isTaken = exchange(emit, lock[0], expected, emit.bitOr(owner, next));
  return emit.select(isTaken, emit.zextOrTrunc(next, emit.getI32Type()),
                     emit.i32(0));
}

static Value setNestLock(Emitter &emit, ValueRange lock) {
  emit.doWhile({}, [&](ValueRange) -> Emitter::LoopStep {
    return {emit.isZero(testNestLock(emit, lock)), {}};
  });
  return {};
}

static Value unsetNestLock(Emitter &emit, ValueRange lock) {
  emit.make<LLVM::AtomicRMWOp>(LLVM::AtomicBinOp::sub, lock[0], emit.i64(1),
                               LLVM::AtomicOrdering::release, getScope(emit));
  exchange(emit, lock[0], getOwner(emit), emit.i64(0));
  return {};
}

static Routine findRoutine(StringRef name) {
  using ::omp_simt::DeviceNumbers;
  return llvm::StringSwitch<Routine>(name)
      .Case("omp_get_thread_num", {answer<QueryKind::ThreadNum>})
      .Case("omp_get_num_threads", {answer<QueryKind::NumThreads>})
      .Case("omp_get_team_num", {answer<QueryKind::TeamNum>})
      .Case("omp_get_num_teams", {answer<QueryKind::NumTeams>})
      .Case("omp_get_max_teams", {always<0>})
      .Case("omp_get_thread_limit", {answer<QueryKind::ThreadLimit>})
      .Case("omp_get_teams_thread_limit", {answer<QueryKind::ThreadLimit>})
      .Case("omp_get_num_procs", {answer<QueryKind::ThreadLimit>})
      .Case("omp_get_level", {answer<QueryKind::Level>})
      .Case("omp_get_max_threads", {getMaxThreads})
      .Case("omp_in_parallel", {isActive})
      .Case("omp_get_active_level", {isActive})
      .Case("omp_get_ancestor_thread_num", {getAncestorThreadNum, "ii"})
      .Case("omp_get_team_size", {getTeamSize, "ii"})
      .Case("omp_get_max_active_levels", {always<1>})
      .Case("omp_get_supported_active_levels", {always<1>})
      .Case("omp_is_initial_device", {always<0>})
      .Case("omp_get_default_device", {always<0>})
      .Case("omp_get_dynamic", {always<0>})
      .Case("omp_get_nested", {always<0>})
      .Case("omp_get_cancellation", {always<0>})
      .Case("omp_get_proc_bind", {always<0>})
      .Case("omp_get_num_places", {always<0>})
      .Case("omp_get_place_num", {always<-1>})
      .Case("omp_get_max_task_priority", {always<0>})
      .Case("omp_get_place_num_procs", {always<0>, "ii"})
      .Case("omp_get_partition_num_places", {always<0>})
      .Case("omp_get_place_proc_ids", {ignore, "vip"})
      .Case("omp_get_partition_place_nums", {ignore, "vp"})
      .Case("omp_set_dynamic", {ignore, "vi"})
      .Case("omp_set_nested", {ignore, "vi"})
      .Case("omp_set_max_active_levels", {setMaxActiveLevels, "vi"})
      .Case("omp_get_schedule", {getSchedule, "vpp"})
      .Case("omp_get_wtime", {getTime, "d"})
      .Case("omp_get_wtick", {getTick, "d"})
      .Case("omp_get_device_num", {getDevices<offsetof(DeviceNumbers, own)>})
      .Cases({"omp_get_num_devices", "omp_get_initial_device"},
             {getDevices<offsetof(DeviceNumbers, count)>})
      .Case("omp_init_lock", {initLock<32>, "vp"})
      .Case("omp_init_lock_with_hint", {initLock<32>, "vpi"})
      .Case("omp_set_lock", {onLock<LockOp>, "vp"})
      .Case("omp_unset_lock", {onLock<UnlockOp>, "vp"})
      .Case("omp_test_lock", {testLock, "ip"})
      .Case("omp_destroy_lock", {ignore, "vp"})
      .Case("omp_init_nest_lock", {initLock<64>, "vp"})
      .Case("omp_init_nest_lock_with_hint", {initLock<64>, "vpi"})
      .Case("omp_set_nest_lock", {setNestLock, "vp"})
      .Case("omp_unset_nest_lock", {unsetNestLock, "vp"})
      .Case("omp_test_nest_lock", {testNestLock, "ip"})
      .Case("omp_destroy_nest_lock", {ignore, "vp"})
      .Default({});
}

static char getLetter(Type type) {
  if (isa<LLVM::LLVMVoidType>(type))
    return 'v';
  if (isa<LLVM::LLVMPointerType>(type))
    return 'p';
  if (type.isSignlessInteger())
    return 'i';
  return type.isF64() ? 'd' : '?';
}

static LogicalResult lower(LLVM::CallOp call, Routine routine) {
  LLVM::LLVMFunctionType type = call.getCalleeFunctionType();
  std::string signature(1, getLetter(type.getReturnType()));
  llvm::append_range(
      signature, llvm::map_range(call.getArgOperands().getTypes(), getLetter));
  if (signature != routine.signature)
    return call.emitError()
           << "'" << *call.getCallee() << "' is called as " << type
           << ", which is not how omp.h and omp_lib declare it";
  Emitter emit(call);
  auto convert = [&](Value value, Type integer) {
    return value.getType().isInteger() ? emit.sextOrTrunc(value, integer)
                                       : value;
  };
  Values arguments;
  for (Value argument : call.getArgOperands())
    arguments.push_back(convert(argument, emit.getI32Type()));
  if (Value result = routine.build(emit, arguments))
    call.getResult().replaceAllUsesWith(convert(result, type.getReturnType()));
  call.erase();
  return success();
}

LogicalResult mlir::omp_simt::lowerRuntimeCalls(ModuleOp module) {
  Calls calls(module);
  for (auto call : collectOps<LLVM::CallOp>(module)) {
    Routine routine = findRoutine(call.getCallee().value_or(""));
    if (routine.build && !calls.getDefinedCallee(call) &&
        failed(lower(call, routine)))
      return failure();
  }
  return success();
}
