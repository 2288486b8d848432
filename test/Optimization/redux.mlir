// RUN: simt-translate --mlir-to-ptx %s | FileCheck %s --implicit-check-not=shfl
// RUN: simt-translate --mlir-to-ptx --arch=sm_75 %s | FileCheck %s --check-prefix=NONE
// RUN: simt-translate --mlir-to-ptx --lanes=16 %s | FileCheck %s --check-prefix=NONE
// RUN: %run-kernels %s --lanes=16,32

omp.declare_reduction @add : i32 init {
^bb0(%original: i32):
  %zero = arith.constant 0 : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  omp.yield(%sum : i32)
}

omp.declare_reduction @min : i32 init {
^bb0(%original: i32):
  %largest = arith.constant 2147483647 : i32
  omp.yield(%largest : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %least = arith.minsi %a, %b : i32
  omp.yield(%least : i32)
}

// CHECK-DAG: redux.sync.add.s32
// CHECK-DAG: redux.sync.min.s32
// NONE-NOT: redux.sync
// NONE: shfl.sync.bfly
// NONE-NOT: redux.sync
// PY: for n in (1, 31, 100):
// PY:     x = random(i32, n)
// PY:     reduce(x, inout(i32([0]), [x.sum(dtype=i32)]), inout(x[:1], [x.min()]))
func.func @reduce(%x: memref<?xi32>, %sum: !llvm.ptr, %min: !llvm.ptr)
    attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  omp.simd reduction(@add %sum -> %ownSum, @min %min -> %ownMin : !llvm.ptr, !llvm.ptr) {
    omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
      %a = memref.load %x[%i] : memref<?xi32>
      %s = llvm.load %ownSum : !llvm.ptr -> i32
      %added = arith.addi %s, %a : i32
      llvm.store %added, %ownSum : i32, !llvm.ptr
      %m = llvm.load %ownMin : !llvm.ptr -> i32
      %least = arith.minsi %m, %a : i32
      llvm.store %least, %ownMin : i32, !llvm.ptr
      omp.yield
    }
  }
  return
}
