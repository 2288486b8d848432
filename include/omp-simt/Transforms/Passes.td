// The passes from OpenMP constructs to the omp_simt dialect, in pipeline order.

#ifndef OMP_SIMT_TRANSFORMS_PASSES_TD
#define OMP_SIMT_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class Simt_Pass<string name> : Pass<"omp-simt-" # name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::omp_simt::SimtDialect"];
}

defvar remarksOption = Option<"remarks", "remarks", "bool", "false",
                              "Explain each decision at its source line">;

def CheckInputPass : Simt_Pass<"check-input"> {
  let summary = "Refuse what cannot be lowered";
  let description = [{
    Reports, at their source lines, constructs and clauses that have no
    lowering, input past a limit, OpenACC beside OpenMP, and OpenMP constructs
    in a module that has already been lowered.
  }];
}

def PlaceTeamSharedPass : Simt_Pass<"place-team-shared"> {
  let summary = "Move team-shared globals to shared memory";
  let description = [{
    A global with `omp_simt.team_shared` gets one copy per block. An initializer
    is an error.
  }];
}

def ResolveIndirectCallsPass : Simt_Pass<"resolve-indirect-calls"> {
  let summary = "Turn calls through pointers into direct calls";
  let description = [{
    A function's address becomes a small number, and a call through a pointer
    a choice between the functions of that type whose address is taken. Each
    can then be specialized for the place that calls it. Any other pointer ends
    the kernel with a message.
  }];
}

def KeepCarriedVariablesPass : Simt_Pass<"keep-carried-variables"> {
  let summary = "Keep apart the variables that a sequential loop allocates";
  let description = [{
    Later passes give an `llvm.alloca` of constant size one place, however often
    it runs. One whose address may reach the next iteration of its loop gets a
    size that they cannot see, and so a new place each time.
  }];
}

def InlineCallsPass : Simt_Pass<"inline"> {
  let summary = "Inline calls, also into OpenMP constructs";
  let description = [{
    Variables that are passed by reference then stay in registers. Functions
    that are recursive, variadic, marked `no_inline` or large stay calls.
  }];
}

def BindLoopsPass : Simt_Pass<"bind-loops"> {
  let summary = "Turn `omp.loop` into the construct that it binds to";
  let description = [{
    `bind(teams)` becomes `distribute parallel do`, `bind(parallel)` a
    worksharing loop and `bind(thread)` a simd loop.
  }];
}

def ChooseLanesPass : Simt_Pass<"choose-lanes"> {
  let summary = "Choose each kernel's group width and block size";
  let description = [{
    A kernel without simd loops gets one lane per thread. Otherwise it gets as
    many as its widest loop can use, going by `simdlen`, `safelen` and constant
    trip counts. Sets `omp_simt.lanes` and starts the launch record.
  }];
  let options = [Option<"lanes", "lanes", "unsigned", "0",
                        "The width of kernels with simd loops; 0 to choose">];
}

def SpecializeFunctionsPass : Simt_Pass<"specialize"> {
  let summary = "Clone functions for each width and level that calls them";
  let description = [{
    Afterwards every function runs at one group width, and is called by whole
    teams, by threads or by single lanes. Constructs that have only one thread
    or lane to work with get `omp_simt.serial`.
  }];
}

def OrderDependencesPass : Simt_Pass<"order-dependences"> {
  let summary = "Keep the lexically forward dependences of simd loops";
  let description = [{
    OpenMP lets an iteration depend on a statement further up in another
    iteration of the same round, as in `a(i) = a(i + 1)`. Lanes do not run in
    lockstep, so a barrier goes between accesses to one array that different
    iterations may make to one element.
  }];
}

def LowerRuntimeCallsPass : Simt_Pass<"lower-runtime-calls"> {
  let summary = "Lower calls of OpenMP's run-time routines";
  let description = "`omp_get_thread_num` and its like become queries.";
}

def ShareArrayReductionsPass : Simt_Pass<"share-array-reductions"> {
  let summary = "Update a team's copy of a reduced integer array atomically";
  let description = [{
    Where a loop does nothing with such an array but apply the reduction's
    operator to elements, as a histogram does, its threads and lanes need no
    copies of their own. Integers give the same result in any order.
  }];
}

def LowerLoopsPass : Simt_Pass<"lower-loops"> {
  let summary = "Share out `distribute`, worksharing and simd loops";
  let description = [{
    Each loop nest gets one unsigned logical iteration number, which teams,
    threads and lanes divide between them. Privatizes, and reduces over lanes
    by butterfly shuffles.
  }];
  let options = [remarksOption];
}

def LowerSynchronizationPass : Simt_Pass<"lower-synchronization"> {
  let summary = "Lower `single`, `sections`, `critical`, barriers and tasks";
  let description = "A task runs at once, on the thread that meets it.";
}

def LowerParallelPass : Simt_Pass<"lower-parallel"> {
  let summary = "Lower `omp.parallel`";
  let description = [{
    The outermost region runs on the groups of the block, and a nested one on
    the thread that meets it. Functions get the answers to their queries as
    arguments.
  }];
}

def LowerTeamsPass : Simt_Pass<"lower-teams"> {
  let summary = "Lower `omp.teams`";
  let description = [{
    Teams run on blocks. The block that finishes last completes the reductions
    and runs whatever follows the construct.
  }];
}

def PromoteVariablesPass : Simt_Pass<"promote-variables"> {
  let summary = "Turn variables into values";
  let description = [{
    Splits small aggregates, deletes stores that nothing reads, and promotes
    each scalar through which no value travels between lanes, threads or teams.
  }];
}

def PlaceVariablesPass : Simt_Pass<"place-variables"> {
  let summary = "Place each variable by who can reach it";
  let description = [{
    Every `llvm.alloca` becomes an `omp_simt.lane_alloc` or an
    `omp_simt.stack_alloc`.
  }];
  let options = [remarksOption];
}

def SoftStackPass : Simt_Pass<"soft-stack"> {
  let summary = "Lay out the soft stack";
  let description = [{
    Allocations of a fixed size go to shared memory while they fit, and the
    others to the launch's workspace, with a test for overflow. Recursive
    functions get such a test for the hardware stack.
  }];
  let options = [remarksOption];
}

def MakeUniformPass : Simt_Pass<"uniform"> {
  let summary = "Make sequential code take effect once";
  let description = [{
    In code that several lanes run redundantly, stores, atomics, opaque calls
    and loads that may race go into `omp_simt.once`. Barriers go between
    accesses of different lanes that may conflict, and nowhere else.
  }];
  let options = [
    Option<"once", "once", "bool", "true",
           "Run effects once (off gives wrong code)">,
    Option<"barriers", "barriers", "bool", "true",
           "Insert barriers (off gives wrong code)">];
}

#endif // OMP_SIMT_TRANSFORMS_PASSES_TD
