# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Integer division and remainder, and float division."""

import operator

import numpy as np

from harness.catalogue import Catalogue, Type

rows = Catalogue()


def quotient(a, b):
    return abs(a) // abs(b) * np.where((a < 0) != (b < 0), -1, 1).astype(object)


def remainder(a, b):
    return a - quotient(a, b) * b


def is_defined(t):
    return lambda a, b: (b != 0) & ~((a == -(1 << (t.bits - 1))) & (b == -1))


for sign, letter in ("si", "uu"):
    for name, host in (("div", quotient), ("rem", remainder)):
        op = f"arith.{name}{sign}i"
        for bits in (8, 16, 32, 64, 128):
            t = Type(f"{letter}{bits}")
            rows.add(
                f"{name}_{sign}{bits}",
                f"{t.name} {t.name} -> {t.name}",
                f"%r = {op} %a, %b : {t}",
                host,
                "!call" if bits == 128 else f"... {name}.{sign}{max(bits, 16)} ...",
                valid=is_defined(t),
            )
            for divisor in (7, 16):
                rows.add(
                    f"{name}_{sign}{bits}_by_{divisor}",
                    f"{t.name} -> {t.name}",
                    f"%k = arith.constant {divisor} : {t} %r = {op} %a, %k : {t}",
                    lambda a, host=host, divisor=divisor: host(a, divisor),
                    f"!{name}.{sign} !bra",
                )

        # Operands that are known to be narrow.
        for narrow, bits in ((16, 64), (32, 64), (32, 128), (64, 128)):
            t = Type(f"{letter}{narrow}")
            rows.add(
                f"{name}_{sign}{bits}_of_{narrow}",
                f"{t.name} {t.name} -> {letter}{bits}",
                f"""%x = arith.ext{sign}i %a : {t} to i{bits}
                %y = arith.ext{sign}i %b : {t} to i{bits}
                %r = {op} %x, %y : i{bits}""",
                host,
                f"!{name}.{{{{[su]}}}}64 !bra" if narrow < 64 else f"... {name}.u64 !clz",
                valid=lambda a, b: b != 0,
            )

I32 = Type("i32")
for name, letter, host in (
    ("floordivsi", "i", operator.floordiv),
    ("ceildivsi", "i", lambda a, b: -(-a // b)),
    ("ceildivui", "u", lambda a, b: -(-a // b)),
):
    signature = f"{letter}32 {letter}32 -> {letter}32"
    body = f"%r = arith.{name} %a, %b : i32"
    rows.add(name, signature, body, host, "... div. !div.", valid=is_defined(I32))


def is_moderate(a, b):
    return (abs(b) > 2.0**-120) & (abs(b) < 2.0**120) & (abs(a / b) > 2.0**-120) & (abs(a) < 1e30)


for t, approximate in (("f32", "div.approx.f32"), ("f64", "... rcp.approx.ftz.f64 !div")):
    signature = f"{t} {t} -> {t}"
    rows.add(f"div_{t}", signature, f"%r = arith.divf %a, %b : {t}", np.divide, f"div.rn.{t}")
    rows.add(
        f"div_{t}_approximate",
        signature,
        f"%r = arith.divf %a, %b fastmath<afn> : {t}",
        np.divide,
        approximate,
        valid=is_moderate,
        ulp=2,
    )
    rows.add(
        f"reciprocal_{t}",
        f"{t} -> {t}",
        f"%one = arith.constant 1.0 : {t} %r = arith.divf %one, %a : {t}",
        np.reciprocal,
        f"rcp.rn.{t}",
    )
    rows.add(f"rem_{t}", signature, f"%r = arith.remf %a, %b : {t}", np.fmod, "!call")

rows.finish(globals())
