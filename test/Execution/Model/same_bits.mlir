// A sum that rounds differently in every order has the same bits on each run of one launch shape.
// Under --check, the launches of one process get different schedules.
// RUN: %run-kernels %s --lanes=1,8,32

// PY: x = given(random(f32, 700) * 10.0 ** random(i32, 700, -3, 4))
// PY: for teams, threads in ((7, 5), (2, 0)):
// PY:     exact = x.before.astype(f64).sum()
// PY:     sums = inout(np.zeros(4, f32), check=lambda got: (got == got[0]) & (abs(got - exact) < 0.1))
// PY:     for run in range(4):
// PY:         total(x, sums[run:], teams=teams, threads=threads)
omp.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %sum = arith.addf %a, %b : f32
  omp.yield(%sum : f32)
} atomic {
^bb0(%to: !llvm.ptr, %from: !llvm.ptr):
  %term = llvm.load %from : !llvm.ptr -> f32
  %old = llvm.atomicrmw fadd %to, %term monotonic : !llvm.ptr, f32
  omp.yield
}

func.func @total(%x: memref<700xf32>, %result: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 700 : index
  omp.teams reduction(@sum %result -> %team : !llvm.ptr) {
    omp.parallel {
      omp.distribute {
        omp.wsloop reduction(@sum %team -> %thread : !llvm.ptr) {
          omp.simd reduction(@sum %thread -> %lane : !llvm.ptr) {
            omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
              %term = memref.load %x[%i] : memref<700xf32>
              %old = llvm.load %lane : !llvm.ptr -> f32
              %new = arith.addf %old, %term : f32
              llvm.store %new, %lane : f32, !llvm.ptr
              omp.yield
            }
          } {omp.composite}
        } {omp.composite}
      } {omp.composite}
      omp.terminator
    } {omp.composite}
    omp.terminator
  }
  return
}
