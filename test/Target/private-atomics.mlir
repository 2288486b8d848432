// Local memory takes no atomics: an update there is plain, also when only the
// running program knows where a pointer leads.

// RUN: simt-translate --mlir-to-ptx %s | FileCheck %s
// RUN: %run-kernels %s

// PY: known(out(np.array([12], i32)), 7)
// CHECK-LABEL: .entry known(
// CHECK-NOT:     {{atom|red|local}}.
// CHECK:         ret
llvm.func @known(%result: !llvm.ptr, %e: i32) attributes {omp_simt.kernel} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %five = llvm.mlir.constant(5 : i32) : i32
  %x = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %five, %x : i32, !llvm.ptr
  %old = llvm.atomicrmw add %x, %e seq_cst : !llvm.ptr, i32
  %new = llvm.load %x atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %new, %result : i32, !llvm.ptr
  llvm.return
}

// PY: n = 50
// PY: seen = np.where(np.arange(n) % 2, 5, (5 + np.arange(n)) * 3).astype(i32)
// PY: either(out(seen), inout(np.zeros(n, i32), np.arange(n) % 2 * np.arange(n) * 3), n)
// CHECK-LABEL: .entry either(
// CHECK:         isspacep.local
llvm.func @either(%seen: !llvm.ptr, %cells: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %five = llvm.mlir.constant(5 : i32) : i32
  omp.simd {
    omp.loop_nest (%i) : i32 = (%zero) to (%n) step (%one) {
      %own = omp_simt.lane_alloc i32 align 4
      llvm.store %five, %own : i32, !llvm.ptr
      %cell = llvm.getelementptr %cells[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      %odd = llvm.trunc %i : i32 to i1
      %x = llvm.select %odd, %cell, %own : i1, !llvm.ptr
      %old = llvm.atomicrmw add %x, %i monotonic : !llvm.ptr, i32
      omp.atomic.update %x : !llvm.ptr {
      ^bb0(%value: i32):
        %new = llvm.mul %value, %three : i32
        omp.yield(%new : i32)
      }
      %mine = llvm.load %own : !llvm.ptr -> i32
      %slot = llvm.getelementptr %seen[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %mine, %slot : i32, !llvm.ptr
      omp.yield
    }
  }
  llvm.return
}
