"""Translates expressions."""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType, ModuleType

import numpy as np

from .. import language
from ..types import DTYPES, UINT64
from . import arithmetic, library
from .builder import POINTER
from .context import Context, Jump
from .conversions import as_index, as_integer, as_number, convert, truth
from .source import MISSING
from .values import Array, Constant, Number, Place, Scalar, Static, Value, describe

_UNSUPPORTED = {
    ast.List: "a list",
    ast.Dict: "a dict",
    ast.Set: "a set",
    ast.ListComp: "a comprehension",
    ast.SetComp: "a comprehension",
    ast.DictComp: "a comprehension",
    ast.GeneratorExp: "a generator",
    ast.Lambda: "a lambda",
    ast.JoinedStr: "an f-string",
    ast.Slice: "a slice",
    ast.Starred: "unpacking with '*'",
    ast.NamedExpr: "':='",
}


def evaluate(f: Context, node: ast.expr) -> Value:
    with f.at(node):
        return _evaluate(f, node)


def number(f: Context, node: ast.expr) -> Number:
    with f.at(node):
        return as_number(f.builder, _evaluate(f, node))


def integer(f: Context, node: ast.expr, role: str) -> Number:
    with f.at(node):
        return as_integer(f.builder, _evaluate(f, node), role)


def _evaluate(f: Context, node: ast.expr) -> Value:
    b = f.builder
    match node:
        case ast.Constant(value):
            return _from_python(f, value)
        case ast.Name(name):
            if variable := f.lookup(name):
                return f.read(variable)
            return _read_global(f, name, f.source.global_reader(name))
        case ast.Tuple(items):
            return tuple(evaluate(f, item) for item in items)
        case ast.Attribute(owner, name):
            return _attribute(f, evaluate(f, owner), name)
        case ast.Subscript(owner, index):
            part = _subscript(f, evaluate(f, owner), index)
            return as_number(b, part) if isinstance(part, Array) and not part.shape else part
        case ast.BinOp(left, op, right):
            return arithmetic.binary(b, op, number(f, left), number(f, right))
        case ast.UnaryOp(op, operand):
            return arithmetic.unary(b, op, number(f, operand))
        case ast.Compare(left, [op], [right]):
            return arithmetic.compare(b, op, number(f, left), number(f, right))
        case ast.Compare():
            return _chained_comparison(f, node)
        case ast.BoolOp():
            return _short_circuit(f, node)
        case ast.IfExp():
            return _conditional(f, node)
        case ast.Call():
            return _call(f, node)
    what = _UNSUPPORTED.get(type(node), "this expression")
    raise b.error(f"{what} is not supported in a kernel")


def _from_python(f: Context, value: object) -> Value:
    if isinstance(value, np.generic) and value.dtype in DTYPES:
        return arithmetic.from_numpy(f.builder, value)
    if isinstance(value, int | float | complex):
        return arithmetic.checked_constant(f.builder, value)
    if isinstance(value, tuple):
        return tuple(_from_python(f, item) for item in value)
    if isinstance(value, np.ndarray):
        raise f.builder.error("a kernel cannot use a global array; pass it as an argument")
    return Static(value)


def _read_global(f: Context, name: str, reader: Callable[[], object]) -> Value:
    value = reader()
    if value is MISSING:
        raise f.builder.error(f"name '{name}' is not defined")
    f.unit.globals[f.source, name] = reader, value
    return _from_python(f, value)


def _attribute(f: Context, owner: Value, name: str) -> Value:
    if isinstance(owner, Static) and isinstance(module := owner.object, ModuleType):
        reader = functools.partial(getattr, module, name, MISSING)
        return _read_global(f, f"{module.__name__}.{name}", reader)
    if isinstance(owner, Static) and isinstance(owner.object, np.dtype) and name == "type":
        return Static(owner.object.type)
    if isinstance(owner, Array):
        match name:
            case "shape":
                return owner.shape
            case "ndim":
                return Constant(len(owner.shape))
            case "dtype":
                return Static(owner.element.dtype)
            case "size":
                multiply = functools.partial(arithmetic.binary, f.builder, ast.Mult())
                return functools.reduce(multiply, owner.shape or (Constant(1),))
    raise f.builder.error(f"'.{name}' of {describe(owner)} is not supported")


def _subscript(f: Context, owner: Value, index: ast.expr) -> Value:
    if isinstance(owner, Array):
        return _part(f, owner, index)
    if not isinstance(owner, tuple):
        raise f.builder.error(f"{describe(owner)} cannot be indexed")
    position = integer(f, index, "an index")
    if not isinstance(position, Constant):
        raise f.builder.error("the index of a tuple must be a constant")
    if not -len(owner) <= position.value < len(owner):
        message = f"index {position.value} is out of range for a tuple of length {len(owner)}"
        raise f.builder.error(message)
    return owner[int(position.value)]


def _part(f: Context, array: Array, index: ast.expr) -> Array:
    """The row, or with an index for each axis the element, of an array."""
    b = f.builder
    given = evaluate(f, index)
    indices = [
        as_integer(b, i, "an index") for i in (given if isinstance(given, tuple) else [given])
    ]
    if len(indices) > len(array.shape):
        raise b.error(f"{len(indices)} indices are too many for {describe(array)}")
    pointer = array.pointer
    for position, size, stride in zip(indices, array.shape, array.strides, strict=False):
        offset = _normalized_index(f, position, size)
        if stride != Constant(1):
            offset = b.apply("arith.muli", offset, as_index(b, stride), flags=" overflow<nsw>")
        pointer = b.result(
            f"llvm.getelementptr inbounds {pointer}[{offset}] : ({POINTER}, i64) -> {POINTER}, "
            + array.element.stored.mlir
        )
    used = len(indices)
    return replace(array, pointer=pointer, shape=array.shape[used:], strides=array.strides[used:])


def _normalized_index(f: Context, position: Number, size: Number) -> Scalar:
    b = f.builder
    match position, size:
        case Constant(given), Constant(limit) if not -limit <= given < limit:
            raise b.error(f"index {given} is out of bounds for size {limit}")
    index = as_index(b, position)
    if not position.nonnegative and (f.unit.indexing.wraparound or isinstance(position, Constant)):
        from_end = b.apply("arith.addi", index, as_index(b, size))
        index = b.select(b.compare("slt", index, 0), from_end, index)
    if f.unit.indexing.boundscheck:
        b.require(b.compare("ult", index, convert(b, size, UINT64)), "index is out of bounds")
    return index


def element_place(f: Context, node: ast.Subscript, written: bool = True) -> Place:
    with f.at(node):
        owner = evaluate(f, node.value)
        if not isinstance(owner, Array):
            raise f.builder.error(f"expected an array, but this is {describe(owner)}")
        element = _part(f, owner, node.slice)
        if element.shape:
            raise f.builder.error(f"{describe(owner)} needs {len(owner.shape)} indices here")
        if written:
            f.note_write(element)
        return Place(element.pointer, element.element)


def _call(f: Context, node: ast.Call) -> Value:
    b = f.builder
    callee, name = evaluate(f, node.func), ast.unparse(node.func)
    function = callee.object if isinstance(callee, Static) else None
    if function is language.openmp:
        raise b.error("a directive is written 'with openmp(...):'")
    lowering = library.find_lowering(function)
    is_helper = isinstance(function, FunctionType) and not _is_from_library(function)
    if not lowering and not is_helper:
        twin = getattr(function, "__name__", "")
        hint = f"; use math.{twin}" if library.find_lowering(getattr(math, twin, None)) else ""
        raise b.error(f"'{name}' cannot be called in a kernel{hint}")
    if function in library.LANE_FUNCTIONS and not f.in_simd:
        raise b.error(f"'{name}' can only be used in a simd loop")

    arguments = [evaluate(f, argument) for argument in node.args]
    keywords = {}
    for keyword in node.keywords:
        if keyword.arg is None:
            raise b.error("unpacking with '**' is not supported in a kernel")
        keywords[keyword.arg] = evaluate(f, keyword.value)
    if lowering:
        return library.call_lowering(b, lowering, name, arguments, keywords)

    assert isinstance(function, FunctionType)
    source = f.unit.source_of(function)
    try:
        bound = source.signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise b.error(f"{name}(): {error}") from None
    values = [
        bound[key] if key in bound else _from_python(f, parameter.default)
        for key, parameter in source.signature.parameters.items()
    ]
    return f.unit.call(f, source, values)


def _is_from_library(function: FunctionType) -> bool:
    return (function.__module__ or "").partition(".")[0] in ("numpy", "omp_simt")


def branch_on(f: Context, node: ast.expr, if_true: Jump, if_false: Jump) -> None:
    """A constant condition leaves one of the two unreachable."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            branch_on(f, operand, if_false, if_true)
        case ast.BoolOp(op, [*leading, last]):
            for operand in leading:
                rest = f.new_jump()
                targets = (rest, if_false) if isinstance(op, ast.And) else (if_true, rest)
                branch_on(f, operand, *targets)
                if not f.enter(rest):
                    return
            branch_on(f, last, if_true, if_false)
        case _:
            _branch_on_value(f, number(f, node), if_true, if_false)


def _branch_on_value(f: Context, value: Number, if_true: Jump, if_false: Jump) -> None:
    if isinstance(value, Constant):
        f.jump(if_true if value.value else if_false)
    else:
        f.branch(truth(f.builder, value), if_true, if_false)


def _conditional(f: Context, node: ast.IfExp) -> Value:
    result, done = f.temporary(node), f.new_jump()
    arms = [(f.new_jump(), node.body), (f.new_jump(), node.orelse)]
    branch_on(f, node.test, arms[0][0], arms[1][0])
    for start, arm in arms:
        if f.enter(start):
            f.store(result, number(f, arm))
            f.jump(done)
    f.enter(done)
    return f.load(result)


def _short_circuit(f: Context, node: ast.BoolOp) -> Value:
    result, done = f.temporary(node), f.new_jump()
    for operand in node.values:
        value, rest = number(f, operand), f.new_jump()
        f.store(result, value)
        if operand is node.values[-1]:
            f.jump(done)
        else:
            targets = (rest, done) if isinstance(node.op, ast.And) else (done, rest)
            _branch_on_value(f, value, *targets)
        if not f.enter(rest):
            break
    f.enter(done)
    return f.load(result)


def _chained_comparison(f: Context, node: ast.Compare) -> Value:
    result, done = f.temporary(node), f.new_jump()
    left = number(f, node.left)
    for op, operand in zip(node.ops, node.comparators, strict=True):
        right, rest = number(f, operand), f.new_jump()
        holds = arithmetic.compare(f.builder, op, left, right)
        f.store(result, holds)
        _branch_on_value(f, holds, rest, done)
        if not f.enter(rest):
            break
        left = right
    f.jump(done)
    f.enter(done)
    return f.load(result)
