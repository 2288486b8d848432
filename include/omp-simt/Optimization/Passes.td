// The optimizations on MLIR. Those on LLVM IR are in LLVMPasses.h.

#ifndef OMP_SIMT_OPTIMIZATION_PASSES_TD
#define OMP_SIMT_OPTIMIZATION_PASSES_TD

include "omp-simt/Dialect/SimtPass.td"

def MapNestsPass : Simt_Pass<"map-nests", "LLVM", "Structured"> {
  let summary = "Spread a kernel's whole nest over the grid";
  let description = [{
    In a managed kernel that cannot tell which thread runs what, the whole grid
    shares a loop of only teams or only threads. Sequential loops whose
    iterations are provably independent are collapsed into it, or become simd
    loops; a test at run time may be part of the proof. In any kernel, the loop
    of a collapsed nest that runs along its arrays becomes the innermost.
  }];
  let options = [Option<"keepSimd", "keep-simd", "bool", "false",
                        "Collapse no simd loop, since a width has been asked for">];
}

def VersionWidthsPass : Simt_Pass<"version-widths", "LLVM", "Structured"> {
  let summary = "Copy a kernel for each width that its simd loops may need";
  let description = [{
    For a managed kernel that cannot tell which thread runs what, and that asks
    for no width. If its simd loops are equally long in all iterations of the loop
    around them, a test at the start of each version picks one. Otherwise a narrow
    version takes the short ones, and the kernel itself the others.
  }];
}

def ExplainStridesPass
    : Simt_Pass<"explain-strides", "LLVM", "Structured"> {
  let summary = "Remark on accesses that waste cache lines";
  let description = [{
    Changes nothing. Where neighbouring lanes access an array with a large stride,
    it remarks on that line, or on the sequential loop that runs along the array.
    The pipelines run it under `remarks`.
  }];
}

def LaneArraysPass : Simt_Pass<"lane-arrays", "Structured", "Structured"> {
  let summary = "Deal a thread's array out to its lanes";
  let description = [{
    If simd loops index a private array only by their own variable, each lane
    keeps its elements. The loops are unrolled, so that those can be registers.
  }];
}

def CoarsenNestsPass : Simt_Pass<"coarsen-nests", "LLVM", "Structured"> {
  let summary = "Give each thread of a collapsed nest several outer steps";
  let description = [{
    In a nest with a short body that teams and threads share with no schedule,
    the outermost loop takes up to 8 steps at a time. A thread then finds its
    place in the nest once, and its steps share loads. OpenMP loops are converted
    first.
  }];
}

def MarkAliasesPass : Simt_Pass<"mark-aliases", "Flat", "Placed"> {
  let summary = "Tell LLVM which accesses of a kernel cannot overlap";
  let description = [{
    Gives each access the alias scopes that follow from `omp_simt.memory` and
    `llvm.noalias`, also through descriptors and their copies. Read-only loads and
    tiles rest on these. A load of C that can see no store of its kernel becomes
    `omp_simt.initial`.
  }];
}

#endif // OMP_SIMT_OPTIMIZATION_PASSES_TD
