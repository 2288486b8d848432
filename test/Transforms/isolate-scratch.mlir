// RUN: simt-opt %s --omp-simt-isolate-scratch | FileCheck %s

// CHECK-LABEL: @sum
// CHECK: its iterations write and read one variable
// EXAMPLE: All lanes would add to one address, so the loop gets one.
llvm.func @sum(%total: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  omp_simt.simd {
    omp_simt.for lanes %i in %n : i32 {
      %old = llvm.load %total : !llvm.ptr -> i32
      %new = llvm.add %old, %i : i32
      llvm.store %new, %total : i32, !llvm.ptr
      omp_simt.yield
    }
    omp_simt.yield
  }
  llvm.return
}
// END EXAMPLE

// Only the variable that nothing reads after the loop is copied.
// CHECK-LABEL: @threads
// CHECK: omp_simt.parallel
// CHECK-NOT: x f32
// CHECK: %[[OWN:.*]] = llvm.alloca {{.*}} x i32
// CHECK-NOT: x f32
// CHECK: omp_simt.for
// CHECK: llvm.load %[[OWN]]
llvm.func @threads(%out: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %scratch = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %result = llvm.alloca %one x f32 : (i32) -> !llvm.ptr
  omp_simt.parallel {
    omp_simt.for threads %i in %n : i32 {
      %index = llvm.load %scratch : !llvm.ptr -> i32
      llvm.store %i, %scratch : i32, !llvm.ptr
      %old = llvm.load %result : !llvm.ptr -> f32
      %new = llvm.fneg %old : f32
      llvm.store %new, %result : f32, !llvm.ptr
      omp_simt.yield
    }
    omp_simt.yield
  }
  %last = llvm.load %result : !llvm.ptr -> f32
  llvm.store %last, %out : f32, !llvm.ptr
  llvm.return
}
