# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""The functions of the math and complex dialects, and of the C library."""

import math

import numpy as np

from harness.catalogue import Catalogue

rows = Catalogue(
    """
    !pair = !llvm.struct<(f64, f64)>
    llvm.func @tgamma(f64) -> f64
    llvm.func @sqrtf(f32) -> f32
    llvm.func @hypotf(f32, f32) -> f32
    llvm.func @__divdc3(f64, f64, f64, f64) -> !pair
    """
    + "\n".join(
        f"llvm.func @c{name}{h}(!pair) -> !pair"
        for name in ("sin", "cos", "tan", "asin", "acos", "atan")
        for h in ("", "h")
    )
)
INLINE = "!call"


def precisely(function):
    return lambda *arrays: function(*(a.astype(np.longdouble) for a in arrays)).astype(float)


# The bounds are libdevice's, and one for the host.
UNARY = {
    "acos": (np.arccos, 3),
    "acosh": (np.arccosh, 5),
    "asin": (np.arcsin, 3),
    "asinh": (np.arcsinh, 4),
    "atan": (np.arctan, 3),
    "atanh": (np.arctanh, 4),
    "cbrt": (np.cbrt, 2),
    "cos": (np.cos, 3),
    "cosh": (np.cosh, 3),
    "erf": (np.vectorize(math.erf), 3),
    "erfc": (np.vectorize(math.erfc), 6),
    "exp": (np.exp, 3),
    "exp2": (np.exp2, 3),
    "expm1": (np.expm1, 2),
    "log": (np.log, 2),
    "log10": (np.log10, 3),
    "log1p": (np.log1p, 2),
    "log2": (np.log2, 2),
    "rsqrt": (lambda a: 1 / np.sqrt(a), 3),
    "sin": (np.sin, 3),
    "sinh": (np.sinh, 4),
    "tan": (np.tan, 5),
    "tanh": (np.tanh, 3),
}

for t in ("f32", "f64"):
    for name, (host, ulp) in UNARY.items():
        body = f"%r = math.{name} %a : {t}"
        rows.add(f"{name}_{t}", f"{t} -> {t}", body, precisely(host), "...", ulp=ulp)
    for name, host, ulp in (("atan2", np.arctan2, 4), ("powf", np.power, 5)):
        body = f"%r = math.{name} %a, %b : {t}"
        rows.add(f"{name}_{t}", f"{t} {t} -> {t}", body, precisely(host), "...", ulp=ulp)
    rows.add(
        f"sincos_{t}",
        f"{t} -> 2x{t}",
        f"%s, %k = math.sincos %a : {t} %r = vector.from_elements %s, %k : vector<2x{t}>",
        precisely(lambda a: np.stack([np.sin(a), np.cos(a)], 1)),
        "...",
        ulp=3,
    )
    rows.add(
        f"square_{t}",
        f"{t} -> {t}",
        f"%two = arith.constant 2.0 : {t} %r = math.powf %a, %two : {t}",
        np.square,
        f"mul.rn.{t}",
    )
    rows.add(
        f"cube_{t}",
        f"{t} -> {t}",
        f"%k = arith.constant 3 : i32 %r = math.fpowi %a, %k : {t}, i32",
        lambda a: a * (a * a),
        f"mul.rn.{t} mul.rn.{t}",
    )
    for name, op in (
        ("fpowi", f"math.fpowi %a, %e : {t}, i32"),
        ("powi", f"llvm.intr.powi(%a, %e) : ({t}, i32) -> {t}"),
    ):
        rows.add(
            f"{name}_{t}",
            f"{t} i8 -> {t}",
            f"%e = arith.extsi %b : i8 to i32 %r = {op}",
            precisely(np.power),
            INLINE,
            valid=lambda a, b: (abs(b) < 10) & (abs(a) > 1e-3) & (abs(a) < 1e3),
            ulp=8,
        )
    rows.add(
        f"folded_{t}",
        f"{t} -> {t}",
        f"%k = arith.constant 8.0 : {t} %e = math.log2 %k : {t} %r = arith.mulf %a, %e : {t}",
        lambda a: a * 3,
        f"mul.rn.{t}",
    )

for t in ("f16", "bf16", "4xf32", "2x2xf64"):
    mlir = f"vector<{t}>" if "x" in t else t
    for name in ("exp", "erf"):
        body = f"%r = math.{name} %a : {mlir}"
        rows.add(f"{name}_{t}", f"{t} -> {t}", body, precisely(UNARY[name][0]), INLINE, ulp=3)

for name, ptx in (
    ("sin", "sin.approx.f32"),
    ("cos", "cos.approx.f32"),
    ("exp", "mul ex2.approx.f32"),
    ("log", "lg2.approx.f32 mul"),
):
    rows.add(
        f"{name}_approximate",
        "f32 -> f32",
        f"%r = math.{name} %a fastmath<afn> : f32",
        precisely(UNARY[name][0]),
        ptx,
        valid=lambda a: abs(a) < 3,
        atol=1e-6,
        rtol=1e-6,
    )

rows.add(
    "c_tgamma",
    "f64 -> f64",
    "%r = llvm.call @tgamma(%a) : (f64) -> f64",
    np.vectorize(math.gamma),
    "...",
    valid=lambda a: (a > 1e-9) & (a < 100),
    ulp=16,
)
rows.add("c_sqrt", "f32 -> f32", "%r = llvm.call @sqrtf(%a) : (f32) -> f32", np.sqrt, "sqrt.rn.f32")
rows.add(
    "c_hypot",
    "f32 f32 -> f32",
    "%r = llvm.call @hypotf(%a, %b) : (f32, f32) -> f32",
    precisely(np.hypot),
    INLINE,
    ulp=4,
)


def is_off_the_axes(a, *_):
    return (a.real != 0) & (a.imag != 0)


for t, rtol in (("c32", 1e-5), ("c64", 1e-13)):
    mlir, real = f"complex<f{t[1:]}>", f"f{t[1:]}"
    for name, host in (("mul", np.multiply), ("div", np.divide), ("pow", np.power)):
        body = f"%r = complex.{name} %a, %b : {mlir}"
        rows.add(f"{name}_{t}", f"{t} {t} -> {t}", body, host, "...", is_off_the_axes, rtol=rtol)
    for name in ("exp", "log", "sqrt", "sin", "cos", "tanh", "conj"):
        body = f"%r = complex.{name} %a : {mlir}"
        rows.add(f"{name}_{t}", f"{t} -> {t}", body, getattr(np, name), "...", rtol=rtol)
    rows.add(f"abs_{t}", f"{t} -> {real}", f"%r = complex.abs %a : {mlir}", abs, INLINE, rtol=rtol)

TO_COMPLEX = """
  %re = llvm.extractvalue %w[0] : !pair
  %im = llvm.extractvalue %w[1] : !pair
  %r = complex.create %re, %im : complex<f64>
"""
for name in ("sin", "cos", "tan", "asin", "acos", "atan"):
    for function in (name, name + "h"):
        rows.add(
            f"c_c{function}",
            "c64 -> c64",
            f"""%z = builtin.unrealized_conversion_cast %a : complex<f64> to !pair
            %w = llvm.call @c{function}(%z) : (!pair) -> !pair {TO_COMPLEX}""",
            getattr(np, "arc" + function[1:] if function[0] == "a" else function),
            "...",
            is_off_the_axes,
            rtol=1e-13,
        )
rows.add(
    "c_divdc3",
    "f64 f64 f64 f64 -> c64",
    f"%w = llvm.call @__divdc3(%a, %b, %c, %d) : (f64, f64, f64, f64) -> !pair {TO_COMPLEX}",
    lambda a, b, c, d: (a + 1j * b) / (c + 1j * d),
    INLINE,
    valid=lambda *parts: np.all([(abs(x) > 1e-9) & (abs(x) < 1e9) for x in parts], axis=0),
    rtol=1e-14,
)

rows.finish(globals())
