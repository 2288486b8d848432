// The passes that turn a front end's output into kernels.

#ifndef OMP_SIMT_FLANG_PASSES_TD
#define OMP_SIMT_FLANG_PASSES_TD

include "mlir/Pass/PassBase.td"

def ImportFlangPass : Pass<"omp-simt-import-flang", "::mlir::ModuleOp"> {
  let summary = "Makes Flang's device module plain `llvm` and `omp`";
  let description = [{
    Retargets the module to NVPTX and drops FIR's attributes. Gives each
    iteration the temporaries and `block` variables that Flang allocates outside
    its loop, and in a simd loop the scalars that it sets before it reads them.
    Makes the test for a loop's last iteration exact. Moves small temporaries
    and private arrays from the heap to the stack. Other modules are left alone.
  }];
  let dependentDialects = [
    "::mlir::DLTIDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::omp_simt::SimtDialect"
  ];
}

def OutlineTargetsPass : Pass<"omp-simt-outline-targets", "::mlir::ModuleOp"> {
  let summary = "Turns each `omp.target` into a kernel and drops the host code";
  let description = [{
    In a module with `omp.is_target_device`, a kernel has the name and the
    parameters that libomptarget expects.

    Elsewhere the kernels of `@f` are `@f_target`, `@f_target1` and so on. Their
    parameters are the region's arguments, in order, then a `thread_limit` that
    is not constant. A variable that is captured by copy is passed as its value,
    and the mapped members of a structure are not passed.
  }];
  let dependentDialects = [
    "::mlir::func::FuncDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::memref::MemRefDialect", "::mlir::omp_simt::SimtDialect"
  ];
}

def PruneDeviceCodePass
    : Pass<"omp-simt-prune-device-code", "::mlir::ModuleOp"> {
  let summary = "Keeps what the kernels of a whole offloading program reach";
  let description = [{
    Acts on a module with `omp.is_target_device`, and removes that mark. Only
    kernels and `declare target` variables stay visible to the host.
  }];
}

def LowerFortranRuntimePass
    : Pass<"omp-simt-lower-fortran-runtime", "::mlir::ModuleOp"> {
  let summary = "Replaces calls of Flang's runtime by device code";
  let description = [{
    A list-directed `print` becomes one `vprintf`, and `stop` becomes
    `omp_simt.assert`. Assignment, allocation and the elemental intrinsics are
    expanded in place. Any other routine is an error at its source line.
  }];
  let dependentDialects = [
    "::mlir::DLTIDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::omp_simt::SimtDialect"
  ];
}

#endif // OMP_SIMT_FLANG_PASSES_TD
