// A complex number is updated whole: by one compare-and-swap where the
// architecture and its address allow, and else under a lock.

// RUN: %run-kernels %s
// RUN: %run-kernels %s --arch=sm_75

// Each update turns the variable by a right angle around 1, so that any torn
// update leaves the four values that it can have.
// PY: n = 42
// PY: orbit = 1 + (2 + 3j) * np.array([1, 1j, -1, -1j])[np.arange(n + 1) % 4]
// PY: for turn, real, pair in (turn_single, f32, c32), (turn_double, f64, c64):
// PY:     for offset in 0, 1:
// PY:         def parts(z):
// PY:             return np.pad(np.array([z], pair).view(real), (offset, 1 - offset))
// PY:         cell = inout(parts(orbit[0]), parts(orbit[n]))
// PY:         turn(cell[offset:], out(orbit[:n].astype(pair), unordered=True), n)

llvm.func @turn_single(%z: !llvm.ptr, %seen: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %angle = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %shift = complex.constant [1.0 : f32, -1.0 : f32] : complex<f32>
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c0) to (%n) step (%c1) {
      %old = llvm.getelementptr %seen[%i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x f32>
      omp.atomic.capture {
        omp.atomic.read %old = %z : !llvm.ptr, !llvm.ptr, complex<f32>
        omp.atomic.update %z : !llvm.ptr {
        ^bb0(%x: complex<f32>):
          %turned = complex.mul %x, %angle : complex<f32>
          %new = complex.add %turned, %shift : complex<f32>
          omp.yield(%new : complex<f32>)
        }
      }
      omp.yield
    }
  }
  llvm.return
}

llvm.func @turn_double(%z: !llvm.ptr, %seen: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %angle = complex.constant [0.0 : f64, 1.0 : f64] : complex<f64>
  %shift = complex.constant [1.0 : f64, -1.0 : f64] : complex<f64>
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c0) to (%n) step (%c1) {
      %old = llvm.getelementptr %seen[%i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x f64>
      omp.atomic.capture {
        omp.atomic.read %old = %z : !llvm.ptr, !llvm.ptr, complex<f64>
        omp.atomic.update %z : !llvm.ptr {
        ^bb0(%x: complex<f64>):
          %turned = complex.mul %x, %angle : complex<f64>
          %new = complex.add %turned, %shift : complex<f64>
          omp.yield(%new : complex<f64>)
        }
      }
      omp.yield
    }
  }
  llvm.return
}
