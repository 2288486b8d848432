// RUN: rm -f %t && not simt-opt %s -o %t 2>&1 | FileCheck %s
// RUN: test ! -e %t

llvm.func @kernel(%j: !llvm.ptr, %n: i32) {
  // CHECK: :[[@LINE+1]]:3: error: a linear clause needs the types of its variables
  omp.simd linear(%j = %n : !llvm.ptr) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  llvm.return
}
