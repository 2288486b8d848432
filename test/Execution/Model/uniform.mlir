// Effects happen once per team or thread outside simd, with a result for all lanes, and once per
// lane inside.
// RUN: %run-kernels %s --lanes=1,4,32

llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @omp_get_thread_num() -> i32
llvm.mlir.global internal constant @text("<%d>\0A\00")

llvm.func internal @increment(%cell: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %old = llvm.load %cell : !llvm.ptr -> i32
  %new = llvm.add %old, %c1 : i32
  llvm.store %new, %cell : i32, !llvm.ptr
  llvm.return
}
llvm.func internal @increment_atomically(%cell: !llvm.ptr) {
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %old = llvm.atomicrmw add %cell, %c1 monotonic : !llvm.ptr, i32
  llvm.return
}

// One function is called by the team, by each thread and by each lane, directly and by pointer.
// PY: for atomic in (False, True):
// PY:     cells = [inout(np.zeros(n, i32), 2) for n in (1, 3, (3, 45))]
// PY:     every_level(*cells, atomic)
func.func @every_level(%team: !llvm.ptr, %threads: !llvm.ptr, %lanes: !llvm.ptr, %atomic: i1)
    attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c45 = arith.constant 45 : i32
  %plain = llvm.mlir.addressof @increment : !llvm.ptr
  %other = llvm.mlir.addressof @increment_atomically : !llvm.ptr
  %callee = llvm.select %atomic, %other, %plain : i1, !llvm.ptr
  llvm.call %callee(%team) : !llvm.ptr, (!llvm.ptr) -> ()
  omp.parallel num_threads(%c3 : i32) {
    %t = llvm.call @omp_get_thread_num() : () -> i32
    %mine = llvm.getelementptr %threads[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.call @increment(%mine) : (!llvm.ptr) -> ()
    omp.simd {
      omp.loop_nest (%i) : i32 = (%c0) to (%c45) step (%c1) {
        %at = llvm.getelementptr %lanes[%t, %i] : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.array<45 x i32>
        llvm.call @increment(%at) : (!llvm.ptr) -> ()
        llvm.call %callee(%at) : !llvm.ptr, (!llvm.ptr) -> ()
        omp.yield
      }
    }
    llvm.call %callee(%mine) : !llvm.ptr, (!llvm.ptr) -> ()
    omp.terminator
  }
  llvm.call @increment(%team) : (!llvm.ptr) -> ()
  return
}

// A thread draws one ticket, and all its lanes fill that row.
// PY: tickets(inout(np.array([0], i32), 5), out(np.tile(np.arange(33, dtype=i32), (5, 1))), threads=5)
func.func @tickets(%counter: !llvm.ptr, %rows: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c33 = arith.constant 33 : i32
  omp.parallel num_threads(%c5 : i32) {
    %row = llvm.atomicrmw add %counter, %c1 monotonic : !llvm.ptr, i32
    omp.simd {
      omp.loop_nest (%i) : i32 = (%c0) to (%c33) step (%c1) {
        %at = llvm.getelementptr %rows[%row, %i] : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.array<33 x i32>
        llvm.store %i, %at : i32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// PY: prints(r"\A<100>\n<200>\n<200>\n(<[012]>\n){3}<300>\n-3")
// PY: for i in range(3): prints(f"^<{i}>$")
// PY: printing()
func.func private @print(%value: i32) {
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %count = llvm.call @printf(%text, %value) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  return
}
func.func @printing() attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c100 = arith.constant 100 : i32
  %c200 = arith.constant 200 : i32
  %c300 = arith.constant 300 : i32
  func.call @print(%c100) : (i32) -> ()
  omp.parallel num_threads(%c2 : i32) {
    func.call @print(%c200) : (i32) -> ()
    omp.terminator
  }
  omp.simd {
    omp.loop_nest (%i) : i32 = (%c0) to (%c2) inclusive step (%c1) {
      func.call @print(%i) : (i32) -> ()
      omp.yield
    }
  }
  func.call @print(%c300) : (i32) -> ()
  return
}

// PY: prints(r"^-3 2.50 1099511627776 <%d>$")
// PY: formats(-3, 2.5, 2**40)
llvm.mlir.global internal constant @mixed("%d %.2f %lld %s\00")
func.func @formats(%a: i8, %b: f32, %c: i64) attributes {omp_simt.kernel} {
  %format = llvm.mlir.addressof @mixed : !llvm.ptr
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %count = llvm.call @printf(%format, %a, %b, %c, %text) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i8, f32, i64, !llvm.ptr) -> i32
  return
}

// The thread's block is one for all lanes. It holds the addresses of the lanes' own blocks.
// PY: heap(out(np.arange(40)[::-1]))
func.func @heap(%out: memref<40xi64>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c8 = arith.constant 8 : i64
  %c39 = arith.constant 39 : i64
  %c320 = arith.constant 320 : i64
  %table = llvm.call @malloc(%c320) : (i64) -> !llvm.ptr
  omp.simd {
    omp.loop_nest (%i) : i64 = (%c0) to (%c39) inclusive step (%c1) {
      %own = llvm.call @malloc(%c8) : (i64) -> !llvm.ptr
      llvm.store %i, %own : i64, !llvm.ptr
      %at = llvm.getelementptr %table[%i] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.ptr
      llvm.store %own, %at : !llvm.ptr, !llvm.ptr
      omp.yield
    }
  }
  omp.simd {
    omp.loop_nest (%i) : i64 = (%c0) to (%c39) inclusive step (%c1) {
      %mirror = arith.subi %c39, %i : i64
      %at = llvm.getelementptr %table[%mirror] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.ptr
      %other = llvm.load %at : !llvm.ptr -> !llvm.ptr
      %value = llvm.load %other : !llvm.ptr -> i64
      %index = arith.index_cast %i : i64 to index
      memref.store %value, %out[%index] : memref<40xi64>
      llvm.call @free(%other) : (!llvm.ptr) -> ()
      omp.yield
    }
  }
  llvm.call @free(%table) : (!llvm.ptr) -> ()
  return
}

// Thread 0 spins until thread 1, which may share its warp, has filled the data.
// PY: handshake(inout(np.array([0], i32), 1), inout(np.zeros(40, i32), 2))
func.func @handshake(%flag: !llvm.ptr, %data: !llvm.ptr) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c40 = arith.constant 40 : i32
  omp.parallel num_threads(%c2 : i32) {
    %t = llvm.call @omp_get_thread_num() : () -> i32
    %seen = llvm.alloca %c1 x i32 : (i32) -> !llvm.ptr
    %waits = arith.cmpi eq, %t, %c0 : i32
    cf.cond_br %waits, ^spin, ^work
  ^spin:
    omp.atomic.read %seen = %flag memory_order(acquire) : !llvm.ptr, !llvm.ptr, i32
    %value = llvm.load %seen : !llvm.ptr -> i32
    %unset = arith.cmpi eq, %value, %c0 : i32
    cf.cond_br %unset, ^spin, ^work
  ^work:
    omp.simd {
      omp.loop_nest (%i) : i32 = (%c0) to (%c40) step (%c1) {
        %at = llvm.getelementptr %data[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
        llvm.call @increment(%at) : (!llvm.ptr) -> ()
        omp.yield
      }
    }
    omp.atomic.write %flag = %c1 memory_order(release) : !llvm.ptr, i32
    omp.terminator
  }
  return
}

// The first lane alone reads the flag. Were the load speculated, the others would race with its store.
// PY: guarded_load(out([45 % 2]), threads=3)
func.func @guarded_load(%out: memref<1xi1>) attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c45 = arith.constant 45 : index
  %false = arith.constant false
  %true = arith.constant true
  %flag = memref.alloca() : memref<i1>
  omp.simd {
    omp.loop_nest (%i) : index = (%c0) to (%c1) step (%c1) {
      memref.store %false, %flag[] : memref<i1>
      omp.yield
    }
  }
  omp.parallel {
    omp.wsloop ordered(0) {
      omp.loop_nest (%i) : index = (%c0) to (%c45) step (%c1) {
        omp.ordered.region {
          %old = memref.load %flag[] : memref<i1>
          %new = arith.xori %old, %true : i1
          memref.store %new, %flag[] : memref<i1>
          omp.terminator
        }
        omp.yield
      }
    }
    omp.terminator
  }
  %result = memref.load %flag[] : memref<i1>
  memref.store %result, %out[%c0] : memref<1xi1>
  return
}

// One lane updates a variable of the thread. Were it kept in a register, all lanes would load it.
// PY: one_lane_updates(out([107]), 45, 7)
func.func @one_lane_updates(%out: memref<1xindex>, %n: index, %chosen: index)
    attributes {omp_simt.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %cell = memref.alloca() : memref<index>
  memref.store %c100, %cell[] : memref<index>
  omp.simd {
    omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
      %is_chosen = arith.cmpi eq, %i, %chosen : index
      scf.if %is_chosen {
        %old = memref.load %cell[] : memref<index>
        %new = arith.addi %old, %i : index
        memref.store %new, %cell[] : memref<index>
      }
      omp.yield
    }
  }
  %result = memref.load %cell[] : memref<index>
  memref.store %result, %out[%c0] : memref<1xindex>
  return
}
