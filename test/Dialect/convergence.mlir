// No upstream pass, nor LLVM, merges, hoists, duplicates or drops a convergent op.

// RUN: simt-opt %s --cse --canonicalize --loop-invariant-code-motion --control-flow-sink --sccp \
// RUN:   | FileCheck %s
// RUN: simt-translate --mlir-to-ptx %s | FileCheck %s --check-prefix=PTX
// RUN: simt-translate --mlir-to-nvptx-ir %s | FileCheck %s --check-prefix=LLVM

// CHECK-LABEL: @repeated
// CHECK-COUNT-2: omp_simt.ballot
// CHECK-COUNT-2: omp_simt.shuffle_xor
// CHECK-COUNT-2: omp_simt.barrier
// PTX-LABEL: .entry repeated
// PTX-COUNT-2: vote.sync.ballot
// PTX-COUNT-2: shfl.sync.bfly
// PTX-COUNT-2: bar.warp.sync
func.func @repeated(%p: i1, %x: i32) attributes {omp_simt.kernel} {
  omp_simt.simd_enter
  %a = omp_simt.ballot %p
  %b = omp_simt.ballot %p
  %c = omp_simt.shuffle_xor %x, %x : i32
  %d = omp_simt.shuffle_xor %x, %x : i32
  omp_simt.barrier
  omp_simt.barrier
  omp_simt.simd_exit
  return
}

// CHECK-LABEL: @invariant
// CHECK: scf.for
// CHECK-NEXT: omp_simt.vote_any
// LLVM-LABEL: define {{.*}} @invariant
// LLVM-NOT: vote.any
// LLVM: phi i64
// LLVM: vote.any
func.func @invariant(%p: i1, %n: index, %out: memref<?xi1>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  omp_simt.simd_enter
  scf.for %i = %c0 to %n step %c1 {
    %any = omp_simt.vote_any %p
    memref.store %any, %out[%i] : memref<?xi1>
  }
  omp_simt.simd_exit
  return
}

// The same op in both branches stays in both, and one above them stays there.
// CHECK-LABEL: @branches
// CHECK: omp_simt.last_lane
// CHECK: cf.cond_br
// CHECK: omp_simt.shuffle_idx
// CHECK-NEXT: cf.br
// CHECK: omp_simt.shuffle_idx
// CHECK-NEXT: cf.br
// PTX-LABEL: .entry branches
// PTX: vote.sync.ballot
// PTX: shfl.sync.idx
// PTX: $L__BB{{[0-9_]+}}:
// PTX: shfl.sync.idx
// PTX-NOT: shfl.sync
func.func @branches(%p: i1, %x: i32, %out: !llvm.ptr) attributes {omp_simt.kernel} {
  omp_simt.simd_enter
  %last = omp_simt.last_lane %p
  cf.cond_br %p, ^then, ^else
^then:
  %a = omp_simt.shuffle_idx %x, %last : i32
  cf.br ^join(%a : i32)
^else:
  %b = omp_simt.shuffle_idx %x, %last : i32
  cf.br ^join(%b : i32)
^join(%result: i32):
  llvm.store %result, %out : i32, !llvm.ptr
  omp_simt.simd_exit
  return
}
