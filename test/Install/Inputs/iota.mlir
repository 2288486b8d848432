func.func @iota(%out: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c0) to (%c100) step (%c1) {
      %element = llvm.getelementptr %out[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %i, %element : i32, !llvm.ptr
      omp.yield
    }
  }
  return
}
