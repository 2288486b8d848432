"""The bounds and steps of loops, drawn towards the edges of a warp and of the type."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from random import Random

from .expressions import any_word, remainder
from .scope import Register, Scope, Word
from .writer import signed

TRIP_COUNTS = [0, 1, 2, 3, 5, 7, 8, 9, 16, 17, 31, 31, 32, 32, 33, 33, 63, 64, 65, 129, 255, 256]
INDEX_TYPES = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64}
# How often the innermost code of a program may run.
MAX_INSTANCES = 270


def _choose_bounds(rng: Random, bits: int, count: int, inclusive: bool) -> tuple[int, int, int]:
    """The lower bound, upper bound and step of a loop of `count` iterations."""
    least, most = -(1 << bits - 1), (1 << bits - 1) - 1
    # An exclusive loop needs room for its bound after the last iteration.
    room = most - least - (not inclusive)
    descending = rng.random() < 0.4
    longest = min(room // max(count - 1, 1), most + descending)
    stride = min(longest, rng.choice([1, 1, 1, 2, 3, 7, longest, rng.randint(1, longest)]))
    slack = room - max(count - 1, 0) * stride
    lower = least + min(slack, rng.choice([0, slack, -least, 1 - least, rng.randint(0, slack)]))
    if count == 0:
        lower = max(lower, least + 1)
        upper = rng.choice([lower - inclusive, least])
    else:
        excess = rng.choice([0, stride - 1, rng.randrange(stride)])
        upper = min(most, lower + (count - 1) * stride + (not inclusive) + excess)
    return (~lower, ~upper, -stride) if descending else (lower, upper, stride)


@dataclass
class Axis:
    count: int
    lower: int
    step: int
    get_upper: Callable[[], int]
    operands: tuple[str, str, str]
    ssa: str
    variable: Register


class Nest:
    """The loops of one `omp.loop_nest`."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.type = scope.rng.choices(list(INDEX_TYPES), [2, 1, 5, 2, 1])[0]
        self.inclusive = scope.chance(0.5)
        self.axes: list[Axis] = []
        # An inner loop may be shorter than its count, so that iteration numbers are skipped.
        self.has_gaps = False
        for _ in range(scope.rng.choices([1, 2, 3], [15, 4, 1])[0]):
            self.axes.append(self._choose_axis())
        # Logical iteration numbers are below this.
        self.size = prod(max(axis.count, 1) for axis in self.axes)

    def _choose_axis(self) -> Axis:
        scope, out, bits = self.scope, self.scope.out, INDEX_TYPES[self.type]
        taken = scope.instances * prod(max(axis.count, 1) for axis in self.axes)
        limit = min(max(MAX_INSTANCES // taken, 2), (1 << bits) - (not self.inclusive))
        # Outer loops are often short, to leave room for long inner ones.
        if scope.budget > 1 and scope.chance(0.5):
            limit = min(limit, 8)
        counts = [count for count in TRIP_COUNTS if count <= limit]
        # An empty or single loop hides most faults of its body.
        count = scope.rng.choices(counts, [1 if count < 2 else 3 for count in counts])[0]
        lower, upper, step = _choose_bounds(scope.rng, bits, count, self.inclusive)
        first, last, stride = (scope.number(value, self.type) for value in (lower, upper, step))
        steps = None
        if count > 1 and scope.words and scope.chance(0.25):
            scope.note("ragged loop")
            self.has_gaps |= bool(self.axes)
            steps = remainder(scope, any_word(scope), count)
            last = out.binary(
                "addi", first, out.binary("muli", out.resize(steps.ssa, self.type), stride)
            )
        elif signed(upper - lower, bits) != upper - lower:
            scope.note("upper - lower overflows")
        scope.note(f"{self.type} loop", f"trip count {count}")

        def get_upper() -> int:
            return lower + steps.get() * step if steps else upper

        operands = first, last, stride
        return Axis(count, lower, step, get_upper, operands, out.name(self.type), Register())

    def header(self) -> str:
        lower, upper, step = (", ".join(axis.operands[i] for axis in self.axes) for i in range(3))
        text = f"omp.loop_nest ({', '.join(axis.ssa for axis in self.axes)}) : {self.type}"
        text += f" = ({lower}) to ({upper}) {'inclusive ' * self.inclusive}step ({step})"
        if len(self.axes) > 1:
            self.scope.note("collapse")
            text += f" collapse({len(self.axes)})"
        return text

    def ranges(self) -> list[range]:
        def to_range(axis: Axis) -> range:
            past = self.inclusive * (1 if axis.step > 0 else -1)
            return range(axis.lower, axis.get_upper() + past, axis.step)

        return [to_range(axis) for axis in self.axes]

    def variables(self) -> list[Word]:
        out = self.scope.out
        return [axis.variable.word(out.resize(axis.ssa, "i64", "extsi")) for axis in self.axes]

    def position(self) -> Word:
        """The iteration's number, worked out from the loop variables."""
        out = self.scope.out
        position = out.constant(0)
        for axis in self.axes:
            ends = (axis.ssa, axis.operands[0])[:: 1 if axis.step > 0 else -1]
            distance = out.resize(out.binary("subi", *ends), "i64")
            steps = out.binary("divui", distance, signed(abs(axis.step), 64))
            position = out.binary("addi", out.binary("muli", position, axis.count), steps)

        def get() -> int:
            number = 0
            for axis in self.axes:
                number = number * axis.count + (axis.variable.value - axis.lower) // axis.step
            return number

        return Word(position, get)
