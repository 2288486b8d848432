"""Writes the text of one MLIR function and of the symbols that it needs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PTR = "!llvm.ptr"


def signed(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


class Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.symbols: dict[str, str] = {}
        self.types: dict[str, str] = {}

    def name(self, type_: str) -> str:
        name = f"%v{len(self.types)}"
        self.types[name] = type_
        return name

    def line(self, text: str) -> None:
        self.lines.append(text)

    def op(self, text: str, type_: str) -> str:
        name = self.name(type_)
        self.line(f"{name} = {text}")
        return name

    def constant(self, value: int, type_: str = "i64") -> str:
        return self.op(f"arith.constant {value} : {type_}", type_)

    def binary(self, op: str, lhs: str, rhs: str | int) -> str:
        type_ = self.types[lhs]
        if isinstance(rhs, int):
            rhs = self.constant(rhs, type_)
        return self.op(f"arith.{op} {lhs}, {rhs} : {type_}", type_)

    def compare(self, predicate: str, lhs: str, rhs: str) -> str:
        return self.op(f"arith.cmpi {predicate}, {lhs}, {rhs} : {self.types[lhs]}", "i1")

    def select(self, condition: str, lhs: str, rhs: str) -> str:
        type_ = self.types[lhs]
        return self.op(f"llvm.select {condition}, {lhs}, {rhs} : i1, {type_}", type_)

    def convert(self, op: str, value: str, type_: str) -> str:
        return self.op(f"arith.{op} {value} : {self.types[value]} to {type_}", type_)

    def resize(self, value: str, type_: str, extend: str = "extui") -> str:
        source = self.types[value]
        if source == type_:
            return value
        if "index" in (source, type_):
            return self.convert("index_cast", value, type_)
        return self.convert(extend if int(source[1:]) < int(type_[1:]) else "trunci", value, type_)

    def load(self, address: str, type_: str) -> str:
        return self.op(f"llvm.load {address} : {PTR} -> {type_}", type_)

    def store(self, value: str, address: str) -> None:
        self.line(f"llvm.store {value}, {address} : {self.types[value]}, {PTR}")

    def element(self, base: str, index: str, type_: str) -> str:
        return self.op(f"llvm.getelementptr {base}[{index}] : ({PTR}, i64) -> {PTR}, {type_}", PTR)

    def alloca(self, type_: str, count: str | None = None) -> str:
        count = count or self.constant(1)
        return self.op(f"llvm.alloca {count} x {type_} : (i64) -> {PTR}", PTR)

    def call(self, callee: str, arguments: list[str], result: str) -> str:
        types = ", ".join(self.types[argument] for argument in arguments)
        return self.op(
            f"llvm.call {callee}({', '.join(arguments)}) : ({types}) -> {result}", result
        )

    def block(self, *types: str) -> list[str]:
        names = [self.name(type_) for type_ in types]
        self.line(f"^bb0({self.typed(names)}):")
        return names

    def typed(self, names: list[str]) -> str:
        return ", ".join(f"{name}: {self.types[name]}" for name in names)

    def yield_(self, value: str) -> None:
        self.line(f"omp.yield({value} : {self.types[value]})")

    @contextmanager
    def region(self, header: str, terminator: str = "", attributes: str = "") -> Iterator[None]:
        self.line(f"{header} {{".lstrip())
        yield
        if terminator:
            self.line(terminator)
        self.line(f"}} {{{attributes}}}" if attributes else "}")

    @contextmanager
    def count_to(self, count: str) -> Iterator[str]:
        zero, one, index = self.constant(0), self.constant(1), self.name("i64")
        with self.region(f"scf.for {index} = {zero} to {count} step {one} : i64"):
            yield index

    @contextmanager
    def _diverted(self) -> Iterator[list[str]]:
        saved, self.lines = self.lines, []
        yield self.lines
        self.lines = saved

    def define(self, symbol: str, write: Callable[[], None]) -> str:
        """Adds a symbol to the module, unless it is there already."""
        if symbol not in self.symbols:
            with self._diverted() as lines:
                write()
            self.symbols[symbol] = "\n".join(lines)
        return symbol

    def declare(self, symbol: str, signature: str) -> str:
        return self.define(symbol, lambda: self.line(f"llvm.func {symbol}{signature}"))

    @contextmanager
    def outlined(self, prefix: str, attributes: str) -> Iterator[None]:
        """Writes a function, and a call that passes it the values that it uses."""
        first = len(self.types)
        symbol = f"@{prefix}_part{first}_{len(self.symbols)}"
        self.symbols[symbol] = ""
        with self._diverted() as lines:
            yield
        body = "\n".join(lines)
        used = dict.fromkeys(re.findall(r"%\w+", body))
        captured = [name for name in used if name[1] != "v" or int(name[2:]) < first]
        header = f"func.func private {symbol}({self.typed(captured)}) {attributes}"
        self.symbols[symbol] = f"{header} {{\n{body}\nreturn\n}}"
        types = ", ".join(self.types[name] for name in captured)
        self.line(f"func.call {symbol}({', '.join(captured)}) : ({types}) -> ()")


def indent(text: str) -> str:
    depth, lines = 0, []
    for line in text.splitlines():
        line = line.strip()
        lines.append("  " * (depth - line.startswith(("}", "^"))) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
