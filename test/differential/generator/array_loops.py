"""Short loop bodies over arrays, which the optimizer tiles and reads with wide accesses."""

from contextlib import ExitStack
from itertools import product

from . import expressions as expr
from .clauses import Clauses
from .effects import accumulate
from .kinds import Float, Integer, Kind
from .scope import Access, Action, Register, Scope, Variable, Word, sequence

# A loop over rows, if any, stands before the slash.
SHAPES = [
    "/ simd",
    "/ parallel wsloop",
    "/ parallel wsloop simd",
    "/ teams distribute simd",
    "/ teams parallel distribute wsloop",
    "/ teams parallel distribute wsloop",
    "/ teams parallel distribute wsloop simd",
    "teams distribute / simd",
    "teams distribute / parallel wsloop",
    "teams parallel distribute wsloop / simd",
]
LENGTHS = [0, 1, 31, 33, 64, 127, 128, 129, 255, 256, 260, 511, 512, 513, 700, 1024, 1100]


def _choose_kind(scope: Scope) -> Kind:
    kinds = [Integer(bits, "addi") for bits in (8, 16, 32, 32, 64)]
    return scope.rng.choice([*kinds, Integer(32, "maxsi"), Float(32, "addf"), Float(64, "addf")])


class ArrayLoops:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.regions = scope, ExitStack()
        self.type = scope.rng.choice(["i32", "i32", "i64", "index"])
        self.length = scope.rng.choice(LENGTHS)
        self.step = scope.rng.choice([1, 1, 1, 1, 1, -1, 2])
        self.first = scope.rng.choice([0, 0, 1, 1, -3, 6])
        self.outer, self.inner = (half.split() for half in scope.rng.choice(SHAPES).split("/"))
        self.collapses = not self.outer and scope.chance(0.2)
        self.rows = scope.rng.choice([2, 3]) if self.outer or self.collapses else 1
        self.total: Variable | None = None

    def _open(self, constructs: list[str], bounds: list[range]) -> list[tuple[Word, Register]]:
        """Starts the regions of `constructs` around a loop nest, and gives its variables."""
        scope, out = self.scope, self.scope.out
        inclusive = scope.chance(0.5)
        columns = [
            ", ".join(scope.number(value, self.type) for value in values)
            for values in zip(
                *((r.start, r.stop - inclusive * r.step, r.step) for r in bounds), strict=True
            )
        ]
        wrappers = [name for name in constructs if name in ("distribute", "wsloop", "simd")]
        composite = wrappers * (len(wrappers) > 1)
        composite += ["parallel"] * ("distribute" in composite)
        for name in constructs:
            clauses = Clauses(scope, name)
            if self.total and name != "distribute" and name != "parallel":
                self.total = clauses.reduce(self.total)
            attributes = "omp.composite" * (name in composite)
            terminator = "omp.terminator" * (name not in wrappers)
            self.regions.enter_context(out.region(clauses.header(), terminator, attributes))
        names = [out.name(self.type) for _ in bounds]
        header = (
            f"omp.loop_nest ({', '.join(names)}) : {self.type} = ({columns[0]}) to ({columns[1]}) "
            f"{'inclusive ' * inclusive}step ({columns[2]}) collapse({len(bounds)})"
        )
        self.regions.enter_context(out.region(header, "omp.yield"))
        registers = [Register() for _ in bounds]
        return [
            (register.word(out.resize(name, "i64", "extsi")), register)
            for name, register in zip(names, registers, strict=True)
        ]

    def _element(self, array: Variable, row: Word, column: Word, lowest: int) -> Word:
        """An index that no other iteration has, in rows that may or may not be aligned."""
        scope = self.scope
        shift = scope.rng.choice([0, 0, 0, 0, 1, 2, 4]) - lowest
        pitch = array.size // self.rows - scope.rng.choice([0, 0, 0, 1])
        start = expr.multiply_add(scope, row, pitch, Word(scope.number(shift), lambda: shift))
        return expr.multiply_add(scope, column, 1, start)

    def write(self) -> Action:
        scope = self.scope
        rows = range(self.rows)
        columns = range(self.first, self.first + self.length * self.step, self.step)
        size = self.rows * ((self.length * abs(self.step) + 23) // 16 * 16)
        kind, actions, arrays = _choose_kind(scope), [], []
        for _ in range(scope.rng.randint(1, 3)):
            array, locate = expr.new_global(
                scope, kind if scope.chance(0.8) else _choose_kind(scope), size
            )
            arrays.append(array)
            actions.append(locate)
        if scope.chance(0.4):
            self.total, locate = expr.new_global(scope, _choose_kind(scope), 1)
            actions.append(locate)

        with self.regions:
            variables = self._open(self.outer, [rows]) if self.outer else []
            variables += self._open(self.inner, [rows] * self.collapses + [columns])
            row = variables[0][0] if self.rows > 1 else expr.constant(scope, 0)
            body = self._body(arrays, row, variables[-1][0], min(columns, default=0))

        def run() -> None:
            for values in product(*[rows] * (self.rows > 1), columns):
                for (_, register), value in zip(variables, values, strict=True):
                    register.value = value
                body()

        return sequence([*actions, run])

    def _body(self, arrays: list[Variable], row: Word, column: Word, lowest: int) -> Action:
        scope, actions = self.scope, []
        word = column
        for position, array in enumerate(arrays):
            index = self._element(array, row, column, lowest)
            writes = scope.chance(0.3) or (position == len(arrays) - 1 and not self.total)
            if not writes or scope.chance(0.5):
                word, evaluate = expr.remember(
                    expr.multiply_add(scope, word, 1, expr.read(scope, array, index))
                )
                actions.append(evaluate)
            if writes:
                actions.append(self._store(array, index, word))
        if self.total:
            scope.words = [word]
            actions.append(accumulate(scope, self.total.as_(Access.ACCUMULATE)))
        return sequence(actions)

    def _store(self, array: Variable, index: Word, word: Word) -> Action:
        scope = self.scope
        if scope.chance(0.8):
            return expr.write(scope, array, index, word)
        with scope.out.region(f"scf.if {scope.out.resize(word.ssa, 'i1')}"):
            store = expr.write(scope, array, index, word)
        return lambda: store() if word.get() % 2 else None
