// Passes that take ops from one dialect to another.

#ifndef OMP_SIMT_CONVERSION_PASSES_TD
#define OMP_SIMT_CONVERSION_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertToLLVM : Pass<"omp-simt-convert-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Convert everything but OpenMP and SIMT ops to the LLVM dialect";
  let description = [{
    Converts `func`, `arith`, `math`, `scf`, `cf`, `memref`, `vector`,
    `complex`, `index`, `ub` and `affine` ops, around and inside `omp` and
    `omp_simt` ops, whose types are converted too. A memref that OpenMP treats
    as a variable becomes a plain pointer. Calls to the C math library become
    calls to pure functions. The module gets the `nvptx64` triple and layout.
  }];
  let dependentDialects = [
    "::mlir::DLTIDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::complex::ComplexDialect",
    "::mlir::func::FuncDialect", "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect", "::mlir::omp::OpenMPDialect",
    "::mlir::omp_simt::SimtDialect",
    "::mlir::scf::SCFDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def LowerAtomics : Pass<"omp-simt-lower-atomics", "::mlir::ModuleOp"> {
  let summary = "Lower OpenMP atomics and counters to LLVM atomics";
  let description = [{
    An update becomes one `llvm.atomicrmw` or `llvm.cmpxchg` where one does the
    job, and otherwise a compare-and-swap loop. The scope is the device.
    Counters, and relaxed additions of a constant to an address that does not
    change in a simd loop, are tagged so that a warp shares one instruction.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def ConvertSimtToNVVM : Pass<"omp-simt-convert-to-nvvm", "::mlir::ModuleOp"> {
  let summary = "Convert the `omp_simt` dialect to NVVM";
  let description = [{
    Groups get their member masks, and shuffled values are split into 32-bit
    pieces. Each kernel gets its launch bounds, its hidden parameters and its
    launch record.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::NVVM::NVVMDialect",
                           "::mlir::omp_simt::SimtDialect"];
}

def ConvertMathToLibdevice
    : Pass<"omp-simt-math-to-libdevice", "::mlir::ModuleOp"> {
  let summary = "Call libdevice for the mathematics that PTX lacks";
  let description = [{
    Replaces `llvm.frem` and intrinsics such as `llvm.intr.exp`. With the `afn`
    flag an `f32` operation calls the fast variant, where there is one.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // OMP_SIMT_CONVERSION_PASSES_TD
