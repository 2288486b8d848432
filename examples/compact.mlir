// Stream compaction: copies the positive elements of `x` to the front of `kept`,
// in any order, and adds their number to `count`.

func.func @compact(%x: memref<?xf32>, %kept: memref<?xf32>, %count: memref<i32>)
    attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  omp.teams {
    omp.parallel {
      omp.distribute {
        omp.wsloop {
          omp.simd {
            omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
              %value = memref.load %x[%i] : memref<?xf32>
              %positive = arith.cmpf ogt, %value, %zero : f32
              scf.if %positive {
                %slot = omp_simt.append %count : memref<i32> -> i32
                %at = arith.index_cast %slot : i32 to index
                memref.store %value, %kept[%at] : memref<?xf32>
              }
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
