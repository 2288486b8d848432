// Variables that others reach by address: static, dynamic and recursive frames of teams, threads
// and lanes.
// RUN: %run-kernels %s --lanes=1,4,32

// Writes seed + i to scratch[i], then copies scratch backwards: lanes read what others wrote.
// PY: def reversed_rows(count, n): return out(np.arange(count, dtype=i32)[:, None] + np.arange(n, dtype=i32)[::-1])
func.func private @reverse(%scratch: !llvm.ptr, %n: i32, %seed: i32, %out: !llvm.ptr) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c0) to (%n) step (%c1) {
      %at = llvm.getelementptr %scratch[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      %value = arith.addi %seed, %i : i32
      llvm.store %value, %at : i32, !llvm.ptr
      omp.yield
    }
  }
  %row = arith.muli %seed, %n : i32
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c1) to (%n) inclusive step (%c1) {
      %mirror = arith.subi %n, %i : i32
      %from = llvm.getelementptr %scratch[%mirror] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      %value = llvm.load %from : !llvm.ptr -> i32
      %column = arith.subi %i, %c1 : i32
      %k = arith.addi %row, %column : i32
      %to = llvm.getelementptr %out[%k] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      llvm.store %value, %to : i32, !llvm.ptr
      omp.yield
    }
  }
  return
}

// PY: small_frame(reversed_rows(9, 40), 9, 40)
func.func @small_frame(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  omp.parallel {
    %scratch = llvm.alloca %c1 x !llvm.array<40 x i32> : (i32) -> !llvm.ptr
    omp.wsloop {
      omp.loop_nest (%row) : i32 = (%c0) to (%rows) step (%c1) {
        func.call @reverse(%scratch, %n, %row, %out) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// More than a block's shared memory, and more than the default stack.
// PY: large_frame(reversed_rows(7, 70), 7, 70, threads=2)
func.func @large_frame(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  omp.teams {
    omp.parallel {
      %scratch = llvm.alloca %c1 x !llvm.array<20000 x i32> : (i32) -> !llvm.ptr
      %end = llvm.getelementptr %scratch[19930] : (!llvm.ptr) -> !llvm.ptr, i32
      omp.distribute {
        omp.wsloop {
          omp.loop_nest (%row) : i32 = (%c0) to (%rows) step (%c1) {
            func.call @reverse(%end, %n, %row, %out) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
            omp.yield
          }
        } {omp.composite}
      } {omp.composite}
      omp.terminator
    } {omp.composite}
    omp.terminator
  }
  return
}

// Each frame is a large part of the stack, so that one which is not released overflows it.
func.func private @dynamic_frame(%n: i32, %seed: i32, %out: !llvm.ptr) {
  %spare = arith.constant 1000 : i32
  %size = arith.addi %n, %spare : i32
  %scratch = llvm.alloca %size x i32 : (i32) -> !llvm.ptr
  func.call @reverse(%scratch, %n, %seed, %out) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
  return
}

// PY: for kernel in (released_by_return, released_by_restore, frames_of_lanes):
// PY:     kernel(reversed_rows(100, 5), 100, 5)
// PY:     kernel(reversed_rows(3, 33), 3, 33)
func.func @released_by_return(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %row = %c0 to %rows step %c1 : i32 {
    func.call @dynamic_frame(%n, %row, %out) : (i32, i32, !llvm.ptr) -> ()
  }
  return
}
func.func @released_by_restore(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %spare = arith.constant 1000 : i32
  %size = arith.addi %n, %spare : i32
  scf.for %row = %c0 to %rows step %c1 : i32 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %scratch = llvm.alloca %size x i32 : (i32) -> !llvm.ptr
    func.call @reverse(%scratch, %n, %row, %out) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  return
}
func.func @frames_of_lanes(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  omp.simd {
    omp.loop_nest (%row) : i32 = (%c0) to (%rows) step (%c1) {
      func.call @dynamic_frame(%n, %row, %out) : (i32, i32, !llvm.ptr) -> ()
      omp.yield
    }
  }
  return
}

// The thread's dynamic array outlives the lanes' frames, which must not overlap it.
// PY: switch_to_lanes(reversed_rows(40, 7), 40, 7, out(np.arange(40, dtype=i32)))
func.func @switch_to_lanes(%out: !llvm.ptr, %rows: i32, %n: i32, %kept: memref<?xi32>)
    attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.index_cast %rows : i32 to index
  %numbers = memref.alloca(%count) : memref<?xi32>
  omp.simd {
    omp.loop_nest (%i) : index = (%c0) to (%count) step (%c1) {
      %row = arith.index_cast %i : index to i32
      memref.store %row, %numbers[%i] : memref<?xi32>
      func.call @dynamic_frame(%n, %row, %out) : (i32, i32, !llvm.ptr) -> ()
      omp.yield
    }
  }
  scf.for %i = %c0 to %count step %c1 {
    %row = memref.load %numbers[%i] : memref<?xi32>
    memref.store %row, %kept[%i] : memref<?xi32>
  }
  return
}

// Each level fills its frame, goes deeper, and then reads the frame back.
func.func private @descend(%depth: i32, %out: !llvm.ptr) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c6 = arith.constant 6 : i32
  %frame = llvm.alloca %c6 x i32 : (i32) -> !llvm.ptr
  %spare = llvm.alloca %c6 x i32 : (i32) -> !llvm.ptr
  func.call @reverse(%spare, %c6, %c0, %frame) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
  %cell = llvm.getelementptr %frame[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %deeper = arith.cmpi sgt, %depth, %c0 : i32
  scf.if %deeper {
    %less = arith.subi %depth, %c1 : i32
    func.call @descend(%less, %cell) : (i32, !llvm.ptr) -> ()
  }
  %below = llvm.load %cell : !llvm.ptr -> i32
  %old = llvm.load %out : !llvm.ptr -> i32
  %new = arith.addi %old, %below : i32
  llvm.store %new, %out : i32, !llvm.ptr
  return
}

// PY: recursion(inout(np.zeros(1, i32), 33), inout(np.zeros(35, i32), 3 * (np.arange(35) % 8 + 1)))
func.func @recursion(%thread: !llvm.ptr, %lanes: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c7 = arith.constant 7 : i32
  %c10 = arith.constant 10 : i32
  %c35 = arith.constant 35 : i32
  func.call @descend(%c10, %thread) : (i32, !llvm.ptr) -> ()
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c0) to (%c35) step (%c1) {
      %depth = arith.andi %i, %c7 : i32
      %at = llvm.getelementptr %lanes[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
      func.call @descend(%depth, %at) : (i32, !llvm.ptr) -> ()
      omp.yield
    }
  }
  return
}

// A team's own array, and a team-shared global, have one copy per team.
// PY: for kernel in (team_frame, team_global):
// PY:     kernel(reversed_rows(7, 40), 7, 40)
llvm.mlir.global internal @tile() {omp_simt.team_shared} : !llvm.array<40 x i32>
func.func private @reverse_by_threads(%scratch: !llvm.ptr, %n: i32, %seed: i32, %out: !llvm.ptr) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%c0) to (%n) step (%c1) {
        %at = llvm.getelementptr %scratch[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
        %value = arith.addi %seed, %i : i32
        llvm.store %value, %at : i32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  omp.parallel {
    omp.wsloop {
      omp.simd {
        omp.loop_nest (%i) : i32 = (%c0) to (%n) step (%c1) {
          %last = arith.subi %n, %c1 : i32
          %mirror = arith.subi %last, %i : i32
          %from = llvm.getelementptr %scratch[%mirror] : (!llvm.ptr, i32) -> !llvm.ptr, i32
          %value = llvm.load %from : !llvm.ptr -> i32
          %to = llvm.getelementptr %out[%seed, %i] : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.array<40 x i32>
          llvm.store %value, %to : i32, !llvm.ptr
          omp.yield
        }
      } {omp.composite}
    } {omp.composite}
    omp.terminator
  }
  return
}
func.func @team_frame(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  omp.teams {
    %scratch = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
    omp.distribute {
      omp.loop_nest (%row) : i32 = (%c0) to (%rows) step (%c1) {
        func.call @reverse_by_threads(%scratch, %n, %row, %out) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
func.func @team_global(%out: !llvm.ptr, %rows: i32, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %scratch = llvm.mlir.addressof @tile : !llvm.ptr
  omp.teams {
    omp.distribute {
      omp.loop_nest (%row) : i32 = (%c0) to (%rows) step (%c1) {
        func.call @reverse_by_threads(%scratch, %n, %row, %out) : (!llvm.ptr, i32, i32, !llvm.ptr) -> ()
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// Each pass of a loop makes a new node, since the stack is not restored.
// PY: chain(out(np.array([10], i32)), 5)
func.func @chain(%out: !llvm.ptr, %n: i32) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %head = scf.for %i = %c0 to %n step %c1 iter_args(%next = %null) -> !llvm.ptr : i32 {
    %node = llvm.alloca %c1 x !llvm.struct<(ptr, i32)> : (i32) -> !llvm.ptr
    llvm.store %next, %node : !llvm.ptr, !llvm.ptr
    %at = llvm.getelementptr %node[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(ptr, i32)>
    llvm.store %i, %at : i32, !llvm.ptr
    scf.yield %node : !llvm.ptr
  }
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%node = %head, %sum = %c0) -> (!llvm.ptr, i32) : i32 {
    %at = llvm.getelementptr %node[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(ptr, i32)>
    %value = llvm.load %at : !llvm.ptr -> i32
    %more = arith.addi %sum, %value : i32
    %next = llvm.load %node : !llvm.ptr -> !llvm.ptr
    scf.yield %next, %more : !llvm.ptr, i32
  }
  llvm.store %r#1, %out : i32, !llvm.ptr
  return
}

// Threads read each other's variables, whose addresses pass through a callee.
llvm.func @omp_get_thread_num() -> i32
// PY: relayed(inout(np.zeros(2, i64)), out(np.array([11, 10], i32)), threads=2)
func.func private @publish(%box: !llvm.ptr, %slot: !llvm.ptr) attributes {no_inline} {
  %address = llvm.load %box : !llvm.ptr -> !llvm.ptr
  llvm.store %address, %slot : !llvm.ptr, !llvm.ptr
  return
}
func.func @relayed(%slots: !llvm.ptr, %out: !llvm.ptr) attributes {omp_simt.kernel} {
  %c1 = arith.constant 1 : i32
  %c10 = arith.constant 10 : i32
  omp.parallel {
    %t = llvm.call @omp_get_thread_num() : () -> i32
    %mine = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
    %box = llvm.alloca %c1 x !llvm.ptr : (i32) -> !llvm.ptr
    %value = arith.addi %t, %c10 : i32
    llvm.store %value, %mine : i32, !llvm.ptr
    llvm.store %mine, %box : !llvm.ptr, !llvm.ptr
    %slot = llvm.getelementptr %slots[%t] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
    func.call @publish(%box, %slot) : (!llvm.ptr, !llvm.ptr) -> ()
    omp.barrier
    %u = arith.xori %t, %c1 : i32
    %other = llvm.getelementptr %slots[%u] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
    %theirs = llvm.load %other : !llvm.ptr -> !llvm.ptr
    %seen = llvm.load %theirs : !llvm.ptr -> i32
    %to = llvm.getelementptr %out[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %seen, %to : i32, !llvm.ptr
    omp.barrier
    omp.terminator
  }
  return
}

// PY: returned(inout(np.zeros(2, i64)), out(np.array([11, 10], i32)), threads=2)
func.func private @same(%p: !llvm.ptr) -> !llvm.ptr attributes {no_inline} {
  return %p : !llvm.ptr
}
func.func @returned(%slots: !llvm.ptr, %out: !llvm.ptr) attributes {omp_simt.kernel} {
  %c1 = arith.constant 1 : i32
  %c10 = arith.constant 10 : i32
  omp.parallel {
    %t = llvm.call @omp_get_thread_num() : () -> i32
    %mine = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
    %value = arith.addi %t, %c10 : i32
    llvm.store %value, %mine : i32, !llvm.ptr
    %slot = llvm.getelementptr %slots[%t] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
    %again = func.call @same(%mine) : (!llvm.ptr) -> !llvm.ptr
    llvm.store %again, %slot : !llvm.ptr, !llvm.ptr
    omp.barrier
    %u = arith.xori %t, %c1 : i32
    %other = llvm.getelementptr %slots[%u] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.ptr
    %theirs = llvm.load %other : !llvm.ptr -> !llvm.ptr
    %seen = llvm.load %theirs : !llvm.ptr -> i32
    %to = llvm.getelementptr %out[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %seen, %to : i32, !llvm.ptr
    omp.barrier
    omp.terminator
  }
  return
}

// PY: copyprivate(out(np.full(3, 77, i32)), threads=3)
llvm.func internal @assign(%to: !llvm.ptr, %from: !llvm.ptr) {
  %value = llvm.load %from : !llvm.ptr -> i32
  llvm.store %value, %to : i32, !llvm.ptr
  llvm.return
}
func.func @copyprivate(%out: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c77 = arith.constant 77 : i32
  omp.parallel {
    %t = llvm.call @omp_get_thread_num() : () -> i32
    %mine = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
    omp.single copyprivate(%mine -> @assign : !llvm.ptr) {
      llvm.store %c77, %mine : i32, !llvm.ptr
      omp.terminator
    }
    omp.simd {
      omp.loop_nest (%i) : i32 = (%t) to (%t) inclusive step (%c1) {
        %seen = llvm.load %mine : !llvm.ptr -> i32
        %to = llvm.getelementptr %out[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
        llvm.store %seen, %to : i32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// Teams share a variable of the target region, so one block runs them all.
// PY: shared_by_teams(out(np.array([3], i32)))
func.func @shared_by_teams(%out: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %x = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
  llvm.store %c0, %x : i32, !llvm.ptr
  omp.teams num_teams(to %c3 : i32) {
    omp.atomic.update %x : !llvm.ptr {
    ^bb0(%v: i32):
      %n = arith.addi %v, %c1 : i32
      omp.yield(%n : i32)
    }
    omp.terminator
  }
  %r = llvm.load %x : !llvm.ptr -> i32
  llvm.store %r, %out : i32, !llvm.ptr
  return
}
