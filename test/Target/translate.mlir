// The options of simt-translate, and what it keeps.

// RUN: simt-translate --mlir-to-ptx %s --link=%S/Inputs/library.ll | FileCheck %s
// RUN: simt-translate --mlir-to-ptx %s --link=%S/Inputs/library.ll --line-tables=false --approximate-division | FileCheck %s --check-prefix=FAST
// RUN: simt-translate --mlir-to-nvptx-ir %s --link=%S/Inputs/library.ll | FileCheck %s --check-prefix=IR
// RUN: for arch in sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90a sm_100 sm_103 sm_110 sm_120 sm_121; do \
// RUN:   simt-translate --mlir-to-ptx %s --link=%S/Inputs/library.ll --arch=$arch | grep -x ".target $arch" || exit 1; \
// RUN: done
// RUN: simt-translate --mlir-to-ptx %s --link=%S/Inputs/library.ll -O0 | FileCheck %s --check-prefix=O0

// Input may be at any stage.
// RUN: simt-opt --omp-simt-to-nvvm --mlir-print-debuginfo %s | simt-translate --mlir-to-ptx --link=%S/Inputs/library.ll | FileCheck %s

// CHECK:     .target sm_90{{$}}
// CHECK-NOT: .func
// CHECK-DAG: .visible .global {{.*}} scale_launch_info
// CHECK:     .visible .entry scale(
// CHECK-NOT: call

// FAST-NOT: .loc
// FAST:     div.approx.f32
// FAST-NOT: .file

// IR: define ptx_kernel void @scale(
// O0: call.uni

func.func private @halve(f32) -> f32

func.func @helper(%x: f32) -> f32 {
  %y = math.erf %x : f32
  return %y : f32
}

func.func @scale(%x: memref<f32>, %by: f32) attributes {omp_simt.kernel} {
  %0 = memref.load %x[] : memref<f32>
  // CHECK:      .loc [[HERE:[0-9]+]] [[#@LINE + 2]] 8
  // CHECK-NEXT: div.rn.f32
  %1 = arith.divf %0, %by : f32
  // CHECK:      .loc [[THERE:[0-9]+]] 7 3
  // CHECK:      mul.rn.f32
  %2 = arith.mulf %1, %by : f32 loc("a \"b\"\n.exit; é.f90":7:3)
  %3 = func.call @helper(%2) : (f32) -> f32
  %4 = func.call @halve(%3) : (f32) -> f32
  memref.store %4, %x[] : memref<f32>
  return
}

// CHECK-DAG: .file [[HERE]] "{{.*}}translate.mlir"
// CHECK-DAG: .file [[THERE]] "a {{.*}}.f90"
