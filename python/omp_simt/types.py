"""The types that kernels specialise on. Equal types are the same object."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

DTYPES = frozenset(np.dtype(code) for code in "?bhilBHILefd")


@dataclass(frozen=True, eq=False)
class ScalarType:
    """A NumPy type or, if `weak`, Python's `int` or `float`.

    As in NumPy, a weak value takes on the precision of the float it meets.
    """

    dtype: np.dtype[Any]
    weak: bool

    def __str__(self) -> str:
        if self.weak:
            return "float" if self.is_float else "int"
        return self.dtype.name

    @property
    def is_bool(self) -> bool:
        return self.dtype.kind == "b"

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    @property
    def is_signed(self) -> bool:
        return self.dtype.kind == "i"

    @property
    def is_integer(self) -> bool:
        return self.dtype.kind in "iu"

    @property
    def bits(self) -> int:
        return 1 if self.is_bool else 8 * self.dtype.itemsize

    @property
    def mlir(self) -> str:
        return f"{'f' if self.is_float else 'i'}{self.bits}"

    @property
    def stored(self) -> ScalarType:
        """The type in memory, where a bool is a byte."""
        return UINT8 if self.is_bool else self

    def holds(self, value: int) -> bool:
        limits = np.iinfo(self.dtype)
        return limits.min <= value <= limits.max


@functools.cache
def scalar_type(dtype: np.dtype[Any]) -> ScalarType:
    return ScalarType(dtype, weak=False)


BOOL = scalar_type(np.dtype(np.bool_))
UINT8 = scalar_type(np.dtype(np.uint8))
INT32 = scalar_type(np.dtype(np.int32))
UINT32 = scalar_type(np.dtype(np.uint32))
INT64 = scalar_type(np.dtype(np.int64))
UINT64 = scalar_type(np.dtype(np.uint64))
FLOAT16 = scalar_type(np.dtype(np.float16))
FLOAT32 = scalar_type(np.dtype(np.float32))
FLOAT64 = scalar_type(np.dtype(np.float64))
INT = ScalarType(INT64.dtype, weak=True)
FLOAT = ScalarType(FLOAT64.dtype, weak=True)


def promote(a: ScalarType, b: ScalarType) -> ScalarType:
    """NumPy's result type, but a Python int is never cut to fewer bits."""
    if a.weak and b.weak:
        return FLOAT if FLOAT in (a, b) else INT
    if b.weak:
        a, b = b, a
    if not a.weak:
        return scalar_type(np.promote_types(a.dtype, b.dtype))
    if b.is_bool:
        return a
    if b.is_float or (a is INT and b is UINT64):
        return b
    return scalar_type(a.dtype)


@dataclass(frozen=True, eq=False)
class ArrayType:
    """Sizes and strides are run-time values, but `unit_axis` has stride 1."""

    element: ScalarType
    ndim: int
    unit_axis: int | None

    def __str__(self) -> str:
        axes = ("::1" if axis == self.unit_axis else ":" for axis in range(self.ndim))
        return f"{self.element}[{', '.join(axes)}]"


@functools.cache
def array_type(dtype: np.dtype[Any], ndim: int, unit_axis: int | None) -> ArrayType:
    return ArrayType(scalar_type(dtype), ndim, unit_axis)


Type = ScalarType | ArrayType
