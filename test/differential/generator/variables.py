"""Declares variables, in each kind of storage."""

from collections.abc import Callable

from .expressions import fill, new_global, observe
from .kinds import choose_kind
from .scope import Action, Scope, Storage, Variable, sequence
from .writer import PTR

SIZES = [1, 1, 1, 1, 1, 1, 2, 3, 8, 34, 40, 70]


def _choose_storage(scope: Scope) -> str:
    weights = {"alloca": 20, "dynamic alloca": 2, "malloc": 1}
    if scope.slot:
        weights["global"] = 10
    if not scope.threaded:
        weights["team_shared"] = 2
    return scope.rng.choices(list(weights), list(weights.values()))[0]


def _allocate(scope: Scope, storage: str, shape: Variable) -> tuple[str, str]:
    """The address of a new variable, and the op that frees it."""
    out = scope.out
    if storage == "dynamic alloca":
        top = out.op(f"llvm.intr.stacksave : {PTR}", PTR)
        address = out.alloca(shape.kind.type, scope.program.unknown(shape.size))
        return address, f"llvm.intr.stackrestore {top} : {PTR}"
    if storage == "malloc":
        size = out.constant(shape.size * len(shape.kind.pack(shape.kind.from_word(0))))
        address = out.call(out.declare("@malloc", f"(i64) -> {PTR}"), [size], PTR)
        return address, f"llvm.call {out.declare('@free', f'({PTR})')}({address}) : ({PTR}) -> ()"
    if storage == "team_shared":
        symbol = f"@{scope.program.name}_shared{len(out.types)}"
        text = f"llvm.mlir.global internal {symbol}() {{omp_simt.team_shared}} : {shape.type}"
        out.define(symbol, lambda: out.line(text))
        return out.op(f"llvm.mlir.addressof {symbol} : {PTR}", PTR), ""
    return out.alloca(shape.type), ""


def with_variables(scope: Scope, count: int, body: Callable[[Scope], Action]) -> Action:
    """Writes `body` with `count` more variables, whose final values are observed."""
    if count == 0:
        return body(scope)
    kind, size, storage = choose_kind(scope.rng), scope.rng.choice(SIZES), _choose_storage(scope)
    if size * scope.instances > 1500:
        size = 2
    scope.note(storage)
    release = ""
    if storage == "global":
        variable, start = new_global(scope, kind, size)
    else:
        cells = Storage([kind.from_word(0)] * size)
        address, release = _allocate(scope, storage, Variable("", kind, size, cells))
        variable = Variable(address, kind, size, cells)
        start = fill(scope, variable)
    scope.variables.append(variable)
    actions = [start, with_variables(scope, count - 1, body)]
    if storage != "global":
        actions.append(observe(scope, variable))
    scope.variables.remove(variable)
    if release:
        scope.out.line(release)
    return sequence(actions)
