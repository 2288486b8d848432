"""The functions that a kernel can call without their Python source."""

from __future__ import annotations

import ast
import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import language
from ..types import (
    BOOL,
    DTYPES,
    FLOAT,
    INT,
    INT32,
    UINT32,
    ScalarType,
    scalar_type,
)
from .arithmetic import absolute, binary, computed_in, extremum, selection_type
from .builder import Builder
from .conversions import as_integer, as_number, convert, truth
from .libdevice import call_libdevice
from .values import Array, Constant, Number, Scalar, Static, Value, describe

# Takes the builder, then the arguments of the call.
Lowering = Callable[..., Value]

_LOWERINGS: dict[Any, Lowering] = {}
_MAX_LOCAL_ARRAY_BYTES = 1 << 19
LANE_FUNCTIONS = (
    language.lane_id,
    language.ballot,
    language.vote_any,
    language.last_lane,
    language.shuffle_xor,
    language.shuffle_idx,
)


def find_lowering(function: object) -> Lowering | None:
    return next((low for known, low in _LOWERINGS.items() if known is function), None)


def call_lowering(
    b: Builder, lowering: Lowering, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    try:
        inspect.signature(lowering).bind(b, *arguments, **keywords)
    except TypeError as error:
        raise b.error(f"{name}(): {error}") from None
    return lowering(b, *arguments, **keywords)


def _lowers(function: object) -> Callable[[Lowering], Lowering]:
    return lambda lowering: _LOWERINGS.setdefault(function, lowering)


def _register(function: object, lowering: Lowering, *fixed: object) -> None:
    _LOWERINGS[function] = functools.partial(lowering, *fixed)


# Python's built-in functions, and NumPy's types.


def _extremum(largest: bool, b: Builder, first: Value, /, *others: Value) -> Value:
    values = (first, *others) if others else first
    if not isinstance(values, tuple) or not values:
        raise b.error("min() and max() need several numbers")
    numbers = [as_number(b, value) for value in values]
    return functools.reduce(lambda x, y: extremum(b, largest, x, y), numbers)


def _cast(type: ScalarType, b: Builder, x: Value, /) -> Value:
    number = as_number(b, x)
    if isinstance(number, Constant) and type.weak and math.isfinite(number.value):
        return Constant(float(number.value)) if type.is_float else _whole(b, number, int)
    return convert(b, number, type)


def _whole(b: Builder, x: Constant, rounding: Callable[[float], int]) -> Number:
    convert(b, x, INT)
    return Constant(rounding(x.value))


@_lowers(abs)
def _abs(b: Builder, x: Value, /) -> Value:
    return absolute(b, as_number(b, x))


@_lowers(pow)
def _pow(b: Builder, base: Value, exp: Value) -> Value:
    return binary(b, ast.Pow(), as_number(b, base), as_number(b, exp))


@_lowers(divmod)
def _divmod(b: Builder, x: Value, y: Value, /) -> Value:
    operands = as_number(b, x), as_number(b, y)
    return binary(b, ast.FloorDiv(), *operands), binary(b, ast.Mod(), *operands)


@_lowers(len)
def _len(b: Builder, x: Value, /) -> Value:
    if isinstance(x, tuple):
        return Constant(len(x))
    if not isinstance(x, Array) or not x.shape:
        raise b.error(f"{describe(x)} has no len()")
    return x.shape[0]


def as_scalar_type(b: Builder, value: Value) -> ScalarType:
    given = value.object if isinstance(value, Static) else None
    if isinstance(given, np.dtype | type) and np.dtype(given) in DTYPES:
        return scalar_type(np.dtype(given))
    raise b.error("expected an integer, float or bool dtype")


_DEFAULT_DTYPE = Static(float)


@_lowers(np.empty)
def _empty(b: Builder, shape: Value, dtype: Value = _DEFAULT_DTYPE) -> Value:
    sizes = []
    for size in shape if isinstance(shape, tuple) else (shape,):
        if not isinstance(size, Constant) or size.type is not INT or size.value < 1:
            raise b.error("the shape of a local array must be made of positive constants")
        sizes.append(int(size.value))
    element = as_scalar_type(b, dtype)
    if math.prod(sizes) * element.dtype.itemsize > _MAX_LOCAL_ARRAY_BYTES:
        raise b.error(f"a local array can have at most {_MAX_LOCAL_ARRAY_BYTES} bytes")
    pointer = b.allocate(f"!llvm.array<{math.prod(sizes)} x {element.stored.mlir}>")
    strides = tuple(Constant(math.prod(sizes[axis + 1 :])) for axis in range(len(sizes)))
    return Array(pointer, element, tuple(map(Constant, sizes)), strides, None)


_register(min, _extremum, False)
_register(max, _extremum, True)
for _python_type, _type in ((int, INT), (float, FLOAT), (bool, BOOL)):
    _register(_python_type, _cast, _type)
for _dtype in DTYPES:
    _register(_dtype.type, _cast, scalar_type(_dtype))


# The `math` module. A float32 stays a float32.


def _on_floats(b: Builder, compute: Callable[..., Scalar], *values: Value) -> Scalar:
    numbers = [as_number(b, value) for value in values]
    floats = [n if n.type.is_float else convert(b, n, FLOAT) for n in numbers]
    type = functools.reduce(lambda x, y: Scalar("", selection_type(x, y)), floats).type
    result = compute(*(convert(b, convert(b, n, type), computed_in(type)) for n in floats))
    return convert(b, result, type) if result.type.is_float else result


def _compute(b: Builder, name: str, *operands: Scalar) -> Scalar:
    if name.startswith("math."):
        return b.apply(name, *operands)
    return call_libdevice(b, name, operands[0].type, *operands)


def _math1(name: str, b: Builder, x: Value, /) -> Scalar:
    return _on_floats(b, functools.partial(_compute, b, name), x)


def _math2(name: str, b: Builder, x: Value, y: Value, /) -> Scalar:
    return _on_floats(b, functools.partial(_compute, b, name), x, y)


def _rounding(op: str, fold: Callable[[float], int], b: Builder, x: Value, /) -> Value:
    number = as_number(b, x)
    if isinstance(number, Constant):
        return _whole(b, number, fold)
    if number.type.is_integer:
        return number
    return _on_floats(b, lambda v: convert(b, b.apply(op, v), INT), number)


def _classify(predicate: str, b: Builder, x: Value, /) -> Value:
    def compute(v: Scalar) -> Scalar:
        return b.compare(predicate, b.apply("math.absf", v), b.constant(math.inf, v.type))

    return _on_floats(b, compute, x)


def _scale(factor: float, b: Builder, x: Value, /) -> Value:
    return binary(b, ast.Mult(), as_number(b, x), Constant(factor))


@_lowers(math.log)
def _log(b: Builder, x: Value, base: Value | None = None, /) -> Value:
    natural = _math1("math.log", b, x)
    return natural if base is None else binary(b, ast.Div(), natural, _math1("math.log", b, base))


@_lowers(math.hypot)
def _hypot(b: Builder, x: Value, y: Value, /, *others: Value) -> Value:
    return functools.reduce(lambda p, q: _math2("hypot", b, p, q), (y, *others), x)


@_lowers(math.ldexp)
def _ldexp(b: Builder, x: Value, i: Value, /) -> Value:
    # Any larger exponent gives the same result, and need not fit 32 bits.
    exponent = extremum(b, False, as_integer(b, i, "the exponent"), Constant(1 << 16))
    narrow = convert(b, extremum(b, True, exponent, Constant(-(1 << 16))), INT32)
    return _on_floats(b, lambda v: call_libdevice(b, "ldexp", v.type, v, narrow), x)


@_lowers(math.modf)
def _modf(b: Builder, x: Value, /) -> Value:
    def fraction(v: Scalar) -> Scalar:
        whole = b.apply("math.trunc", v)
        rest = b.apply("arith.subf", v, whole)
        rest = b.select(b.compare("oeq", v, whole), b.constant(0, v.type), rest)
        return b.apply("math.copysign", rest, v)

    return _on_floats(b, fraction, x), _math1("math.trunc", b, x)


_MATH_OPS = (
    "sqrt cbrt exp exp2 expm1 log2 log10 log1p sin cos tan asin acos atan "
    "sinh cosh tanh asinh acosh atanh erf erfc"
)
for _name in _MATH_OPS.split():
    _register(getattr(math, _name), _math1, f"math.{_name}")
_register(math.fabs, _math1, "math.absf")
_register(math.gamma, _math1, "tgamma")
_register(math.lgamma, _math1, "lgamma")
_register(math.atan2, _math2, "math.atan2")
_register(math.copysign, _math2, "math.copysign")
_register(math.pow, _math2, "math.powf")
_register(math.fmod, _math2, "fmod")
_register(math.remainder, _math2, "remainder")
_register(math.nextafter, _math2, "nextafter")
_register(math.floor, _rounding, "math.floor", math.floor)
_register(math.ceil, _rounding, "math.ceil", math.ceil)
_register(math.trunc, _rounding, "math.trunc", math.trunc)
_register(round, _rounding, "math.roundeven", round)
_register(math.isnan, _classify, "uno")
_register(math.isinf, _classify, "oeq")
_register(math.isfinite, _classify, "olt")
_register(math.degrees, _scale, 180 / math.pi)
_register(math.radians, _scale, math.pi / 180)


# Lanes, and OpenMP's queries.


def index_op(op: str, b: Builder) -> Scalar:
    """An op that counts or numbers lanes, threads or teams, as an `int`."""
    return convert(b, Scalar(b.result(op), INT32, known_nonnegative=True), INT)


def _vote(op: str, type: ScalarType, b: Builder, predicate: Value) -> Value:
    result = b.scalar(f"omp_simt.{op} {truth(b, predicate)}", type)
    return convert(b, result, INT) if type is INT32 else result


def _shuffle(op: str, b: Builder, value: Value, lane: Value) -> Value:
    number = as_number(b, value)
    passed = convert(b, number, number.type)
    source = convert(b, as_integer(b, lane, "a lane"), INT32)
    return b.scalar(f"omp_simt.{op} {passed}, {source} : {passed.type.mlir}", passed.type)


def _query(name: str, b: Builder) -> Value:
    b.declarations[name] = f"func.func private @{name}() -> i32"
    return index_op(f"func.call @{name}() : () -> i32", b)


_register(language.lane_id, index_op, "omp_simt.lane_id")
_register(language.group_width, index_op, "omp_simt.group_width")
_register(language.ballot, _vote, "ballot", UINT32)
_register(language.vote_any, _vote, "vote_any", BOOL)
_register(language.last_lane, _vote, "last_lane", INT32)
_register(language.shuffle_xor, _shuffle, "shuffle_xor")
_register(language.shuffle_idx, _shuffle, "shuffle_idx")
for _name in dir(language):
    if _name.startswith("omp_get_"):
        _register(getattr(language, _name), _query, _name)
