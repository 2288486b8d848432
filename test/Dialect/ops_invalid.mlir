// RUN: simt-opt %s --split-input-file --verify-diagnostics

func.func @width(%p: i1) {
  // expected-error @+1 {{expected a width of 1, 2, 4, 8, 16 or 32, but got 12}}
  %bits = omp_simt.ballot %p width 12
  return
}

// -----

func.func @empty_mask() {
  %none = arith.constant 0 : i32
  // expected-error @+1 {{expected a mask with at least one lane, but got 0}}
  omp_simt.barrier mask %none
  return
}

// -----

func.func @lane(%x: f32) {
  %c32 = arith.constant 32 : i32
  // expected-error @+1 {{expected a lane from 0 to 31, but got 32}}
  %y = omp_simt.shuffle_xor %x, %c32 : f32
  return
}

// -----

func.func @once_results(%x: f32) {
  // expected-error @+1 {{expected its region to yield ('i32'), but got ('f32')}}
  %y = omp_simt.once -> i32 {
    omp_simt.yield %x : f32
  }
  return
}

// -----

func.func @barrier_in_once() {
  omp_simt.once {
    // expected-error @+1 {{waits for lanes that do not run the enclosing 'omp_simt.once'}}
    omp_simt.barrier
    omp_simt.yield
  }
  return
}

// -----

func.func @alignment(%bytes: i64) {
  // expected-error @+1 {{expected a power of two as alignment, but got 12}}
  %address = omp_simt.stack_alloc %bytes align 12
  return
}

// -----

func.func @sizeless() {
  // expected-error @+1 {{expected an LLVM type with a size, but got 'index'}}
  %address = omp_simt.lane_alloc index align 8
  return
}

// -----

func.func @slot(%counter: memref<i32>) {
  // expected-error @+1 {{expected a slot of type 'i32', but got 'i64'}}
  %slot = omp_simt.append %counter : memref<i32> -> i64
  return
}

// -----

// expected-error @+1 {{expected a kernel to return nothing, but it returns 'i32'}}
func.func @result(%x: i32) -> i32 attributes {omp_simt.kernel} {
  return %x : i32
}

// -----

// expected-error @+1 {{expected 'omp_simt.kernel' on a function with a body}}
func.func private @declaration() attributes {omp_simt.kernel}

// -----

// expected-error @+1 {{expected 'omp_simt.lanes' to be 1, 2, 4, 8, 16 or 32, but got 64}}
func.func private @lanes() attributes {omp_simt.lanes = 64}

// -----

// expected-error @+1 {{unknown attribute 'omp_simt.kernal'}}
func.func private @misspelt() attributes {omp_simt.kernal}

// -----

// expected-error @+1 {{unknown launch field "blocks"}}
func.func private @launch() attributes {omp_simt.launch = {blocks = 1}}

// -----

// expected-error @+1 {{module was lowered for version 7 : i64 of the stack convention, but this compiler uses 1}}
module attributes {omp_simt.conventions = {stack = 7}} {}
