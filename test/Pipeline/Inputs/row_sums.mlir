omp.declare_reduction @add : f32 init {
^bb0(%mold: f32):
  %zero = arith.constant 0.0 : f32
  omp.yield(%zero : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  %sum = arith.addf %a, %b : f32
  omp.yield(%sum : f32)
}

func.func @row_sums(%a: memref<?x?xf32>, %out: memref<?xf32>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %a, %c0 : memref<?x?xf32>
  %columns = memref.dim %a, %c1 : memref<?x?xf32>
  omp.teams {
    omp.parallel {
      omp.distribute {
        omp.wsloop {
          omp.loop_nest (%i) : index = (%c0) to (%rows) step (%c1) {
            %total = memref.alloca() : memref<f32>
            memref.store %zero, %total[] : memref<f32>
            omp.simd reduction(@add %total -> %own : memref<f32>) {
              omp.loop_nest (%j) : index = (%c0) to (%columns) step (%c1) {
                %x = memref.load %a[%i, %j] : memref<?x?xf32>
                %before = memref.load %own[] : memref<f32>
                %after = arith.addf %before, %x : f32
                memref.store %after, %own[] : memref<f32>
                omp.yield
              }
            }
            %sum = memref.load %total[] : memref<f32>
            memref.store %sum, %out[%i] : memref<?xf32>
            omp.yield
          }
        } {omp.composite}
      } {omp.composite}
      omp.terminator
    } {omp.composite}
    omp.terminator
  }
  return
}
