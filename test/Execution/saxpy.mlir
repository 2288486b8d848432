// RUN: %run-kernels %s --lanes=1,32

// PY: for n in (0, 1, 33, 1000):
// PY:     x, y = random(f32, n), random(f32, n)
// PY:     saxpy(2, x, inout(y, 2 * x + y)).counts("local_accesses == 0")
// PY:     saxpy(2, x, inout(y, 2 * x + y), trips=n)
// PY: saxpy(2, x, inout(y, 2 * x + y), teams=0)
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  omp.teams {
    omp.parallel {
      omp.distribute {
        omp.wsloop {
          omp.simd {
            omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
              %xi = memref.load %x[%i] : memref<?xf32>
              %yi = memref.load %y[%i] : memref<?xf32>
              %sum = math.fma %a, %xi, %yi : f32
              memref.store %sum, %y[%i] : memref<?xf32>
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
