// The passes within the omp_simt dialect, in pipeline order.

#ifndef OMP_SIMT_TRANSFORMS_PASSES_TD
#define OMP_SIMT_TRANSFORMS_PASSES_TD

include "omp-simt/Dialect/SimtPass.td"

def PlaceTeamSharedPass : Simt_Pass<"place-team-shared", "LLVM", "Flat"> {
  let summary = "Move team-shared globals to shared memory";
  let description = [{
    A global with `omp_simt.team_shared` gets one copy per block. An initializer
    is an error.
  }];
}

def ResolveIndirectCallsPass : Simt_Pass<"resolve-indirect-calls", "LLVM", "Flat"> {
  let summary = "Turn calls through pointers into direct calls";
  let description = [{
    A function's address becomes a small number, and a call through a pointer
    a choice between the functions of that type whose address is taken. Each
    can then be specialized for the place that calls it. Any other pointer ends
    the kernel with a message.
  }];
}

def KeepCarriedVariablesPass : Simt_Pass<"keep-carried-variables", "LLVM", "Structured"> {
  let summary = "Keep apart the variables that a sequential loop allocates";
  let description = [{
    Later passes give an `llvm.alloca` of constant size one place, however often
    it runs. One whose address may reach the next iteration of its loop gets
    `omp_simt.fresh`, and so a new place each time.
  }];
}

def InlineCallsPass : Simt_Pass<"inline", "LLVM", "Flat"> {
  let summary = "Inline calls, also into OpenMP constructs";
  let description = [{
    Variables that are passed by reference then stay in registers. Functions
    that are recursive, variadic, marked `no_inline` or large stay calls. MLIR's
    utilities copy `byval` arguments and keep alias information.
  }];
}

def WarnOfRacesPass : Simt_Pass<"warn-of-races", "Structured", "Structured"> {
  let summary = "Warn of a scalar that all iterations write and read";
  let description = [{
    If the lanes or threads of a loop all store to one address, and load from it,
    with nothing to order them, the warning names the clause that is missing.
  }];
}

def IsolateScratchPass : Simt_Pass<"isolate-scratch", "Structured", "Structured"> {
  let summary = "Keep workers from racing on variables that are not private";
  let description = [{
    If threads share a loop that writes a scalar, and nothing else reads it, each
    worker gets a copy. A simd loop whose iterations still write and read the same
    bytes, outside registers, gets one lane.
  }];
}

def ChooseLanesPass : Simt_Pass<"choose-lanes", "LLVM", "Flat"> {
  let summary = "Choose each kernel's group width and block size";
  let description = [{
    A kernel without simd loops gets one lane per thread. Otherwise it gets as
    many as its widest loop can use, going by `simdlen`, `safelen` and constant
    trip counts. Sets `omp_simt.lanes` and starts the launch record.
  }];
  let options = [Option<"lanes", "lanes", "unsigned", "0",
                        "The width of kernels with simd loops; 0 to choose">];
}

def SpecializeFunctionsPass : Simt_Pass<"specialize", "LLVM", "Flat"> {
  let summary = "Clone functions for each width and level that calls them";
  let description = [{
    Afterwards every function runs at one group width, and is called by whole
    teams, by threads or by single lanes. A function whose callers' parallel
    region has one thread gets `omp_simt.serial`.
  }];
}

def OrderDependencesPass : Simt_Pass<"order-dependences", "LLVM", "Structured"> {
  let summary = "Keep the lexically forward dependences of simd loops";
  let description = [{
    `order(forward)` lets an iteration depend on a statement further up in another
    iteration of the same round, as in `a(i) = a(i + 1)`. Lanes do not run in
    lockstep, so a barrier goes between accesses that different iterations may make
    to one place. Where none can go, the loop gets one lane. If a test at run time
    can rule the dependences out, that is only its second version.
    OpenMP loops are converted first.
  }];
}

def ExpandPass : Simt_Pass<"expand", "Structured", "Structured", "Flat"> {
  let summary = "Expand the structured form into branches";
  let description = [{
    Loops become strided loops, and regions pairs of markers. The outermost
    parallel region runs on the groups of the block, and a nested one on the
    thread that meets it. The block that finishes last completes the reductions
    of teams. Functions get the answers to their queries as arguments.
  }];
  let options = [remarksOption];
}

def PromoteVariablesPass : Simt_Pass<"promote-variables", "Flat", "Flat"> {
  let summary = "Turn variables into values";
  let description = [{
    Splits small aggregates, deletes stores that nothing reads, and promotes
    each scalar through which no value travels between lanes, threads or teams.
  }];
}

def PlaceVariablesPass : Simt_Pass<"place-variables", "Flat", "Flat", "Placed"> {
  let summary = "Place each variable by who can reach it";
  let description = [{
    Every `llvm.alloca` becomes an `omp_simt.lane_alloc` or an
    `omp_simt.stack_alloc`.
  }];
  let options = [remarksOption];
}

def SoftStackPass : Simt_Pass<"soft-stack", "Placed", "Uniform"> {
  let summary = "Lay out the soft stack";
  let description = [{
    Allocations of a fixed size go to shared memory while they fit, and the
    others to the launch's workspace, with a test for overflow. Recursive
    functions get such a test for the hardware stack.
  }];
  let options = [remarksOption];
}

def MakeUniformPass : Simt_Pass<"uniform", "Placed", "Placed", "Uniform"> {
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
