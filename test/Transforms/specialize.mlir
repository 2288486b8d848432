// RUN: simt-opt %s --omp-simt-choose-lanes --omp-simt-specialize | FileCheck %s

llvm.func internal @helper() {
  omp.barrier
  llvm.return
}

// CHECK-LABEL: @kernel
llvm.func @kernel(%a: i32) attributes {omp_simt.kernel} {
  // CHECK-NEXT: llvm.call @helper_w32_team()
  llvm.call @helper() : () -> ()
  omp.parallel {
    // CHECK: llvm.call @helper_w32_thread()
    llvm.call @helper() : () -> ()
    omp.simd {
      omp.loop_nest (%i) : i32 = (%a) to (%a) step (%a) {
        // CHECK: llvm.call @helper_w32_lane()
        llvm.call @helper() : () -> ()
        omp.simd {
          omp.loop_nest (%j) : i32 = (%a) to (%a) step (%a) {
            omp.yield
          }
        // CHECK: } {omp_simt.serial}
        }
        omp.yield
      }
    }
    omp.terminator
  }
  llvm.return
}

// CHECK-LABEL: llvm.func internal @helper_w32_team()
// CHECK-NEXT: omp.barrier {omp_simt.serial}
// CHECK-LABEL: llvm.func internal @helper_w32_thread()
// CHECK-NEXT: omp.barrier{{$}}
// CHECK-LABEL: llvm.func internal @helper_w32_lane()
// CHECK-NEXT: omp.barrier {omp_simt.serial}
