// RUN: %run-kernels %s --lanes=1,4,32

// A loop whose step is known only at run time writes its own elements and no others.
// PY: for n in range(71):
// PY:     for step in (1, 2, 3):
// PY:         want = np.zeros(n, i32)
// PY:         want[::-step] = 1
// PY:         descend(inout(np.zeros(n, i32), want), n, step)
// PY: ones = np.ones(3200, i32)
// PY: descend(inout(0 * ones, ones), 3200, 1).counts("warp_instructions < 30 * 3200 / lanes")
func.func @descend(%a: memref<?xi32>, %n: i32, %s: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %first = arith.subi %n, %c1 : i32
  %step = arith.subi %c0, %s : i32
  omp.simd {
    omp.loop_nest (%i) : i32 = (%first) to (%c0) inclusive step (%step) {
      %at = arith.index_cast %i : i32 to index
      %old = memref.load %a[%at] : memref<?xi32>
      %new = arith.addi %old, %c1 : i32
      memref.store %new, %a[%at] : memref<?xi32>
      omp.yield
    }
  }
  return
}
