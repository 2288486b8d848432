"""The types of variables, each with an operator that is exactly associative and commutative."""

import operator
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random

from .writer import Writer, signed

WORD = (1 << 64) - 1

# A value in the reference: one integer for each field.
Fields = tuple[int, ...]


class Kind(ABC):
    """Methods that take a Writer emit MLIR; the method after each is its reference."""

    name: str
    type: str
    has_atomics = False

    @abstractmethod
    def emit_from_word(self, out: Writer, word: str) -> str: ...
    @abstractmethod
    def from_word(self, word: int) -> Fields: ...
    @abstractmethod
    def emit_to_word(self, out: Writer, value: str) -> str: ...
    @abstractmethod
    def to_word(self, value: Fields) -> int: ...
    @abstractmethod
    def emit_combine(self, out: Writer, lhs: str, rhs: str) -> str: ...
    @abstractmethod
    def combine(self, lhs: Fields, rhs: Fields) -> Fields: ...
    @abstractmethod
    def emit_identity(self, out: Writer) -> str: ...
    @abstractmethod
    def pack(self, value: Fields) -> bytes: ...


INTEGER_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "minui": min,
    "maxui": max,
}


class Integer(Kind):
    def __init__(self, bits: int, op: str) -> None:
        self.bits, self.op = bits, op
        self.type, self.name = f"i{bits}", f"{op}_i{bits}"
        self.has_atomics = 8 <= bits <= 64
        # Even factors would soon make every product zero.
        self._set_bits = int(op == "muli")

    def wrap(self, value: int) -> Fields:
        return (signed(value, self.bits) if self.op.endswith("si") else value % (1 << self.bits),)

    def emit_from_word(self, out: Writer, word: str) -> str:
        word = out.binary("ori", word, 1) if self._set_bits else word
        return out.resize(word, self.type, "extsi")

    def from_word(self, word: int) -> Fields:
        return self.wrap(signed(word | self._set_bits, 64))

    def emit_to_word(self, out: Writer, value: str) -> str:
        if self.bits > 64:
            value = out.binary("addi", value, out.binary("shrui", value, 64))
        return out.resize(value, "i64")

    def to_word(self, value: Fields) -> int:
        bits = value[0] % (1 << self.bits)
        return (bits + (bits >> 64)) & WORD

    def emit_combine(self, out: Writer, lhs: str, rhs: str) -> str:
        return out.binary(self.op, lhs, rhs)

    def combine(self, lhs: Fields, rhs: Fields) -> Fields:
        return self.wrap(INTEGER_OPERATORS[self.op](lhs[0], rhs[0]))

    def emit_identity(self, out: Writer) -> str:
        half = 1 << (self.bits - 1)
        identities = {"muli": 1, "andi": -1, "minui": -1, "minsi": half - 1, "maxsi": -half}
        return out.constant(identities.get(self.op, 0), self.type)

    def pack(self, value: Fields) -> bytes:
        return (value[0] % (1 << self.bits)).to_bytes(max(1, self.bits // 8), "little")


FLOAT_OPERATORS: dict[str, tuple[Callable[[int, int], int], float]] = {
    "addf": (operator.add, 0.0),
    "minnumf": (min, 1e30),
    "maxnumf": (max, -1e30),
}


class Float(Kind):
    """Holds small whole numbers only, so that no order of additions rounds."""

    has_atomics = True

    def __init__(self, bits: int, op: str) -> None:
        self.op, self.type, self.name = op, f"f{bits}", f"{op}_f{bits}"

    def emit_from_word(self, out: Writer, word: str) -> str:
        return out.convert("sitofp", out.resize(word, "i8"), self.type)

    def from_word(self, word: int) -> Fields:
        return (signed(word, 8),)

    def emit_to_word(self, out: Writer, value: str) -> str:
        return out.convert("fptosi", value, "i64")

    def to_word(self, value: Fields) -> int:
        return value[0] & WORD

    def emit_combine(self, out: Writer, lhs: str, rhs: str) -> str:
        return out.binary(self.op, lhs, rhs)

    def combine(self, lhs: Fields, rhs: Fields) -> Fields:
        return (FLOAT_OPERATORS[self.op][0](lhs[0], rhs[0]),)

    def emit_identity(self, out: Writer) -> str:
        return out.op(f"arith.constant {FLOAT_OPERATORS[self.op][1]:e} : {self.type}", self.type)

    def pack(self, value: Fields) -> bytes:
        return struct.pack("<f" if self.type == "f32" else "<d", value[0])


class Aggregate(Kind):
    """A struct without padding or an array, combined field by field."""

    def __init__(self, name: str, fields: list[Kind], array: bool = False) -> None:
        self.name, self.fields = name, fields
        members = ", ".join(field.type for field in fields)
        self.type = (
            f"!llvm.array<{len(fields)} x {fields[0].type}>"
            if array
            else f"!llvm.struct<({members})>"
        )

    def _join(self, out: Writer, parts: list[str]) -> str:
        value = out.op(f"llvm.mlir.poison : {self.type}", self.type)
        for i, part in enumerate(parts):
            value = out.op(f"llvm.insertvalue {part}, {value}[{i}] : {self.type}", self.type)
        return value

    def _split(self, out: Writer, value: str) -> list[str]:
        return [
            out.op(f"llvm.extractvalue {value}[{i}] : {self.type}", field.type)
            for i, field in enumerate(self.fields)
        ]

    def emit_from_word(self, out: Writer, word: str) -> str:
        parts = [
            field.emit_from_word(out, out.binary("shrui", word, 7 * i))
            for i, field in enumerate(self.fields)
        ]
        return self._join(out, parts)

    def from_word(self, word: int) -> Fields:
        return tuple(field.from_word(word >> 7 * i)[0] for i, field in enumerate(self.fields))

    def emit_to_word(self, out: Writer, value: str) -> str:
        word = out.constant(0)
        for field, part in zip(self.fields, self._split(out, value), strict=True):
            word = out.binary("addi", out.binary("muli", word, 33), field.emit_to_word(out, part))
        return word

    def to_word(self, value: Fields) -> int:
        word = 0
        for field, part in zip(self.fields, value, strict=True):
            word = word * 33 + field.to_word((part,))
        return word & WORD

    def emit_combine(self, out: Writer, lhs: str, rhs: str) -> str:
        parts = zip(self.fields, self._split(out, lhs), self._split(out, rhs), strict=True)
        return self._join(out, [field.emit_combine(out, a, b) for field, a, b in parts])

    def combine(self, lhs: Fields, rhs: Fields) -> Fields:
        parts = zip(self.fields, lhs, rhs, strict=True)
        return tuple(field.combine((a,), (b,))[0] for field, a, b in parts)

    def emit_identity(self, out: Writer) -> str:
        return self._join(out, [field.emit_identity(out) for field in self.fields])

    def pack(self, value: Fields) -> bytes:
        return b"".join(field.pack((part,)) for field, part in zip(self.fields, value, strict=True))


class ArgMax(Aggregate):
    """A key of eight bits, so that ties are common, and a position. The lower position wins."""

    def __init__(self) -> None:
        super().__init__("argmax", [Integer(8, "maxsi"), Integer(8, "minui")])

    def emit_combine(self, out: Writer, lhs: str, rhs: str) -> str:
        (key, at), (other_key, other_at) = self._split(out, lhs), self._split(out, rhs)
        tie, earlier = out.compare("eq", key, other_key), out.compare("ult", at, other_at)
        wins = out.select(tie, earlier, out.compare("sgt", key, other_key))
        return out.select(wins, lhs, rhs)

    def combine(self, lhs: Fields, rhs: Fields) -> Fields:
        return max(lhs, rhs, key=lambda value: (value[0], -value[1]))


COUNTER = Integer(64, "addi")
AGGREGATES = [
    Aggregate("complex", [Float(64, "addf")] * 2),
    Aggregate("triple", [Integer(16, "addi")] * 3, array=True),
    Aggregate("record", [Float(32, "maxnumf"), Integer(16, "xori"), Integer(16, "addi")]),
    ArgMax(),
]


def choose_kind(rng: Random) -> Kind:
    kinds: list[Kind] = [
        COUNTER,
        Integer(rng.choice([8, 16, 32, 32, 64]), "addi"),
        Integer(rng.choice([8, 16, 32, 64, 128]), rng.choice(list(INTEGER_OPERATORS))),
        Integer(1, rng.choice(["andi", "ori", "xori"])),
        Float(rng.choice([32, 64]), rng.choice(["addf", *FLOAT_OPERATORS])),
        rng.choice(AGGREGATES),
    ]
    return rng.choices(kinds, [4, 4, 4, 1, 3, 3])[0]
