"""What a Python expression stands for while a kernel is translated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..types import BOOL, FLOAT, INT, UINT64, ScalarType

# Computes an integer from a launch's arguments, before the launch.
HostValue = Callable[[Sequence[Any]], int]


@dataclass(frozen=True)
class Constant:
    """A Python number that is known now."""

    value: bool | int | float

    @property
    def type(self) -> ScalarType:
        if isinstance(self.value, bool):
            return BOOL
        if isinstance(self.value, float):
            return FLOAT
        return UINT64 if self.value >= 2**63 else INT

    @property
    def nonnegative(self) -> bool:
        return self.value >= 0

    @property
    def at_least(self) -> int:
        return int(self.value)

    @property
    def host(self) -> HostValue | None:
        value = self.value
        return None if isinstance(value, float) else lambda arguments: value


@dataclass(frozen=True)
class Scalar:
    """An SSA value. If `known_nonnegative`, it is also `at_least` that much."""

    name: str
    type: ScalarType
    known_nonnegative: bool = False
    host: HostValue | None = None
    at_least: int = 0

    def __str__(self) -> str:
        return self.name

    @property
    def nonnegative(self) -> bool:
        return self.known_nonnegative or self.type.dtype.kind in "bu"

    @property
    def typed(self) -> str:
        return f"{self.name} : {self.type.mlir}"


Number = Constant | Scalar


@dataclass(frozen=True)
class Array:
    """Strides count elements. `parameter` is the one that it is a part of."""

    pointer: str
    element: ScalarType
    shape: tuple[Number, ...]
    strides: tuple[Number, ...]
    parameter: int | None


@dataclass(frozen=True)
class Place:
    """A scalar in memory."""

    pointer: str
    type: ScalarType


@dataclass(frozen=True)
class Static:
    """A module, function, dtype, string or None: nothing at run time."""

    object: Any


Value = Number | Array | Static | tuple["Value", ...]


def describe(value: Value) -> str:
    if isinstance(value, tuple):
        return "a tuple"
    if isinstance(value, Array):
        return f"a {len(value.shape)}-dimensional array"
    if isinstance(value, Static):
        if value.object is None:
            return "None"
        return f"an object of type '{type(value.object).__name__}'"
    return f"a value of type {value.type}"
