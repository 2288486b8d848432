"""Python's operators on numbers."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..types import (
    BOOL,
    FLOAT,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT,
    INT64,
    UINT64,
    ScalarType,
    promote,
    scalar_type,
)
from .builder import Builder
from .conversions import common_type, convert, truth
from .libdevice import call_libdevice
from .values import Constant, HostValue, Number, Scalar

_Fold = Callable[[Any, Any], Any]

_OPERATORS: dict[type[ast.operator], tuple[str, _Fold]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.Pow: ("**", operator.pow),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
}
_COMPARISONS: dict[type[ast.cmpop], tuple[str, _Fold]] = {
    ast.Eq: ("eq", operator.eq),
    ast.NotEq: ("ne", operator.ne),
    ast.Lt: ("lt", operator.lt),
    ast.LtE: ("le", operator.le),
    ast.Gt: ("gt", operator.gt),
    ast.GtE: ("ge", operator.ge),
}
_INTEGER_OPS = {"+": "addi", "-": "subi", "*": "muli", "&": "andi", "|": "ori", "^": "xori"}
_FLOAT_OPS = {"+": "addf", "-": "subf", "*": "mulf", "/": "divf"}
_MAX_FOLDED_EXPONENT = 1024
_MAX_HOST_OPERATIONS = 32


def checked_constant(b: Builder, value: object) -> Constant:
    if not isinstance(value, bool | int | float):
        raise b.error(f"numbers of type '{type(value).__name__}' are not supported")
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise b.error("this integer does not fit 64 bits")
    return Constant(value)


def binary(b: Builder, op: ast.operator, x: Number, y: Number) -> Number:
    if type(op) not in _OPERATORS:
        raise b.error("the operator '@' is not supported")
    symbol, fold = _OPERATORS[type(op)]
    if isinstance(x, Constant) and isinstance(y, Constant):
        return _fold(b, symbol, fold, x, y)

    result = common_type(x, y)
    if symbol == "/" and not result.is_float:
        result = FLOAT if result.weak else FLOAT64
    elif symbol == "**" and isinstance(y, Constant) and y.value < 0 and result is INT:
        result = FLOAT
    elif result.is_bool and symbol not in "&|^":
        result = INT
    if result.is_float:
        return _float_binary(b, symbol, x, y, result)

    left, right = convert(b, x, result), convert(b, y, result)
    if symbol in _INTEGER_OPS:
        value = b.apply(f"arith.{_INTEGER_OPS[symbol]}", left, right)
    elif symbol in ("//", "%"):
        value = _integer_division(b, symbol, left, right, y)
    elif symbol == "**":
        value = _integer_power(b, left, right, y)
    else:
        value = _shift(b, symbol, left, right, y)
    # So that a stencil's `a[i - 1]` needs no test for a negative index.
    is_offset = symbol in "+-" and isinstance(y, Constant) and x.nonnegative and result.weak
    stays_above = is_offset and fold(x.at_least, y.at_least) >= 0
    return replace(
        value,
        known_nonnegative=stays_above or _is_nonnegative(symbol, x, y, result),
        host=_host_value(symbol, fold, x.host, y.host),
        at_least=max(fold(x.at_least, y.at_least), 0) if is_offset else 0,
    )


def _fold(b: Builder, symbol: str, fold: _Fold, x: Constant, y: Constant) -> Constant:
    grows = symbol in ("**", "<<") and x.type.is_integer and y.type.is_integer
    if grows and y.value > _MAX_FOLDED_EXPONENT:
        raise b.error("this integer does not fit 64 bits")
    try:
        return checked_constant(b, fold(x.value, y.value))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise b.error(str(error)) from None


def _is_nonnegative(symbol: str, x: Number, y: Number, type: ScalarType) -> bool:
    if symbol == "%":
        return y.nonnegative
    if symbol == "&":
        return x.nonnegative or y.nonnegative
    # Python's ints do not wrap, but NumPy's do.
    keeps_sign = symbol in ("//", ">>") or (symbol in ("+", "*") and type.weak)
    return keeps_sign and x.nonnegative and y.nonnegative


class _HostOperation:
    """It is only a hint for the grid, so a zero divisor need not be reported."""

    def __init__(self, fold: _Fold, x: HostValue, y: HostValue) -> None:
        self.fold, self.x, self.y = fold, x, y
        self.if_zero = int(fold in (operator.floordiv, operator.mod))
        self.size: int = 1 + sum(v.size for v in (x, y) if isinstance(v, _HostOperation))

    def __call__(self, arguments: Sequence[Any]) -> int:
        return int(self.fold(self.x(arguments), self.y(arguments) or self.if_zero))


def _host_value(
    symbol: str, fold: _Fold, x: HostValue | None, y: HostValue | None
) -> HostValue | None:
    if not (x and y and symbol in ("+", "-", "*", "//", "%")):
        return None
    operation = _HostOperation(fold, x, y)
    return operation if operation.size <= _MAX_HOST_OPERATIONS else None


def _integer_division(b: Builder, symbol: str, x: Scalar, y: Scalar, divisor: Number) -> Scalar:
    if divisor == Constant(0):
        raise b.error("integer division by zero")
    if isinstance(divisor, Scalar):
        b.require(b.compare("ne", y, 0), "integer division by zero")
    if x.nonnegative and y.nonnegative:
        return b.apply("arith.divui" if symbol == "//" else "arith.remui", x, y)

    zero, one = b.constant(0, x.type), b.constant(1, x.type)
    if not y.nonnegative:
        # The smallest integer over -1 is undefined in LLVM; NumPy wraps.
        is_minus_one = b.compare("eq", y, -1)
        x = b.select(is_minus_one, b.apply("arith.subi", zero, x), x)
        y = b.select(is_minus_one, one, y)
    remainder = b.apply("arith.remsi", x, y)
    signs_differ = b.compare("slt", b.apply("arith.xori", remainder, y), zero)
    rounded_up = b.apply("arith.andi", b.compare("ne", remainder, zero), signs_differ)
    if symbol == "%":
        return b.apply("arith.addi", remainder, b.select(rounded_up, y, zero))
    quotient = b.apply("arith.divsi", x, y)
    return b.apply("arith.subi", quotient, b.select(rounded_up, one, zero))


def _shift(b: Builder, symbol: str, x: Scalar, count: Scalar, written: Number) -> Scalar:
    """As in NumPy, a count past the width shifts every bit out."""
    if isinstance(written, Constant) and written.value < 0:
        raise b.error("negative shift count")
    in_range = b.compare("ult", count, x.type.bits)
    if symbol == ">>" and x.type.is_signed:
        largest = b.constant(x.type.bits - 1, x.type)
        return b.apply("arith.shrsi", x, b.select(in_range, count, largest))
    shifted = b.apply("arith.shli" if symbol == "<<" else "arith.shrui", x, count)
    return b.select(in_range, shifted, b.constant(0, x.type))


def _integer_power(b: Builder, base: Scalar, exponent: Scalar, written: Number) -> Scalar:
    negative = "an integer cannot be raised to a negative power"
    result = b.constant(1, base.type)
    if isinstance(written, Constant):
        if written.value < 0:
            raise b.error(negative)
        for bit in f"{int(written.value):b}":
            result = b.apply("arith.muli", result, result)
            if bit == "1":
                result = b.apply("arith.muli", result, base)
        return result
    if not exponent.nonnegative:
        b.require(b.compare("sge", exponent, 0), negative)
    b.declarations["int.power"] = _INTEGER_POWER
    operands = f"{convert(b, base, INT64)}, {convert(b, exponent, INT64)}"
    power = b.scalar(f"func.call @int.power({operands}) : (i64, i64) -> i64", INT64)
    return convert(b, power, base.type)


_INTEGER_POWER = """\
func.func private @int.power(%base: i64, %exponent: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  cf.br ^square(%one, %base, %exponent : i64, i64, i64)
^square(%product: i64, %power: i64, %bits: i64):
  %odd = arith.trunci %bits : i64 to i1
  %factor = arith.select %odd, %power, %one : i64
  %result = arith.muli %product, %factor : i64
  %squared = arith.muli %power, %power : i64
  %rest = arith.shrui %bits, %one : i64
  %more = arith.cmpi ne, %rest, %zero : i64
  cf.cond_br %more, ^square(%result, %squared, %rest : i64, i64, i64), ^done
^done:
  return %result : i64
}"""


def computed_in(type: ScalarType) -> ScalarType:
    """Like NumPy, we compute on float16 in float32 and round the result."""
    return FLOAT32 if type is FLOAT16 else type


def _float_binary(b: Builder, symbol: str, x: Number, y: Number, type: ScalarType) -> Scalar:
    left, right = (convert(b, convert(b, v, type), computed_in(type)) for v in (x, y))
    if symbol in _FLOAT_OPS:
        value = b.apply(f"arith.{_FLOAT_OPS[symbol]}", left, right, flags=" fastmath<contract>")
    elif symbol == "**" and y == Constant(2):
        value = b.apply("arith.mulf", left, left, flags=" fastmath<contract>")
    elif symbol == "**":
        value = b.apply("math.powf", left, right)
    elif symbol in ("//", "%"):
        value = _float_division(b, symbol, left, right)
    else:
        raise b.error(f"'{symbol}' is not defined for {x.type} and {y.type}")
    return convert(b, value, type)


def _float_division(b: Builder, symbol: str, x: Scalar, y: Scalar) -> Scalar:
    """Built on the exact remainder, since floor(1.0 / 0.1) is 10 and not 9."""
    zero, one = b.constant(0, x.type), b.constant(1, x.type)
    remainder = call_libdevice(b, "fmod", x.type, x, y)
    inexact = b.compare("une", remainder, zero)
    signs_differ = b.apply("arith.xori", b.compare("olt", remainder, 0), b.compare("olt", y, 0))
    rounded_up = b.apply("arith.andi", inexact, signs_differ)
    if symbol == "%":
        moved = b.select(rounded_up, b.apply("arith.addf", remainder, y), remainder)
        return b.select(inexact, moved, b.apply("math.copysign", zero, y))

    near = b.apply("arith.divf", b.apply("arith.subf", x, remainder), y)
    near = b.select(rounded_up, b.apply("arith.subf", near, one), near)
    floor = b.apply("math.floor", near)
    too_low = b.compare("ogt", b.apply("arith.subf", near, floor), b.constant(0.5, x.type))
    whole = b.select(too_low, b.apply("arith.addf", floor, one), floor)
    ratio = b.apply("arith.divf", x, y)
    signed = b.select(b.compare("une", near, 0), whole, b.apply("math.copysign", zero, ratio))
    return b.select(b.compare("oeq", y, 0), ratio, signed)


def unary(b: Builder, op: ast.unaryop, x: Number) -> Number:
    if isinstance(op, ast.Not):
        if isinstance(x, Constant):
            return Constant(not x.value)
        return b.apply("arith.xori", truth(b, x), b.constant(True, BOOL))
    if isinstance(op, ast.Invert) and not x.type.is_integer:
        hint = "; use 'not'" if x.type.is_bool else ""
        raise b.error(f"'~' is not defined for {x.type}{hint}")
    if isinstance(x, Constant):
        if isinstance(op, ast.Invert):
            return checked_constant(b, ~int(x.value))
        return checked_constant(b, -x.value if isinstance(op, ast.USub) else +x.value)
    if x.type.is_bool:
        x = convert(b, x, INT)
    if isinstance(op, ast.Invert):
        return b.apply("arith.xori", x, b.constant(-1, x.type))
    if isinstance(op, ast.UAdd):
        return x
    return b.apply("arith.negf", x) if x.type.is_float else binary(b, ast.Sub(), Constant(0), x)


def compare(b: Builder, op: ast.cmpop, x: Number, y: Number) -> Number:
    """Integers compare by value, whatever their types."""
    if type(op) not in _COMPARISONS:
        raise b.error("'is' and 'in' are not supported")
    name, fold = _COMPARISONS[type(op)]
    if isinstance(x, Constant) and isinstance(y, Constant):
        return Constant(fold(x.value, y.value))
    common = selection_type(x, y)
    if x.type.is_float or y.type.is_float:
        predicate = "une" if name == "ne" else f"o{name}"
        return b.compare(predicate, convert(b, x, common), convert(b, y, common))
    if UINT64 not in (x.type, y.type) or (x.nonnegative and y.nonnegative):
        common = UINT64 if common.is_float else common
        sign = "" if name in ("eq", "ne") else "s" if common.is_signed else "u"
        return b.compare(sign + name, convert(b, x, common), convert(b, y, common))

    left, right = (convert(b, v, UINT64 if v.type is UINT64 else INT64) for v in (x, y))
    signed = right if x.type is UINT64 else left
    if_negative = fold(0, -1) if x.type is UINT64 else fold(-1, 0)
    by_bits = b.compare(name if name in ("eq", "ne") else f"u{name}", left, right)
    return b.select(b.compare("slt", signed, 0), b.constant(if_negative, BOOL), by_bits)


def selection_type(x: Number, y: Number) -> ScalarType:
    """The common type, widened if a literal does not fit it."""
    common = common_type(x, y)
    for value in (x, y):
        if isinstance(value, Constant) and common.is_integer and not common.holds(int(value.value)):
            return promote(x.type, y.type)
    return common


def extremum(b: Builder, largest: bool, x: Number, y: Number) -> Number:
    """As Python's `min` and `max`: `x`, unless `y` compares as better."""
    if isinstance(x, Constant) and isinstance(y, Constant):
        return Constant((max if largest else min)(x.value, y.value))
    type = selection_type(x, y)
    better = truth(b, compare(b, ast.Gt() if largest else ast.Lt(), y, x))
    if type is UINT64 and not largest and not (x.nonnegative and y.nonnegative):
        type = INT64
    chosen = b.select(better, *(_wrapped(b, v, type) for v in (y, x)))
    signs = (x.nonnegative, y.nonnegative)
    known = type.is_integer and (any(signs) if largest else all(signs))
    return replace(chosen, known_nonnegative=known)


def _wrapped(b: Builder, value: Number, type: ScalarType) -> Scalar:
    if isinstance(value, Constant):
        return b.constant(value.value, type)
    return convert(b, value, type)


def absolute(b: Builder, x: Number) -> Number:
    if isinstance(x, Constant):
        return checked_constant(b, abs(x.value))
    if x.type.is_float:
        return b.apply("math.absf", x)
    return b.apply("math.absi", x) if x.type.is_signed else x


def from_numpy(b: Builder, value: np.generic) -> Scalar:
    return convert(b, Constant(value.item()), scalar_type(value.dtype))
