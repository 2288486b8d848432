func.func @store(%a: !llvm.ptr, %at: i64, %value: f32) attributes {omp_simt.kernel} {
  %element = llvm.getelementptr %a[%at] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.store %value, %element : f32, !llvm.ptr
  return
}
func.func @load(%a: !llvm.ptr, %at: i64) attributes {omp_simt.kernel} {
  %element = llvm.getelementptr %a[%at] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %value = llvm.load volatile %element : !llvm.ptr -> f32
  return
}
