# RUN: %run-program --no-check -- %python %s %S/Inputs/conformance.py %S/Inputs/cuda_driver.py
"""Floating-point instructions and conversions, against exact rational arithmetic."""

import math
import operator
from fractions import Fraction

import numpy as np
from conformance import FORMATS, case, clamp, rounded, run_cases, smallest_normal, to_integer, width

MODES = ["rn", "rz", "rm", "rp"]
INTEGERS = ["u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64"]
np.seterr(all="ignore")


def negative(a):
    return math.copysign(1, a) < 0


def fused(a, b, c, t, mode):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    if exact := Fraction(a) * Fraction(b) + Fraction(c):
        return rounded(exact, t, mode)
    signs = {negative(a) != negative(b), negative(c)}
    return -0.0 if signs == {True} or (len(signs) == 2 and mode == "rm") else 0.0


def multiply(a, b, t, mode):
    return fused(a, b, math.copysign(0, a * b), t, mode)


def divide(a, b, t, mode):
    if a and b and math.isfinite(a) and math.isfinite(b):
        return rounded(Fraction(a) / Fraction(b), t, mode)
    return float(np.float64(a) / b)


def root(a, t, mode):
    if not 0 < a < math.inf:
        return math.nan if a < 0 else a
    scaled = int(Fraction(a) * 4**700)
    whole = math.isqrt(scaled)
    return rounded(Fraction(2 * whole + (whole * whole != scaled), 2**701), t, mode)


def flushed(function, t):
    def flush(a):
        return math.copysign(0, a) if abs(a) < smallest_normal(t) else a

    def expected(*sources):
        result = function(*map(flush, sources))
        # Whether a result that rounds up to the smallest normal is flushed is left open.
        return None if abs(result) == smallest_normal(t) else flush(result)

    return expected


def saturated(function):
    return lambda *sources: min(result, 1.0) if (result := function(*sources)) > 0 else 0.0


def with_modifiers(opcode, t, arity, function, modifiers=()):
    types = " ".join([t] * (arity + 1))
    case(f"{opcode}.{t}", types, function)
    if "ftz" in modifiers and t in ("f16", "f32"):
        case(f"{opcode}.ftz.{t}", types, flushed(function, t))
    if "sat" in modifiers and t in ("f16", "f32"):
        case(f"{opcode}.sat.{t}", types, saturated(function))
    if width(t) == 16:
        pairs = types.replace(t, t + "x2")
        case(f"{opcode}.{t}x2", pairs, lambda *sources: tuple(map(function, *sources)))


def arithmetic(t, mode):
    both = ("ftz", "sat") if mode in ("rn", "rm") else ()
    with_modifiers(f"add.{mode}", t, 2, lambda a, b: fused(a, 1.0, b, t, mode), both)
    with_modifiers(f"sub.{mode}", t, 2, lambda a, b: fused(a, 1.0, -b, t, mode))
    with_modifiers(f"mul.{mode}", t, 2, lambda a, b: multiply(a, b, t, mode), both)
    with_modifiers(f"fma.{mode}", t, 3, lambda a, b, c: fused(a, b, c, t, mode), both)
    if width(t) > 16:
        with_modifiers(f"div.{mode}", t, 2, lambda a, b: divide(a, b, t, mode), both[:1])
        with_modifiers(f"rcp.{mode}", t, 1, lambda a: divide(1.0, a, t, mode))
        with_modifiers(f"sqrt.{mode}", t, 1, lambda a: root(a, t, mode), both[:1])


def extremum(pick, t):
    def of_numbers(a, b):
        numbers = [x for x in (a, b) if not math.isnan(x)]
        return pick(numbers, key=lambda x: (x, not negative(x)), default=math.nan)

    def magnitude(a, b):
        return math.copysign(of_numbers(abs(a), abs(b)), -(negative(a) != negative(b)))

    name = pick.__name__
    with_modifiers(name, t, 2, of_numbers, ["ftz"])
    if t != "f64":
        with_modifiers(
            f"{name}.NaN", t, 2, lambda a, b: math.nan if a != a or b != b else of_numbers(a, b)
        )
    if t == "f32":
        case(f"{name}.xorsign.abs.f32", "f32 f32 f32", magnitude)


def comparison(name, t):
    relation = getattr(operator, name)
    types = f"pred {t} {t}"
    case(f"setp.{name}.{t}", types, lambda a, b: a == a and b == b and relation(a, b))
    case(f"setp.{name}u.{t}", types, lambda a, b: a != a or b != b or relation(a, b))


def without_rounding(t):
    with_modifiers("neg", t, 1, operator.neg, ["ftz"])
    with_modifiers("abs", t, 1, abs, ["ftz"])
    extremum(min, t)
    extremum(max, t)
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        comparison(name, t)
    case(f"setp.num.{t}", f"pred {t} {t}", lambda a, b: a == a and b == b)
    case(f"setp.nan.{t}", f"pred {t} {t}", lambda a, b: a != a or b != b)
    if width(t) == 16:
        pairs = f"{t}x2 {t}x2"
        case(f"setp.lt.{t}x2 p|d, a, b", f"pred {pairs}", lambda a, b: a[1] < b[1])
        case(f"set.lt.{t}x2.{t}x2", f"{t}x2 {pairs}", lambda a, b: tuple(map(operator.lt, a, b)))
        case(
            f"set.gt.u32.{t}x2",
            f"u32 {pairs}",
            lambda a, b: 0xFFFF * (a[0] > b[0]) + 0xFFFF0000 * (a[1] > b[1]),
        )
        return
    tiny = smallest_normal(t)
    case(f"copysign.{t}", f"{t} {t} {t}", lambda a, b: math.copysign(b, a))
    case(f"testp.finite.{t}", f"pred {t}", math.isfinite)
    case(f"testp.infinite.{t}", f"pred {t}", math.isinf)
    case(f"testp.number.{t}", f"pred {t}", lambda a: a == a)
    case(f"testp.notanumber.{t}", f"pred {t}", math.isnan)
    case(f"testp.normal.{t}", f"pred {t}", lambda a: a == 0 or tiny <= abs(a) < math.inf)
    case(f"testp.subnormal.{t}", f"pred {t}", lambda a: 0 < abs(a) < tiny)


def whole(a, mode):
    return math.copysign(to_integer(a, mode), a) if math.isfinite(a) else a


def integer_conversions(t, integer, mode):
    def truncated(a):
        if math.isnan(a):
            return 1 << width(integer) - 1 if 64 in (width(t), width(integer)) else 0
        return int(clamp(whole(a, mode), integer))

    case(f"cvt.{mode}i.{integer}.{t}", f"{integer} {t}", truncated)
    case(f"cvt.{mode}.{t}.{integer}", f"{t} {integer}", lambda a: rounded(a, t, mode))


def conversions(t, mode):
    case(f"cvt.{mode}i.{t}.{t}", f"{t} {t}", lambda a: whole(a, mode))
    for integer in INTEGERS if mode in ("rn", "rz") else ("s32", "u64"):
        if (t, width(integer)) != ("bf16", 8):
            integer_conversions(t, integer, mode)
    for source in FORMATS:
        if width(source) > width(t):
            case(f"cvt.{mode}.{t}.{source}", f"{t} {source}", lambda a: rounded(a, t, mode))
        elif width(source) < width(t) and mode == "rn":
            case(f"cvt.{t}.{source}", f"{t} {source}", float)
    if width(t) == 16 and mode in ("rn", "rz"):
        case(
            f"cvt.{mode}.{t}x2.f32",
            f"{t}x2 f32 f32",
            lambda a, b: (rounded(b, t, mode), rounded(a, t, mode)),
        )
        case(
            f"cvt.{mode}.relu.{t}.f32", f"{t} f32", lambda a: 0.0 if a <= 0 else rounded(a, t, mode)
        )
        case(
            f"cvt.{mode}.satfinite.{t}.f32",
            f"{t} f32",
            lambda a: (
                rounded(math.copysign(1e300, a), t, "rz")
                if math.isinf(rounded(a, t, mode))
                else rounded(a, t, mode)
            ),
        )


def approximate(opcode, t, function, error, domain=lambda a: True):
    """`error` is relative, but absolute for the functions with a zero near one."""
    floor = 1 if opcode[:3] in ("sin", "cos", "lg2") else 2 * smallest_normal(t) / error
    case(
        f"{opcode}.{t}",
        f"{t} {t}",
        lambda a: rounded(float(function(np.float64(a))), t) if domain(a) else None,
        lambda want: error * max(abs(want), floor),
    )


for t in FORMATS:
    without_rounding(t)
    for mode in MODES:
        conversions(t, mode)
        if mode == "rn" or width(t) > 16:
            arithmetic(t, mode)
approximate("rcp.approx", "f32", np.reciprocal, 2**-22, lambda a: not 0 < abs(a) < 1e-38)
approximate("sqrt.approx", "f32", np.sqrt, 2**-22)
approximate("rsqrt.approx", "f32", lambda a: 1 / np.sqrt(a), 2**-22)
approximate("rsqrt.approx", "f64", lambda a: 1 / np.sqrt(a), 2**-50)
approximate("rcp.approx.ftz", "f64", np.reciprocal, 2**-18, lambda a: not 0 < abs(a) < 1e-307)
approximate("rsqrt.approx.ftz", "f64", lambda a: 1 / np.sqrt(a), 2**-18, lambda a: a > 1e-307)
approximate("sin.approx", "f32", np.sin, 2**-20, lambda a: abs(a) < math.pi)
approximate("cos.approx", "f32", np.cos, 2**-20, lambda a: abs(a) < math.pi)
approximate("lg2.approx", "f32", np.log2, 2**-21)
approximate("ex2.approx", "f32", np.exp2, 2**-21)
approximate("ex2.approx", "f16", np.exp2, 2**-9)
approximate("tanh.approx", "f32", np.tanh, 2**-10)
case("cvt.sat.f32.f32", "f32 f32", saturated(float))
case("cvt.ftz.f64.f32", "f64 f32", flushed(float, "f32"))
case("cvt.rpi.ftz.s32.f32", "s32 f32", lambda a: 0 if abs(a) < 1e-39 else None)
case("setp.eq.ftz.f32", "pred f32 f32", lambda a, b: a == b or abs(a) < 2**-126 > abs(b))
case("slct.b32.f32", "b32 b32 b32 f32", lambda a, b, c: a if c >= 0 else b)
case("add.rn.f64 d, a, -1.5e-1", "f64 f64", lambda a: a - 0.15)
run_cases()
