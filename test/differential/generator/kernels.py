"""Makes the kernel of a seed, and a module of many kernels."""

from dataclasses import dataclass
from random import Random

from . import expressions as expr
from .array_loops import ArrayLoops
from .kinds import choose_kind
from .regions import teams
from .scope import Action, Program, Scope, sequence
from .statements import write_block
from .variables import SIZES
from .writer import PTR, indent

# Seeds from here on make plain loops over arrays.
FIRST_ARRAY_SEED = 1_000_000


@dataclass
class Kernel:
    seed: int
    name: str
    symbols: dict[str, str]
    memory_before: bytes
    memory_after: bytes
    # The paths of its statements, any of which can be omitted.
    statements: list[str]
    features: set[str]
    # The launch request. Zero threads leaves them to the launcher.
    teams: int
    threads: int


def _write_constructs(scope: Scope) -> Action:
    actions = []
    for _ in range(scope.rng.randint(1, 2)):
        variable, locate = expr.new_global(scope, choose_kind(scope.rng), scope.rng.choice(SIZES))
        scope.variables.append(variable)
        actions.append(locate)
    actions.append(teams(scope) if scope.chance(0.45) else scope.block())
    return sequence(actions)


def generate(seed: int, omitted: frozenset[str] = frozenset()) -> Kernel:
    program = Program(seed, omitted)
    scope = Scope(program, write_block, Random(seed))
    scope.budget = scope.rng.choice([2, 3, 4, 4, 5, 6, 8])
    scope.slot = expr.constant(scope, 0)
    run = ArrayLoops(scope).write() if seed >= FIRST_ARRAY_SEED else _write_constructs(scope)

    launch = Random(f"{seed} launch")
    attributes = launch.choice(["omp_simt.kernel", "omp_simt.kernel, omp_simt.managed_launch"])
    header = f"func.func @{program.name}(%memory: {PTR}) attributes {{{attributes}}} {{"
    text = "\n".join([header, *program.prologue, *program.out.lines, "return", "}"])
    before = program.memory()
    run()
    symbols = program.out.symbols | {program.name: text}
    return Kernel(
        seed,
        program.name,
        symbols,
        before,
        program.memory(),
        program.statements,
        program.features,
        teams=launch.choice([1, 2, 3, 3, 4]),
        threads=launch.choice([0, 0, 1, 2, 3, 5, 8]),
    )


def to_module(kernels: list[Kernel]) -> str:
    symbols = {name: text for kernel in kernels for name, text in kernel.symbols.items()}
    return indent("\n".join(symbols.values()))


def to_test(kernels: list[Kernel]) -> str:
    """An execution test for %run-kernels."""
    lines = ["// PY: def words(text): return np.frombuffer(bytes.fromhex(text), u64)"]
    for kernel in kernels:
        before, after = (f'words("{m.hex()}")' for m in (kernel.memory_before, kernel.memory_after))
        shape = f"teams={kernel.teams}, threads={kernel.threads}"
        lines.append(f"// PY: {kernel.name}(inout({before}, {after}), {shape})")
    return to_module(kernels) + "\n".join(lines) + "\n"
