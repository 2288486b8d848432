# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Low, high and wide products."""

import operator

from harness.catalogue import Catalogue

rows = Catalogue()

for bits in (16, 32, 64):
    t, wide = f"i{bits}", f"i{2 * bits}"
    rows.add(
        f"low_{bits}",
        f"{t} {t} -> {t}",
        f"%r = arith.muli %a, %b : {t}",
        operator.mul,
        f"mul.lo.s{bits}",
    )
    rows.add(
        f"multiply_add_{bits}",
        f"{t} {t} {t} -> {t}",
        f"%p = arith.muli %a, %b : {t} %r = arith.addi %p, %c : {t}",
        lambda a, b, c: a * b + c,
        f"mad.lo.s{bits}",
    )

    for sign, letter in ("si", "uu"):
        narrow, double = f"{letter}{bits}", f"{letter}{2 * bits}"
        product = f"""
          %x = arith.ext{sign}i %a : {t} to {wide}
          %y = arith.ext{sign}i %b : {t} to {wide}
          %p = arith.muli %x, %y : {wide}
        """
        rows.add(
            f"high_{sign}{bits}",
            f"{narrow} {narrow} -> {narrow}",
            f"%low, %r = arith.mul{sign}i_extended %a, %b : {t}",
            lambda a, b, bits=bits: (a * b) >> bits,
            f"mul.hi.{sign}{bits}",
        )
        rows.add(
            f"high_by_shift_{sign}{bits}",
            f"{narrow} {narrow} -> {narrow}",
            f"""{product} %k = arith.constant {bits} : {wide}
            %h = arith.shr{sign}i %p, %k : {wide}
            %r = arith.trunci %h : {wide} to {t}""",
            lambda a, b, bits=bits: (a * b) >> bits,
            f"mul.hi.{sign}{bits}",
        )
        rows.add(
            f"wide_{sign}{bits}",
            f"{narrow} {narrow} -> {double}",
            product.replace("%p", "%r"),
            operator.mul,
            f"mul.wide.{sign}{bits}" if bits < 64 else f"mul.hi.{sign}64 mul.lo.s64",
        )
        if bits < 64:
            rows.add(
                f"wide_add_{sign}{bits}",
                f"{narrow} {narrow} {double} -> {double}",
                f"{product} %r = arith.addi %p, %c : {wide}",
                lambda a, b, c: a * b + c,
                f"mad.wide.{sign}{bits}",
            )

rows.add(
    "low_128",
    "i128 i128 -> i128",
    "%r = arith.muli %a, %b : i128",
    operator.mul,
    "mul.hi.u64 mad.lo.s64 mad.lo.s64 mul.lo.s64",
)

rows.finish(globals())
