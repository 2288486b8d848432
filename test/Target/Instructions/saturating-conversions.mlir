// RUN: simt-translate --mlir-to-ptx %s | FileCheck %s
// RUN: %run-kernels %s

// PY: expected = lambda x: out([int(np.clip(np.nan_to_num(f64(x)), -2**31, 2**31 - 1))])
// PY: for x in (0, 2.75, -2.75, 2.0**31, -3e9, np.inf, -np.inf, np.nan):
// PY:     single(x, expected(x))
// PY:     double(x, expected(x))

// CHECK-LABEL: .entry single(
// CHECK-NOT: selp
// CHECK: cvt.rzi.s32.f32
// CHECK-NOT: selp
func.func @single(%x: f32, %y: memref<1xi32>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %whole = llvm.call_intrinsic "llvm.fptosi.sat"(%x) : (f32) -> i32
  memref.store %whole, %y[%c0] : memref<1xi32>
  return
}

// CHECK-LABEL: .entry double(
// CHECK: cvt.rzi.s32.f64
func.func @double(%x: f64, %y: memref<1xi32>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %whole = llvm.call_intrinsic "llvm.fptosi.sat"(%x) : (f64) -> i32
  memref.store %whole, %y[%c0] : memref<1xi32>
  return
}
