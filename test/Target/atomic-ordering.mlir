// Ordering and scope reach the PTX.

// RUN: simt-translate --mlir-to-ptx %s | FileCheck %s
// RUN: simt-translate --mlir-to-ptx --arch=sm_75 %s | FileCheck %s --check-prefix=OLD

// CHECK-LABEL: .entry unused(
// CHECK:      red.relaxed.gpu.global.add.u32
// CHECK:      red.release.cta.global.add.u32
// CHECK:      atom.acquire.sys.global.add.u32
// CHECK:      atom.acq_rel.gpu.global.add.u32
// CHECK:      fence.sc.gpu
// CHECK:      atom.acquire.gpu.global.add.u32
llvm.func @unused(%x: !llvm.ptr, %e: i32) attributes {nvvm.kernel} {
  %0 = llvm.atomicrmw add %x, %e syncscope("device") monotonic : !llvm.ptr, i32
  %1 = llvm.atomicrmw add %x, %e syncscope("block") release : !llvm.ptr, i32
  %2 = llvm.atomicrmw add %x, %e acquire : !llvm.ptr, i32
  %3 = llvm.atomicrmw add %x, %e syncscope("device") acq_rel : !llvm.ptr, i32
  %4 = llvm.atomicrmw add %x, %e syncscope("device") seq_cst : !llvm.ptr, i32
  llvm.return
}

// CHECK-LABEL: .entry before_fence(
// CHECK:      atom.relaxed.gpu.global.or.b64
// CHECK:      fence.{{acquire|acq_rel}}.gpu
// CHECK:      red.relaxed.gpu.global.or.b64
llvm.func @before_fence(%x: !llvm.ptr, %e: i64) attributes {nvvm.kernel} {
  %0 = llvm.atomicrmw _or %x, %e syncscope("device") monotonic : !llvm.ptr, i64
  llvm.fence syncscope("device") acquire
  %1 = llvm.atomicrmw _or %x, %e syncscope("device") monotonic : !llvm.ptr, i64
  llvm.return
}

// CHECK-LABEL: .entry swaps(
// CHECK:      atom.acquire.cta.shared.cas.b32
// CHECK:      st.release.cta.shared.b32
// CHECK:      ld.relaxed.cta.shared.b32
// CHECK:      atom.acq_rel.cta.shared.cas.b32
llvm.func @swaps(%x: !llvm.ptr<3>, %e: i32, %d: i32, %byte: i8) attributes {nvvm.kernel} {
  %0 = llvm.cmpxchg %x, %e, %d syncscope("block") acquire monotonic : !llvm.ptr<3>, i32
  llvm.store %e, %x atomic syncscope("block") release {alignment = 4 : i64} : i32, !llvm.ptr<3>
  %1 = llvm.atomicrmw max %x, %byte syncscope("block") acq_rel : !llvm.ptr<3>, i8
  llvm.return
}

// CHECK-LABEL: .entry constructs(
// CHECK:      fence.sc.gpu
// CHECK:      ld.acquire.gpu.global.b64
// CHECK:      st.release.gpu.global.b64
// CHECK:      red.release.gpu.global.add.f64
llvm.func @constructs(%x: !llvm.ptr, %v: !llvm.ptr, %e: f64) attributes {nvvm.kernel} {
  omp.atomic.read %v = %x memory_order(seq_cst) : !llvm.ptr, !llvm.ptr, f64
  omp.atomic.write %x = %e memory_order(release) : !llvm.ptr, f64
  omp.atomic.update memory_order(release) %x : !llvm.ptr {
  ^bb0(%old: f64):
    %new = llvm.fadd %e, %old : f64
    omp.yield(%new : f64)
  }
  llvm.return
}

// CHECK-LABEL: .entry by_architecture(
// CHECK:      red.relaxed.sys.global.add.noftz.bf16
// CHECK:      atom.relaxed.sys.global.cas.b128
// OLD-LABEL:  .entry by_architecture(
// OLD:        atom.relaxed.sys.global.cas.b16
// OLD:        atom.acquire.gpu.global.cas.b32
// OLD:        st.release.gpu.global.b32
llvm.func @by_architecture(%x: !llvm.ptr, %e: bf16, %wide: i128, %next: i128) attributes {nvvm.kernel} {
  %0 = llvm.atomicrmw fadd %x, %e monotonic : !llvm.ptr, bf16
  %1 = llvm.cmpxchg %x, %wide, %next monotonic monotonic : !llvm.ptr, i128
  llvm.return
}
