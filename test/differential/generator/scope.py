"""A program under construction, and what code at one point of it may do without a race."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from random import Random

from .kinds import COUNTER, WORD, Fields, Kind
from .writer import PTR, Writer, signed

# What a statement does, in the reference.
Action = Callable[[], None]


def sequence(actions: Iterable[Action]) -> Action:
    steps = list(actions)

    def run() -> None:
        for step in steps:
            step()

    return run


@dataclass
class Word:
    """An i64 value: its name in the kernel, and its unsigned value in the reference."""

    ssa: str
    get: Callable[[], int]


@dataclass
class Register:
    """Where the reference keeps a value that outlives its statement."""

    value: int = 0

    def word(self, ssa: str) -> Word:
        return Word(ssa, lambda: self.value & WORD)


@dataclass
class Storage:
    """Where a variable's pointer points in the reference."""

    cells: list[Fields] = field(default_factory=list)
    start: int = 0

    def __getitem__(self, index: int) -> Fields:
        return self.cells[self.start + index]

    def __setitem__(self, index: int, value: Fields) -> None:
        self.cells[self.start + index] = value


class Access(Enum):
    OWN = auto()  # Nobody else touches it.
    READ = auto()  # Nobody writes it.
    ACCUMULATE = auto()  # The private copy of a reduction.
    ATOMIC = auto()  # Everybody combines into it atomically.
    CRITICAL = auto()  # The threads of one team combine into it in a critical section.
    TICKET = auto()  # Everybody draws numbers from its first element.


@dataclass(frozen=True, eq=False)
class Variable:
    ssa: str
    kind: Kind
    size: int
    storage: Storage
    access: Access = Access.OWN

    @property
    def type(self) -> str:
        return self.kind.type if self.size == 1 else f"!llvm.array<{self.size} x {self.kind.type}>"

    def as_(self, access: Access) -> Variable:
        return replace(self, access=access)


class Level(Enum):
    INITIAL = auto()  # The target's own thread.
    TEAMS = auto()  # Every team runs this code, with the same values.
    TEAM = auto()  # An iteration of distribute.
    PARALLEL = auto()  # Every thread runs this code, with the same values.
    THREAD = auto()  # A piece of shared-out work.
    LANE = auto()  # An iteration of simd.


class Program:
    """One kernel. Its only argument points to all its inputs and outputs."""

    def __init__(self, seed: int, omitted: frozenset[str]) -> None:
        self.seed, self.name = seed, f"seed{seed}"
        self.omitted = omitted
        self.statements: list[str] = []
        self.features: set[str] = set()
        self.out = Writer()
        self.out.types["%memory"] = PTR
        self.prologue: list[str] = []
        self._arrays: list[tuple[Kind, list[Fields]]] = []
        self._bytes = 0

    def allocate(self, kind: Kind, cells: list[Fields]) -> str:
        """Puts `cells` in the kernel's memory, and returns their address."""
        address = f"%at{self._bytes}"
        self.out.types[address] = PTR
        self.prologue.append(
            f"{address} = llvm.getelementptr %memory[{self._bytes}] : ({PTR}) -> {PTR}, i8"
        )
        self._arrays.append((kind, cells))
        self._bytes += len(self._pack(kind, cells))
        return address

    def unknown(self, value: int, type_: str = "i64") -> str:
        """A number that the compiler cannot see."""
        address = self.allocate(COUNTER, [(value & WORD,)])
        name = address.replace("%at", "%in")
        self.out.types[name] = "i64"
        self.prologue.append(f"{name} = llvm.load {address} : {PTR} -> i64")
        return self.out.resize(name, type_, "extsi")

    @staticmethod
    def _pack(kind: Kind, cells: list[Fields]) -> bytes:
        data = b"".join(map(kind.pack, cells))
        return data + b"\xa5" * (16 - len(data) % 16)

    def memory(self) -> bytes:
        return b"".join(self._pack(kind, cells) for kind, cells in self._arrays)


@dataclass
class Scope:
    program: Program
    # Writes a list of statements. Constructs reach it here, as it is made of them.
    write_block: Callable[[Scope], Action]
    rng: Random
    path: str = ""
    level: Level = Level.INITIAL
    # How many more statements may be nested here.
    budget: int = 0
    words: list[Word] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # Tells this execution of the code from the others, of which there are `instances` in all.
    # Code that every team or thread repeats has none, and so cannot write to global memory.
    slot: Word | None = None
    instances: int = 1
    # What such code hands to its worksharing constructs.
    shared: list[Variable] = field(default_factory=list)
    shared_slot: Word | None = None
    # Shared variables that a construct without a barrier may still be using.
    busy: list[Variable] = field(default_factory=list)
    # Inside order(concurrent), which allows few constructs.
    concurrent: bool = False
    # Inside a parallel region or a task, where others may be running the same code.
    threaded: bool = False

    @property
    def out(self) -> Writer:
        return self.program.out

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def note(self, *features: str) -> None:
        self.program.features.update(features)

    def having(self, *accesses: Access) -> list[Variable]:
        return [variable for variable in self.variables if variable.access in accesses]

    def nested(self, label: str) -> Scope:
        """A copy for a part of the current statement, with random numbers of its own."""
        path = f"{self.path}/{label}"
        return replace(
            self,
            rng=Random(f"{self.program.seed}{path}"),
            path=path,
            words=list(self.words),
            variables=list(self.variables),
            shared=list(self.shared),
            busy=[],
        )

    def inside(self, level: Level, variables: list[Variable], label: str = "body") -> Scope:
        """The scope of a construct's region."""
        return replace(
            self.nested(label), level=level, variables=variables, shared=[], shared_slot=None
        )

    def block(self) -> Action:
        return self.write_block(self)

    def number(self, value: int, type_: str = "i64") -> str:
        """`value` as a constant, or else from memory."""
        if self.chance(0.5) or value != signed(value, 64):
            return self.out.constant(value, type_)
        return self.program.unknown(value, type_)

    def borrow(self, wait: bool) -> list[Variable]:
        """The shared variables that the next worksharing construct gets."""
        taken = [variable for variable in self.shared if wait or self.chance(0.8)]
        if wait:
            self.note_barrier()
        else:
            in_use = [variable for variable in taken if variable.access is Access.OWN]
            self.shared[:] = [variable for variable in self.shared if variable not in in_use]
            self.busy += in_use
        return taken

    def note_barrier(self) -> None:
        self.shared += self.busy
        self.busy.clear()
