// Append and consume counters, and additions of a constant: one atomic per warp.

// RUN: simt-translate --mlir-to-ptx %s | FileCheck %s
// RUN: simt-opt --omp-simt-to-nvvm %s | mlir-translate --mlir-to-llvmir | llc -mcpu=sm_90 | grep atom
// RUN: %run-kernels %s --lanes=1,8,32

// PY: for n in 0, 1, 33, 200:
// PY:     items = random(i32, n)
// PY:     launch = drain(items, inout(np.array(n), 0), out(items, unordered=True))
// PY:     launch.counts(f"atomics <= {-(-n // 32)}")
// CHECK-LABEL: .entry drain(
// CHECK-NOT:     match
// CHECK-DAG:     activemask
// CHECK-DAG:     atom.relaxed.gpu.global.add.u64
// CHECK-DAG:     shfl.sync.idx
func.func @drain(%stack: memref<?xi32>, %top: memref<i64>, %taken: memref<?xi32>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %taken, %c0 : memref<?xi32>
  omp.parallel {
    omp.wsloop {
      omp.simd {
        omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
          %slot = omp_simt.consume %top : memref<i64> -> i64
          %at = arith.index_cast %slot : i64 to index
          %item = memref.load %stack[%at] : memref<?xi32>
          memref.store %item, %taken[%i] : memref<?xi32>
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  }
  return
}

// Lanes of one warp have different counters.
// PY: bins = random(i32, 150, 0, 3)
// PY: sizes = np.bincount(bins).astype(i32)
// PY: def numbers_each_bin(slots):
// PY:     return all(sorted(slots[bins == b]) == list(range(sizes[b])) for b in range(3))
// PY: slots = inout(np.full(150, -1, i32), check=numbers_each_bin)
// PY: sort_into(bins, inout(np.zeros(3, i32), sizes), slots, 150).counts("atomics <= 3 * 5")
// CHECK-LABEL: .entry sort_into(
// CHECK:         match.any.sync.b64
// CHECK:         atom.relaxed.gpu.global.add.u32
llvm.func @sort_into(%bins: !llvm.ptr, %sizes: !llvm.ptr, %slots: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c1 = llvm.mlir.constant(1 : i32) : i32
  omp.parallel {
    omp.wsloop {
      omp.simd {
        omp.loop_nest (%i) : i32 = (%c0) to (%n) step (%c1) {
          %from = llvm.getelementptr %bins[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
          %bin = llvm.load %from : !llvm.ptr -> i32
          %size = llvm.getelementptr %sizes[%bin] : (!llvm.ptr, i32) -> !llvm.ptr, i32
          %slot = omp_simt.append %size : !llvm.ptr -> i32
          %to = llvm.getelementptr %slots[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
          llvm.store %slot, %to : i32, !llvm.ptr
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  }
  llvm.return
}

// PY: x = random(f32, 200)
// PY: tally(x, inout(np.array(10), 10 - 3 * (x > 0).sum())).counts("atomics <= 7")
// CHECK-LABEL: .entry tally(
// CHECK:         activemask
// CHECK:         red.relaxed.gpu.global.add.u32
// CHECK-NOT:     shfl
func.func @tally(%x: memref<?xf32>, %count: memref<i32>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %three = arith.constant 3 : i32
  %n = memref.dim %x, %c0 : memref<?xf32>
  omp.parallel {
    omp.wsloop {
      omp.simd {
        omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
          %v = memref.load %x[%i] : memref<?xf32>
          %positive = arith.cmpf ogt, %v, %zero : f32
          scf.if %positive {
            omp.atomic.update %count : memref<i32> {
            ^bb0(%old: i32):
              %new = arith.subi %old, %three : i32
              omp.yield(%new : i32)
            }
          }
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  }
  return
}
