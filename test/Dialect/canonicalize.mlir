// RUN: simt-opt %s --canonicalize | FileCheck %s

// At width 1 nothing is left but the allocations.
// CHECK-LABEL: @one_lane
// CHECK-NOT: omp_simt.{{[a-z_]+ }}%
// CHECK-DAG: %[[ZERO:.*]] = llvm.mlir.constant(0 : i32)
// CHECK-DAG: %[[ONE:.*]] = llvm.mlir.constant(1 : i32)
// CHECK-DAG: %[[NONE:.*]] = llvm.mlir.constant(-1 : i32)
// CHECK-NEXT: %[[OWN:.*]] = omp_simt.lane_alloc
// CHECK-NEXT: %[[BITS:.*]] = llvm.zext %arg0 : i1 to i32
// CHECK-NEXT: %[[LAST:.*]] = llvm.select %arg0, %[[ZERO]], %[[NONE]]
// CHECK-NEXT: %[[MINE:.*]] = llvm.icmp "eq" %arg2, %[[ZERO]]
// CHECK-NEXT: %[[STACK:.*]] = omp_simt.stack_alloc
// CHECK-NEXT: %[[LOADED:.*]] = llvm.load %[[STACK]]
// CHECK-NEXT: return %[[ZERO]], %[[ONE]], %[[BITS]], %arg0, %[[LAST]], %arg1, %[[MINE]], %[[OWN]], %[[LOADED]]
func.func @one_lane(%p: i1, %x: f64, %turn: i32, %bytes: i64)
    -> (i32, i32, i32, i1, i32, f64, i1, !llvm.ptr, f32) attributes {omp_simt.lanes = 1} {
  omp_simt.simd_enter
  %own = omp_simt.lane_alloc f32 align 4
  %lane = omp_simt.lane_id
  %width = omp_simt.group_width
  %bits = omp_simt.ballot %p
  %any = omp_simt.vote_any %p
  %last = omp_simt.last_lane %p
  %y = omp_simt.shuffle_xor %x, %lane : f64
  %z = omp_simt.shuffle_idx %y, %lane : f64
  %mine = omp_simt.ordered_turn %turn
  omp_simt.barrier
  omp_simt.simd_exit
  %stack = omp_simt.stack_alloc %bytes align 4
  %loaded = omp_simt.once -> f32 {
    %value = llvm.load %stack : !llvm.ptr -> f32
    omp_simt.yield %value : f32
  }
  return %lane, %width, %bits, %any, %last, %z, %mine, %own, %loaded
      : i32, i32, i32, i1, i32, f64, i1, !llvm.ptr, f32
}

// An op's own width overrides its function's.
// CHECK-LABEL: @across_threads
// CHECK: omp_simt.shuffle_xor {{.*}} width 32
// CHECK: omp_simt.once team
func.func @across_threads(%x: f32, %lane: i32, %address: !llvm.ptr) attributes {omp_simt.lanes = 1} {
  %y = omp_simt.shuffle_xor %x, %lane width 32 : f32
  omp_simt.once team {
    llvm.store %y, %address : f32, !llvm.ptr
    omp_simt.yield
  }
  return
}

// CHECK-LABEL: @known_shape
// CHECK-DAG: %[[WIDTH:.*]] = llvm.mlir.constant(8 : i32)
// CHECK-DAG: %[[GROUPS:.*]] = llvm.mlir.constant(16 : i32)
// CHECK-NEXT: return %[[WIDTH]], %[[GROUPS]]
func.func @known_shape() -> (i32, i32)
    attributes {omp_simt.lanes = 8, omp_simt.launch = {block_size = 128}} {
  %true = arith.constant true
  omp_simt.assert %true, "never"
  %width = omp_simt.group_width
  %groups = omp_simt.group_count
  return %width, %groups : i32, i32
}

// CHECK-LABEL: @whole_block
// CHECK-NEXT: omp_simt.team_barrier{{$}}
func.func @whole_block() {
  %groups = omp_simt.group_count
  omp_simt.team_barrier threads %groups
  return
}
