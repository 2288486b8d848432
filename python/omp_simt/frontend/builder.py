"""Writes the MLIR text of one function, each op with its Python location."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import KernelError
from ..types import BOOL, ScalarType
from .source import Location
from .values import Scalar

POINTER = "!llvm.ptr"


def quote(text: str) -> str:
    """An MLIR string literal."""
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}"
        for byte in text.encode(errors="replace")
    )
    return f'"{"".join(escaped)}"'


@dataclass
class Region:
    """Allocations come first, which makes them private to the region's op."""

    allocations: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def text(self) -> list[str]:
        return [f"  {line}" for line in self.allocations + self.lines]


class Builder:
    def __init__(self, location: Location) -> None:
        self.location = location
        self.region = Region()
        # Module-level ops that this function needs, by symbol.
        self.declarations: dict[str, str] = {}
        self._numbers = itertools.count()
        self._file = quote(location.source.file)

    @contextlib.contextmanager
    def at(self, location: Location) -> Iterator[None]:
        outer, self.location = self.location, location
        yield
        self.location = outer

    def error(self, message: str) -> KernelError:
        return self.location.error(message)

    @property
    def loc(self) -> str:
        return f"loc({self._file}:{self.location.line}:{self.location.column})"

    def new_name(self) -> str:
        return f"%{next(self._numbers)}"

    def new_block(self) -> str:
        return f"^bb{next(self._numbers)}"

    def start_block(self, block: str, argument: Scalar | None = None) -> None:
        arguments = f"({argument.typed} {self.loc})" if argument else ""
        self.region.lines.append(f"{block}{arguments}:")

    def emit(self, op: str) -> None:
        self.region.lines.append(f"{op} {self.loc}")

    def result(self, op: str) -> str:
        name = self.new_name()
        self.emit(f"{name} = {op}")
        return name

    def scalar(self, op: str, type: ScalarType) -> Scalar:
        return Scalar(self.result(op), type)

    def apply(self, op: str, *operands: Scalar, flags: str = "") -> Scalar:
        """An op whose operands and result have one type."""
        type = operands[0].type
        names = ", ".join(map(str, operands))
        return self.scalar(f"{op} {names}{flags} : {type.mlir}", type)

    def constant(self, value: float, type: ScalarType) -> Scalar:
        if type.is_bool:
            return self.scalar(f"arith.constant {'true' if value else 'false'}", type)
        if type.is_float:
            with np.errstate(over="ignore"):
                rounded = np.array(value, type.dtype)
            bits = int(rounded.view(f"u{type.dtype.itemsize}"))
            literal = f"{float(rounded):.17e}" if np.isfinite(rounded) else f"0x{bits:X}"
        else:
            half = 1 << (type.bits - 1)
            literal = str((int(value) + half) % (2 * half) - half)
        name = self.result(f"arith.constant {literal} : {type.mlir}")
        return Scalar(name, type, known_nonnegative=value >= 0)

    def compare(self, predicate: str, a: Scalar, b: Scalar | int) -> Scalar:
        other = self.constant(b, a.type) if isinstance(b, int) else b
        op = "arith.cmpf" if a.type.is_float else "arith.cmpi"
        return self.scalar(f"{op} {predicate}, {a}, {other.typed}", BOOL)

    def select(self, condition: Scalar, a: Scalar, b: Scalar) -> Scalar:
        return self.scalar(f"arith.select {condition}, {a}, {b.typed}", a.type)

    def require(self, condition: Scalar, message: str) -> None:
        self.emit(f"omp_simt.assert {condition}, {quote(message)}")

    def allocate(self, element: str, name: str = "", region: Region | None = None) -> str:
        one, pointer = self.new_name(), self.new_name()
        label = f" {{omp_simt.name = {quote(name)}}}" if name else ""
        (region or self.region).allocations += [
            f"{one} = llvm.mlir.constant(1 : i64) : i64 {self.loc}",
            f"{pointer} = llvm.alloca {one} x {element}{label} : (i64) -> {POINTER} {self.loc}",
        ]
        return pointer

    @contextlib.contextmanager
    def nest(
        self, op: str, terminator: str = "", attributes: str = "", arguments: Sequence[str] = ()
    ) -> Iterator[None]:
        """Emits an op with one region, and builds inside it."""
        outer, self.region = self.region, Region()
        yield
        if terminator:
            self.emit(terminator)
        located = ", ".join(f"{argument} {self.loc}" for argument in arguments)
        entry = [f"{self.new_block()}({located}):"] if located else []
        outer.lines += [f"{op} {{", *entry, *self.region.text()]
        self.region = outer
        self.emit(f"}} {{{attributes}}}" if attributes else "}")
