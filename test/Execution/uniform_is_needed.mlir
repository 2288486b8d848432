// The simulator catches code that lacks the uniform-SIMT pass, or only its barriers.

// RUN: %run-kernels %s
// RUN: not %run-kernels %s --simulator-only --opt=--omp-simt-to-nvvm=uniform=false 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REPEATED
// RUN: not %run-kernels %s --simulator-only --opt=--omp-simt-to-nvvm=uniform-barriers=false 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RACE

// Each of the 32 lanes does the atomic update.
// REPEATED: count_and_spread: argument 0: 1 of 1 elements are wrong
// REPEATED: is 32, not 1

// Converged lanes get the right values, so only the check sees this.
// RACE: under --check
// RACE: race

// PY: count_and_spread(inout([0], [1]), inout([5], [6]), out(np.full(40, 6)))
func.func @count_and_spread(%calls: memref<1xi32>, %x: memref<1xi32>, %copies: memref<40xi32>)
    attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %one = arith.constant 1 : i32
  %before = memref.atomic_rmw addi %one, %calls[%c0] : (i32, memref<1xi32>) -> i32
  %old = memref.load %x[%c0] : memref<1xi32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %x[%c0] : memref<1xi32>
  omp.simd {
    omp.loop_nest (%i) : index = (%c0) to (%c40) step (%c1) {
      // Always element 0, which the compiler cannot know.
      %at = arith.index_cast %before : i32 to index
      %value = memref.load %x[%at] : memref<1xi32>
      memref.store %value, %copies[%i] : memref<40xi32>
      omp.yield
    }
  }
  return
}
