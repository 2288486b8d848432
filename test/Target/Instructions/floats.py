# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
# RUN: %run-kernels %t.mlir --arch=sm_75
"""Float arithmetic that PTX has instructions for, and classification."""

from fractions import Fraction

import ml_dtypes
import numpy as np

from harness.catalogue import Catalogue, Type

rows = Catalogue()


def is_normal(a):
    return np.isfinite(a) & (abs(a) >= ml_dtypes.finfo(a.dtype).tiny)


def round_away(a):
    whole = np.trunc(a)
    return np.where(abs(a - whole) >= 0.5, whole + np.sign(a), whole)


def ordering_zeros(choose, sign):
    """`choose`, for which -0 is less than +0."""
    return lambda a, b: np.where(a == b, np.where(np.signbit(a) == (sign < 0), a, b), choose(a, b))


def fused(a, b, c):
    def one(x, y, z):
        exact = Fraction(x) * Fraction(y) + Fraction(z)
        # Fractions have no negative zero.
        return float(exact) if exact else x * y + z

    return np.array(list(map(one, a.tolist(), b.tolist(), c.tolist())))


def is_small(a, b, c):
    return (abs(a) < 1e9) & (abs(b) < 1e9) & (abs(c) < 1e9)


for t in map(Type, ("f16", "bf16", "f32", "f64")):
    unary, binary, is_full = f"{t} -> {t}", f"{t} {t} -> {t}", t.bits >= 32
    for name, host, test in (
        ("isinf", np.isinf, "infinite"),
        ("isfinite", np.isfinite, "finite"),
        ("isnan", np.isnan, "notanumber"),
        ("isnormal", is_normal, "normal"),
    ):
        rows.add(
            f"{name}_{t}",
            f"{t} -> i32",
            f"%p = math.{name} %a : {t} %r = arith.extui %p : i1 to i32",
            host,
            f"testp.{test}.{t} {'setp and.pred' * (test == 'normal')} selp" if is_full else "!bra",
        )
    # Fortran's `ieee_is_normal` is true of zero.
    for name, classes, host in (
        ("normal", 360, lambda a: is_normal(a) | (a == 0)),
        ("subnormal", 144, lambda a: np.isfinite(a) & ~is_normal(a) & (a != 0)),
    ):
        rows.add(
            f"class_{name}_{t}",
            f"{t} -> i32",
            f"""%p = "llvm.intr.is.fpclass"(%a) {{bit = {classes} : i32}} : ({t}) -> i1
            %r = arith.extui %p : i1 to i32""",
            host,
            f"testp.{name}.{t} selp.b32" if is_full else "!bra",
        )

    for name, host in (("add", np.add), ("sub", np.subtract), ("mul", np.multiply)):
        rows.add(f"{name}_{t}", binary, f"%r = arith.{name}f %a, %b : {t}", host, f"{name}.rn.{t}")
    for name, host, ptx in (
        ("minnumf", ordering_zeros(np.fmin, -1), f"min.{t}"),
        ("maxnumf", ordering_zeros(np.fmax, 1), f"max.{t}"),
        ("minimumf", ordering_zeros(np.minimum, -1), f"min.NaN.{t}" if t.bits < 64 else "!bra"),
        ("maximumf", ordering_zeros(np.maximum, 1), f"max.NaN.{t}" if t.bits < 64 else "!bra"),
    ):
        rows.add(f"{name}_{t}", binary, f"%r = arith.{name} %a, %b : {t}", host, ptx)
    rows.add(
        f"copysign_{t}",
        binary,
        f"%r = math.copysign %a, %b : {t}",
        np.copysign,
        f"copysign.{t}" if is_full else "!bra",
    )

    for op, host, ptx in (
        ("arith.negf", np.negative, f"neg.{t}"),
        ("math.absf", abs, f"abs.{t}"),
        ("math.floor", np.floor, f"cvt.rmi.{t}.{t}"),
        ("math.ceil", np.ceil, f"cvt.rpi.{t}.{t}"),
        ("math.trunc", np.trunc, f"cvt.rzi.{t}.{t}"),
        ("math.roundeven", np.rint, f"cvt.rni.{t}.{t}"),
        ("math.round", round_away, "!bra"),
        ("math.sqrt", np.sqrt, f"sqrt.rn.{t}" if is_full else "... sqrt.rn.f32 ..."),
    ):
        below_half = np.nextafter(t.dtype(0.5), t.dtype(0))
        rows.add(
            f"{op.split('.')[1]}_{t}", unary, f"%r = {op} %a : {t}", host, ptx, extra=[below_half]
        )

    ternary = f"{t} {t} {t} -> {t}"
    rows.add(f"fma_{t}", ternary, f"%r = math.fma %a, %b, %c : {t}", fused, f"fma.rn.{t}", is_small)
    contract = "fastmath<contract>"
    rows.add(
        f"contracted_{t}",
        ternary,
        f"%p = arith.mulf %a, %b {contract} : {t} %r = arith.addf %p, %c {contract} : {t}",
        fused,
        f"fma.rn.{t}",
        is_small,
    )
    rows.add(
        f"not_contracted_{t}",
        ternary,
        f"%p = arith.mulf %a, %b : {t} %r = arith.addf %p, %c : {t}",
        lambda a, b, c: a * b + c,
        f"mul.rn.{t} add.rn.{t}",
    )
    rows.add(
        f"clamp_{t}",
        ternary,
        f"%r = math.clampf %a to [%b, %c] : {t}",
        lambda a, b, c: np.minimum(np.maximum(a, b), c),
        "!bra",
        valid=lambda a, b, c: (b < c) & (a != 0),
    )

rows.add(
    "sqrt_f32_approximate",
    "f32 -> f32",
    "%r = math.sqrt %a fastmath<afn> : f32",
    np.sqrt,
    "sqrt.approx.f32",
    ulp=2,
)

rows.finish(globals())
