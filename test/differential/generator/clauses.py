"""The data-sharing clauses of one construct, and the recipes that they name."""

from collections.abc import Callable
from dataclasses import replace

from .kinds import Integer
from .scope import Access, Action, Scope, Storage, Variable
from .writer import PTR, Writer


def _each_element(out: Writer, variable: Variable, body: Callable[..., None], *bases: str) -> None:
    if variable.size == 1:
        body(*bases)
        return
    with out.count_to(out.constant(variable.size)) as index:
        body(*(out.element(base, index, variable.kind.type) for base in bases))


def _reduction_by_value(out: Writer, variable: Variable) -> str:
    kind, symbol = variable.kind, f"@{variable.kind.name}"

    def write() -> None:
        with out.region(f"omp.declare_reduction {symbol} : {kind.type} init"):
            out.block(kind.type)
            out.yield_(kind.emit_identity(out))
        with out.region("combiner"):
            out.yield_(kind.emit_combine(out, *out.block(kind.type, kind.type)))

    return out.define(symbol, write)


def _reduction_by_reference(out: Writer, variable: Variable) -> str:
    kind, symbol = variable.kind, f"@{variable.kind.name}_x{variable.size}"

    def combine(lhs: str, rhs: str) -> None:
        out.store(kind.emit_combine(out, out.load(lhs, kind.type), out.load(rhs, kind.type)), lhs)

    def write() -> None:
        with out.region(f"omp.declare_reduction {symbol} : {PTR} alloc"):
            out.yield_(out.alloca(variable.type))
        with out.region("init"):
            _, copy = out.block(PTR, PTR)
            _each_element(out, variable, lambda at: out.store(kind.emit_identity(out), at), copy)
            out.yield_(copy)
        with out.region("combiner"):
            lhs, rhs = out.block(PTR, PTR)
            _each_element(out, variable, combine, lhs, rhs)
            out.yield_(lhs)

    return out.define(symbol, write)


def _private_recipe(out: Writer, variable: Variable, clause: str) -> str:
    symbol, type_ = f"@{clause}_{variable.kind.name}_x{variable.size}", variable.kind.type
    header = f"omp.private {{type = {clause}}} {symbol} : {variable.type}"

    def write() -> None:
        if clause == "private":
            out.line(header)
            return
        with out.region(f"{header} copy"):
            ends = out.block(PTR, PTR)
            _each_element(out, variable, lambda a, b: out.store(out.load(a, type_), b), *ends)
            out.yield_(ends[1])

    return out.define(symbol, write)


class Clauses:
    def __init__(self, scope: Scope, construct: str) -> None:
        self.scope, self.construct = scope, construct
        self.attributes: list[str] = []
        self.is_scan = False
        self._plain: list[str] = []
        self._private: list[str] = []
        self._reduction: list[str] = []

    def add(self, name: str, operands: str = "") -> None:
        self.scope.note(f"{self.construct} {name}")
        self._plain.append(f"{name}({operands})" if operands else name)

    def add_number(self, name: str, values: list[int], prefix: str = "") -> None:
        type_ = self.scope.rng.choice(["i32", "i32", "i64"])
        self.add(
            name, f"{prefix}{self.scope.number(self.scope.rng.choice(values), type_)} : {type_}"
        )

    def privatize(self, variable: Variable, clause: str) -> tuple[Variable, Action]:
        """The copy of `variable`, and what makes it in the reference."""
        out = self.scope.out
        self.scope.note(f"{self.construct} {clause}")
        copy = replace(variable, ssa=out.name(PTR), storage=Storage(), access=Access.OWN)
        self._private.append(
            f"{_private_recipe(out, variable, clause)} {variable.ssa} -> {copy.ssa}"
        )

        def run() -> None:
            copy.storage.cells = [variable.storage[i] for i in range(variable.size)]

        return copy, run

    def reduce(self, variable: Variable) -> Variable:
        """The reference needs no copy: it combines into the original."""
        out = self.scope.out
        by_reference = variable.size > 1 or self.scope.chance(0.2)
        self.scope.note(f"{self.construct} reduction{' byref' if by_reference else ''}")
        if by_reference:
            recipe = f"byref {_reduction_by_reference(out, variable)}"
        else:
            recipe = _reduction_by_value(out, variable)
        copy = replace(variable, ssa=out.name(PTR), access=Access.ACCUMULATE)
        self._reduction.append(f"{recipe} {variable.ssa} -> {copy.ssa}")
        return copy

    def header(self) -> str:
        words = [f"omp.{self.construct}", *self._plain]
        for name, items in [("private(", self._private), ("reduction(", self._reduction)]:
            if items:
                modifier = "mod: inscan, " if self.is_scan and items is self._reduction else ""
                words.append(
                    f"{name}{modifier}{', '.join(items)} : {', '.join([PTR] * len(items))})"
                )
        return " ".join(words)


def contended_accesses(variable: Variable, locks: bool) -> list[Access]:
    """The ways in which many can use an owned variable at once, without a clause."""
    accesses = [Access.READ]
    if variable.kind.has_atomics:
        accesses.append(Access.ATOMIC)
        if isinstance(variable.kind, Integer) and variable.size > 1:
            accesses.append(Access.TICKET)
    return accesses + [Access.CRITICAL] * locks
