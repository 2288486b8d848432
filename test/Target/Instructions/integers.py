# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Bit counts, shifts, minimum, maximum and sign."""

import operator

import numpy as np

from harness.catalogue import Catalogue

rows = Catalogue()


def each(function):
    return np.vectorize(function, otypes=[object])


for bits in (8, 16, 32, 64, 128):
    t, u, register = f"i{bits}", f"u{bits}", min(max(bits, 32), 64)
    for name, host, ptx in (
        ("ctlz", lambda a, bits=bits: bits - a.bit_length(), f"... clz.b{register} !bra"),
        (
            "cttz",
            lambda a, bits=bits: (a & -a).bit_length() - 1 if a else bits,
            f"... brev.b{register} ... clz.b{register} !bra",
        ),
        ("ctpop", int.bit_count, f"... popc.b{register} !bra"),
    ):
        rows.add(f"{name}_{bits}", f"{u} -> {u}", f"%r = math.{name} %a : {t}", each(host), ptx)

    for sign, letter in ("si", "uu"):
        signature = f"{letter}{bits} {letter}{bits} -> {letter}{bits}"
        for name, host in (("min", np.minimum), ("max", np.maximum)):
            rows.add(
                f"{name}_{sign}{bits}",
                signature,
                f"%r = arith.{name}{sign}i %a, %b : {t}",
                host,
                f"{name}.{sign}{max(bits, 16)}" if bits < 128 else "!bra",
            )

    masked = f"%k = arith.constant {bits - 1} : {t} %by = arith.andi %b, %k : {t}"
    for name, operand, host, ptx in (
        ("shli", u, operator.lshift, "shl.b"),
        ("shrui", u, operator.rshift, "shr.u"),
        ("shrsi", t, operator.rshift, "shr.s"),
    ):
        rows.add(
            f"{name}_{bits}",
            f"{operand} {u} -> {operand}",
            f"{masked} %r = arith.{name} %a, %by : {t}",
            lambda a, b, host=host, bits=bits: host(a, b % bits),
            f"... {ptx} !bra",
        )

    rows.add(
        f"abs_{bits}",
        f"{t} -> {t}",
        f"%r = math.absi %a : {t}",
        abs,
        f"abs.s{max(bits, 16)}" if bits < 128 else "!bra",
    )

for t in ("i32", "i64"):
    rows.add(
        f"sign_{t}",
        f"{t} -> {t}",
        f"""%zero = arith.constant 0 : {t}
        %above = arith.cmpi sgt, %a, %zero : {t}
        %below = arith.cmpi slt, %a, %zero : {t}
        %x = arith.extui %above : i1 to {t}
        %y = arith.extui %below : i1 to {t}
        %r = arith.subi %x, %y : {t}""",
        np.sign,
        "shr setp.ne selp or",
    )
    rows.add(
        f"power_{t}",
        f"{t} i8 -> {t}",
        f"%e = arith.extsi %b : i8 to {t} %r = math.ipowi %a, %e : {t}",
        each(lambda a, b: a**b if b >= 0 else a**-b * (abs(a) == 1)),
        "!call",
        valid=lambda a, b: (a != 0) | (b >= 0),
    )

rows.add(
    "rotate_32",
    "u32 u32 -> u32",
    "%r = llvm.intr.fshl(%a, %a, %b) : (i32, i32, i32) -> i32",
    lambda a, b: a << b % 32 | a >> 32 - b % 32,
    "shf.l.wrap.b32",
)
rows.add(
    "reverse_32",
    "u32 -> u32",
    "%r = llvm.intr.bitreverse(%a) : (i32) -> i32",
    each(lambda a: int(f"{a:032b}"[::-1], 2)),
    "brev.b32",
)
rows.add(
    "bit_field",
    "u32 -> u32",
    """%k = arith.constant 5 : i32
    %mask = arith.constant 127 : i32
    %x = arith.shrui %a, %k : i32
    %r = arith.andi %x, %mask : i32""",
    lambda a: a >> 5 & 127,
    "bfe.u32",
)
rows.add(
    "carry_64",
    "u64 u64 -> u32",
    "%s, %p = arith.addui_extended %a, %b : i64, i1 %r = arith.extui %p : i1 to i32",
    lambda a, b: (a + b) >> 64,
    "add.s64 setp.lt.u64 selp",
)
rows.add(
    "add_128",
    "i128 i128 -> i128",
    "%r = arith.addi %a, %b : i128",
    operator.add,
    "add.cc.s64 addc",
)

rows.finish(globals())
