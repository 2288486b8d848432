#include "HostFallback.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Frontend/OpenMP/OMPConstants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace {
/// What a call may do with the team of the thread that makes it.
enum class TeamUse : uint8_t {
  None,
  /// Right in a thread that is in no construct.
  Binds,
  /// It also overwrites an ICV, or the state of a dynamic schedule.
  Changes,
};

using Functions = SetVector<Function *>;
} // namespace

static bool hasPrefix(const Value *symbol, ArrayRef<StringRef> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) {
    return symbol->getName().starts_with(prefix);
  });
}

static bool calls(const Value *value, StringRef prefix) {
  const auto *call = dyn_cast<CallBase>(value);
  return call && hasPrefix(call->getCalledOperand(), prefix);
}

static SmallVector<CallInst *> findCalls(Module &code, StringRef prefix) {
  SmallVector<CallInst *> found;
  for (Function &callee : code)
    if (hasPrefix(&callee, prefix))
      for (User *user : callee.users())
        if (isa<CallInst>(user) && calls(user, prefix))
          found.push_back(cast<CallInst>(user));
  return found;
}

/// What is outlined from a region has its name, with a suffix.
static bool isRegion(const Function &function) {
  return function.getName().starts_with("__omp_offloading_") &&
         !function.getName().contains('.');
}

/// Clang also calls the body of a `parallel` directly, if its `if` is false.
static bool isParallelBody(const Function &function) {
  return any_of(function.users(), [](const User *user) {
    return calls(user, "__kmpc_fork_call");
  });
}

/// The functions with such a call, and their callers as far as a `boundary`.
static Functions findReaching(Module &code,
                              function_ref<bool(CallBase &)> matches,
                              function_ref<bool(const Function &)> boundary) {
  Functions found;
  for (Function &function : code)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction); call && matches(*call))
        found.insert(&function);
  for (size_t next = 0; next < found.size(); ++next)
    if (!boundary(*found[next]))
      for (Use &use : found[next]->uses())
        if (auto *call = dyn_cast<CallBase>(use.getUser());
            call && call->isCallee(&use))
          found.insert(call->getFunction());
  return found;
}

static TeamUse classify(CallBase &call, const TargetLibraryInfoImpl &library) {
  auto *callee = dyn_cast<Function>(call.getCalledOperand());
  if (!callee)
    return TeamUse::Changes;
  if (!callee->isDeclaration() && !callee->isInterposable())
    return TeamUse::None;
  if (hasPrefix(callee, {"__kmpc_dispatch_", "__kmpc_doacross_", "omp_set_"}))
    return TeamUse::Changes;
  if (calls(&call, "__kmpc_for_static_init")) {
    auto schedule = omp::OMPScheduleType(
        cast<ConstantInt>(call.getArgOperand(2))->getZExtValue() &
        ~uint64_t(omp::OMPScheduleType::MonotonicityMask));
    return schedule == omp::OMPScheduleType::OrderedDistribute ||
                   schedule == omp::OMPScheduleType::OrderedDistributeChunked
               ? TeamUse::None
               : TeamUse::Binds;
  }
  if (hasPrefix(callee, {"__kmpc_barrier", "__kmpc_cancel", "__kmpc_mas",
                         "__kmpc_single", "__kmpc_task", "__kmpc_omp_task",
                         "omp_get_thread_num", "omp_get_num_threads"}))
    return TeamUse::Binds;
  LibFunc known;
  return callee->isIntrinsic() || call.onlyAccessesArgMemory() ||
                 library.getLibFunc(*callee, known) ||
                 hasPrefix(callee, {"__", "omp_", "_Fortran", "_ZSt", "lround",
                                    "llround", "lrint", "llrint"})
             ? TeamUse::None
             : TeamUse::Changes;
}

static Functions findTeamUsers(Module &code, TeamUse least) {
  TargetLibraryInfoImpl library(code.getTargetTriple());
  return findReaching(
      code, [&](CallBase &call) { return classify(call, library) >= least; },
      isParallelBody);
}

static CallInst *emitCall(IRBuilder<> &builder, StringRef name, Type *result,
                          ArrayRef<Value *> arguments = {}) {
  auto types =
      map_to_vector(arguments, [](Value *value) { return value->getType(); });
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          name, FunctionType::get(result, types, /*isVarArg=*/false)),
      arguments);
}

/// Those of libomp take a location, which may be null, and the thread's number.
static CallInst *callRuntime(Instruction *before, StringRef name,
                             unsigned zeros = 0) {
  IRBuilder<> builder(before);
  Value *location = Constant::getNullValue(builder.getPtrTy());
  SmallVector<Value *> arguments{location,
                                 emitCall(builder, "__kmpc_global_thread_num",
                                          builder.getInt32Ty(), location)};
  arguments.append(zeros, builder.getInt32(0));
  return emitCall(builder, name, builder.getVoidTy(), arguments);
}

/// Makes the region a `parallel if(0)`. Since `omp_get_level` counts that, it
/// is left out where it makes no other difference.
static void leaveEncounteringTeam(CallInst *region, bool always) {
  IRBuilder<> builder(region);
  Value *leaves = builder.getTrue();
  if (!always) {
    Value *level = emitCall(builder, "omp_get_level", builder.getInt32Ty());
    leaves = builder.CreateIsNotNull(
        builder.CreateOr(level, emitCall(builder, "omp_in_explicit_task",
                                         builder.getInt32Ty())));
  }
  callRuntime(SplitBlockAndInsertIfThen(leaves, region, /*Unreachable=*/false),
              "__kmpc_serialized_parallel");
  callRuntime(SplitBlockAndInsertIfThen(leaves, region->getNextNode(),
                                        /*Unreachable=*/false),
              "__kmpc_end_serialized_parallel");
  // LLVM takes a function's team for constant.
  region->setIsNoInline();
}

static void sizeLeague(CallInst *fork, bool withoutIdleThreads) {
  auto code = instructions(*fork->getFunction());
  auto clauses = find_if(code, [](Instruction &instruction) {
    return calls(&instruction, "__kmpc_push_num_teams");
  });
  // Otherwise libomp takes what is left of an earlier league, and aborts.
  CallInst *sizes = clauses == code.end()
                        ? callRuntime(fork, "__kmpc_push_num_teams", 2)
                        : cast<CallInst>(&*clauses);
  if (withoutIdleThreads)
    sizes->setArgOperand(sizes->arg_size() - 1, IRBuilder<>(sizes).getInt32(1));
}

/// The runtime does the same for a region that finds no device.
static void avoidHelperThreads(Module &code) {
  constexpr unsigned kEntry = 5;
  Functions offloading = findReaching(
      code, [](CallBase &call) { return calls(&call, "__tgt_"); }, isRegion);
  for (CallInst *task : findCalls(code, "__kmpc_omp_target_task_alloc")) {
    if (offloading.contains(cast<Function>(task->getArgOperand(kEntry))))
      continue;
    IRBuilder<> builder(task);
    task->replaceAllUsesWith(
        emitCall(builder, "__kmpc_omp_task_alloc", task->getType(),
                 SmallVector<Value *>(drop_end(task->args()))));
    task->eraseFromParent();
  }
}

void mlir::omp_simt::repairHostFallback(llvm::Module &code) {
  if (none_of(code, isRegion))
    return;
  avoidHelperThreads(code);
  Functions binding = findTeamUsers(code, TeamUse::Binds);
  Functions changing = findTeamUsers(code, TeamUse::Changes);
  for (CallInst *fork : findCalls(code, "__kmpc_fork_teams"))
    if (isRegion(*fork->getFunction()))
      sizeLeague(fork,
                 binding.contains(cast<Function>(fork->getArgOperand(2))));
  // With `-g`, a region only calls another that has its body.
  for (CallInst *call : findCalls(code, "__omp_offloading_"))
    if (auto *region = cast<Function>(call->getCalledOperand());
        isRegion(*region) && !isRegion(*call->getFunction()) &&
        binding.contains(region))
      leaveEncounteringTeam(call, changing.contains(region));
}
