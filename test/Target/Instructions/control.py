# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Switches, calls and constant tables."""

import numpy as np

from harness.catalogue import Catalogue

PRIMES = [2, 3, 5, 7, 11, 13, 17, 19]
rows = Catalogue(f"""
!record = !llvm.struct<(i8, f64, array<2 x i32>)>
memref.global "private" constant @primes : memref<8xi32> = dense<{PRIMES}>

llvm.func internal @swap(%in: !record) -> !record attributes {{no_inline}} {{
  %x = llvm.extractvalue %in[2, 0] : !record
  %y = llvm.extractvalue %in[2, 1] : !record
  %half = llvm.insertvalue %y, %in[2, 0] : !record
  %out = llvm.insertvalue %x, %half[2, 1] : !record
  llvm.return %out : !record
}}

llvm.func internal @weigh(%count: i32, ...) -> f64 attributes {{no_inline}} {{
  %one = llvm.mlir.constant(1 : i32) : i32
  %list = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  llvm.intr.vastart %list : !llvm.ptr
  %x = llvm.va_arg %list : (!llvm.ptr) -> i32
  %y = llvm.va_arg %list : (!llvm.ptr) -> f64
  llvm.intr.vaend %list : !llvm.ptr
  %sum = llvm.add %x, %count : i32
  %weight = llvm.sitofp %sum : i32 to f64
  %product = llvm.fmul %weight, %y : f64
  llvm.return %product : f64
}}
""")
LOW_BITS = """%k = arith.constant 7 : i32
  %low = arith.andi %a, %k : i32
  %at = arith.index_cast %low : i32 to index"""

rows.add(
    "constant_table",
    "u32 -> i32",
    f"""{LOW_BITS} %table = memref.get_global @primes : memref<8xi32>
    %r = memref.load %table[%at] : memref<8xi32>""",
    lambda a: np.array(PRIMES)[(a & 7).astype(int)],
    "!local",
)
rows.add(
    "constant_table_folds",
    "i32 -> i32",
    """%at = arith.constant 4 : index
    %table = memref.get_global @primes : memref<8xi32>
    %x = memref.load %table[%at] : memref<8xi32>
    %r = arith.addi %a, %x : i32""",
    lambda a: a + 11,
    "add.s32",
)


def switch(cases):
    arms = "\n".join(f"case {n} {{ %x = {op} scf.yield %x : i32 }}" for n, op in enumerate(cases))
    return f"{LOW_BITS} %r = scf.index_switch %at -> i32 {arms} default {{ scf.yield %k : i32 }}"


rows.add(
    "switch_of_constants",
    "u32 -> i32",
    switch(f"arith.constant {prime} : i32" for prime in PRIMES[:6]),
    lambda a: np.array([*PRIMES[:6], 7, 7])[(a & 7).astype(int)],
    "... mul.wide.u32 !brx",
    extra=range(8),
)
OPERATIONS = ("addi", "subi", "muli", "andi", "ori", "xori")
rows.add(
    "switch_of_code",
    "u32 u32 -> u32",
    switch(f"arith.{name} %a, %b : i32" for name in OPERATIONS),
    lambda a, b: np.choose((a & 7).astype(int), [a + b, a - b, a * b, a & b, a | b, a ^ b, 7, 7]),
    "... brx.idx ...",
    extra=range(8),
)
rows.add(
    "call_with_aggregate",
    "i32 i32 f64 -> f64",
    """%empty = llvm.mlir.zero : !record
    %one = llvm.insertvalue %a, %empty[2, 0] : !record
    %two = llvm.insertvalue %b, %one[2, 1] : !record
    %in = llvm.insertvalue %c, %two[1] : !record
    %out = llvm.call @swap(%in) : (!record) -> !record
    %x = llvm.extractvalue %out[2, 0] : !record
    %y = llvm.extractvalue %out[1] : !record
    %z = arith.sitofp %x : i32 to f64
    %r = arith.addf %y, %z : f64""",
    lambda a, b, c: b.astype(float) + c,
    "... st.param !local call.uni !local",
)
rows.add(
    "call_with_variable_arguments",
    "i16 f64 -> f64",
    """%two = arith.constant 2 : i32
    %x = arith.extsi %a : i16 to i32
    %r = llvm.call @weigh(%two, %x, %b) vararg(!llvm.func<f64 (i32, ...)>)
      : (i32, i32, f64) -> f64""",
    lambda a, b: (a + 2).astype(float) * b,
    "... call.uni ...",
)

rows.finish(globals())
