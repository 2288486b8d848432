# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
# RUN: %run-kernels %t.mlir --arch=sm_75
"""Conversions between integers and floats, of widths, and of bits."""

from fractions import Fraction

import ml_dtypes
import numpy as np

from harness.catalogue import Catalogue, Type

rows = Catalogue()
FLOATS = [Type(name) for name in ("f16", "bf16", "f32", "f64")]


def round_once(t):
    """To nearest even, without the second rounding of a way through `float`."""
    info = ml_dtypes.finfo(t.dtype)

    def convert(number):
        if not np.isfinite(float(number)) or number == 0:
            return float(number)
        size = abs(number).bit_length() if isinstance(number, int) else np.frexp(number)[1]
        unit = Fraction(2) ** (max(int(size), info.minexp + 1) - info.nmant - 1)
        size = abs(round(Fraction(number) / unit)) * unit
        return np.copysign(float(size) if size < 2**1024 else np.inf, float(number))

    return lambda a: np.array([convert(number) for number in a.tolist()])


def fits(t):
    low = -(1 << (t.bits - 1)) if t.name[0] == "i" else 0
    high = low + (1 << t.bits)
    return lambda a: [np.isfinite(x) and low <= int(x) < high for x in a.astype(float)]


for f in FLOATS:
    for sign, letter in ("si", "uu"):
        for bits in (8, 16, 32, 64, 128):
            t = Type(f"{letter}{bits}")
            register = f"{sign}{max(bits, 16)}"
            # Halfway between two floats, and just above that.
            ties = [
                (1 << (bits - 2)) + (1 << (bits - 2 - p)) for p in (8, 11, 24, 53) if p < bits - 2
            ]
            rows.add(
                f"{t.name}_to_{f}",
                f"{t.name} -> {f}",
                f"%r = arith.{sign}itofp %a : {t} to {f}",
                round_once(f),
                f"cvt.rn.{f}.{register}" if bits < 128 else "!call",
                extra=[*ties, *(tie + 1 for tie in ties)],
            )
            powers = [
                2.0**e * scale for e in (bits - 1, bits // 2) for scale in (1, -1, 0.99, 1.99)
            ]
            rows.add(
                f"{f}_to_{t.name}",
                f"{f} -> {t.name}",
                f"%r = arith.fpto{sign}i %a : {f} to {t}",
                lambda a: [int(x) for x in a.astype(float)],
                f"cvt.rzi.{register}.{f}" if bits < 128 else "!call",
                valid=fits(t),
                extra=powers,
            )

    for wide in FLOATS:
        if wide.bits <= f.bits:
            continue
        rows.add(
            f"{f}_to_{wide}",
            f"{f} -> {wide}",
            f"%r = arith.extf %a : {f} to {wide}",
            lambda a: a.astype(float),
            f"cvt.{wide}.{f}",
        )
        rows.add(
            f"{wide}_to_{f}",
            f"{wide} -> {f}",
            f"%r = arith.truncf %a : {wide} to {f}",
            round_once(f),
            f"cvt.rn.{f}.{wide}",
            extra=[1 + 2.0**-p + above for p in (8, 11, 24) for above in (0, 2.0**-40)],
        )

    same = Type(f"i{f.bits}")
    rows.add(
        f"bits_of_{f}",
        f"{f} -> {same}",
        f"%r = arith.bitcast %a : {f} to {same}",
        lambda a, same=same: a.view(same.dtype),
        "",
    )
    rows.add(
        f"bits_to_{f}",
        f"{same} -> {f}",
        f"%r = arith.bitcast %a : {same} to {f}",
        lambda a, same=same, f=f: same.encode(a).view(f.dtype),
        "",
        bits=True,
    )

# The sum keeps the load from doing the extension.
for narrow, bits in ((8, 16), (8, 32), (16, 32), (8, 64), (16, 64), (32, 64)):
    t = f"i{bits}"
    for sign, letter in ("si", "uu"):
        rows.add(
            f"extend_in_register_{sign}{narrow}_{bits}",
            f"{t} {t} -> {t}",
            f"""%s = arith.addi %a, %b : {t}
            %x = arith.trunci %s : {t} to i{narrow}
            %r = arith.ext{sign}i %x : i{narrow} to {t}""",
            lambda a, b, part=f"{letter}{narrow}": Type(part).wrap(a + b),
            f"add cvt.s{bits}.s{narrow}" if sign == "s" else f"add and.b{bits}",
        )

rows.add(
    "pack_64",
    "u32 u32 -> u64",
    """%k = arith.constant 32 : i64
    %x = arith.extui %a : i32 to i64
    %y = arith.extui %b : i32 to i64
    %h = arith.shli %y, %k : i64
    %r = arith.ori %h, %x : i64""",
    lambda a, b: b << 32 | a,
    "",
)
rows.add(
    "unpack_64",
    "u64 u64 -> u32",
    """%k = arith.constant 32 : i64
    %s = arith.addi %a, %b : i64
    %h = arith.shrui %s, %k : i64
    %x = arith.trunci %h : i64 to i32
    %y = arith.trunci %s : i64 to i32
    %r = arith.muli %x, %y : i32""",
    lambda a, b: ((a + b) >> 32) * (a + b),
    "add.s64 cvt.u32.u64 mul.lo.s32",
)

rows.finish(globals())
