"""Statements without nested statements: stores, atomics, critical sections and library calls."""

from . import expressions as expr
from .kinds import COUNTER, WORD, Integer
from .scope import Access, Action, Level, Scope, Variable, sequence
from .writer import PTR

MEMORY_ORDERS = ["", "", "memory_order(relaxed)", "memory_order(seq_cst)"]

# Both are called from every level, directly and through a pointer.
LIBRARY = f"""\
omp.declare_reduction @library_sum : i64 init {{
^bb0(%mold: i64):
%zero = arith.constant 0 : i64
omp.yield(%zero : i64)
}} combiner {{
^bb0(%a: i64, %b: i64):
%sum = arith.addi %a, %b : i64
omp.yield(%sum : i64)
}}
llvm.func internal @tally(%cell: {PTR}, %n: i64) -> i64 {{
%zero = arith.constant 0 : i64
%one = arith.constant 1 : i64
%total = llvm.alloca %one x i64 : (i64) -> {PTR}
%old = llvm.load %cell : {PTR} -> i64
llvm.store %old, %total : i64, {PTR}
omp.simd reduction(@library_sum %total -> %mine : {PTR}) {{
omp.loop_nest (%i) : i64 = (%zero) to (%n) inclusive step (%one) {{
%before = llvm.load %mine : {PTR} -> i64
%after = arith.addi %before, %i : i64
llvm.store %after, %mine : i64, {PTR}
omp.yield
}}
}}
%new = llvm.load %total : {PTR} -> i64
llvm.store %new, %cell : i64, {PTR}
llvm.return %old : i64
}}
llvm.func internal @descend(%cell: {PTR}, %n: i64) -> i64 {{
%zero = arith.constant 0 : i64
%one = arith.constant 1 : i64
%local = llvm.alloca %one x i64 : (i64) -> {PTR}
%old = llvm.load %cell : {PTR} -> i64
llvm.store %n, %local : i64, {PTR}
%deeper = arith.cmpi ne, %n, %zero : i64
scf.if %deeper {{
%less = arith.subi %n, %one : i64
%unused = llvm.call @descend(%local, %less) : ({PTR}, i64) -> i64
}}
%below = llvm.load %local : {PTR} -> i64
%new = arith.addi %old, %below : i64
llvm.store %new, %cell : i64, {PTR}
llvm.return %old : i64
}}"""


def assign(scope: Scope) -> Action:
    if not (owned := scope.having(Access.OWN)):
        return expr.observe(scope)
    variable = scope.rng.choice(owned)
    return expr.update(scope, variable, expr.any_index(scope, variable), expr.any_word(scope))


def _allows_atomics(scope: Scope) -> bool:
    return not scope.concurrent and scope.level is not Level.TEAMS


def atomic_copy(scope: Scope) -> Action:
    """An atomic read or write of an element that nobody else writes."""
    owned = [variable for variable in scope.having(Access.OWN) if variable.kind.has_atomics]
    if not owned or not _allows_atomics(scope):
        return assign(scope)
    out, variable = scope.out, scope.rng.choice(owned)
    kind, order = variable.kind, scope.rng.choice(MEMORY_ORDERS)
    source, target = expr.any_index(scope, variable), expr.any_index(scope, variable)
    scope.note("atomic read", "atomic write")
    copy = out.alloca(kind.type)
    at = expr.address(scope, variable, source)
    out.line(f"omp.atomic.read {copy} = {at} {order} : {PTR}, {PTR}, {kind.type}")
    word = out.binary("addi", kind.emit_to_word(out, out.load(copy, kind.type)), 7)
    value, at = kind.emit_from_word(out, word), expr.address(scope, variable, target)
    out.line(f"omp.atomic.write {at} = {value} {order} : {PTR}, {kind.type}")

    def run() -> None:
        old = kind.to_word(variable.storage[source.get()])
        variable.storage[target.get()] = kind.from_word((old + 7) & WORD)

    return run


def _draw_ticket(scope: Scope, variable: Variable) -> Action:
    """Counts in the first element, and sums the squares of the numbers drawn in the second."""
    out, kind = scope.out, variable.kind
    assert isinstance(kind, Integer)
    scope.note("atomic capture")

    def add(address: str, term: str | int) -> None:
        with out.region(f"omp.atomic.update {address} : {PTR}"):
            out.yield_(out.binary("addi", out.block(kind.type)[0], term))

    copy, reads_first = out.alloca(kind.type), scope.chance(0.5)
    read = f"omp.atomic.read {copy} = {variable.ssa} : {PTR}, {PTR}, {kind.type}"
    with out.region(f"omp.atomic.capture {scope.rng.choice(MEMORY_ORDERS)}"):
        if reads_first:
            out.line(read)
        add(variable.ssa, 1)
        if not reads_first:
            out.line(read)
    ticket = out.binary("subi", out.load(copy, kind.type), int(not reads_first))
    add(out.element(variable.ssa, out.constant(1), kind.type), out.binary("muli", ticket, ticket))

    def run() -> None:
        (drawn,), (total,) = variable.storage[0], variable.storage[1]
        variable.storage[0], variable.storage[1] = kind.wrap(drawn + 1), kind.wrap(total + drawn**2)

    return run


def accumulate(scope: Scope, variable: Variable) -> Action:
    """Combines a value into a variable that others combine into as well."""
    out, kind, access = scope.out, variable.kind, variable.access
    if access is not Access.ACCUMULATE and not _allows_atomics(scope):
        return lambda: None
    if access is Access.CRITICAL and scope.level is Level.LANE:
        return lambda: None
    if access is Access.TICKET:
        return _draw_ticket(scope, variable)
    index, word = expr.any_index(scope, variable), expr.any_word(scope)
    at, value = expr.address(scope, variable, index), kind.emit_from_word(out, word.ssa)

    def combine() -> None:
        out.store(kind.emit_combine(out, out.load(at, kind.type), value), at)

    if access is Access.ATOMIC:
        scope.note("atomic update")
        with out.region(f"omp.atomic.update {scope.rng.choice(MEMORY_ORDERS)} {at} : {PTR}"):
            out.yield_(kind.emit_combine(out, out.block(kind.type)[0], value))
    elif access is Access.CRITICAL:
        scope.note("critical")
        lock = f"@lock_{kind.name}"
        out.define(lock, lambda: out.line(f"omp.critical.declare {lock}"))
        header = "omp.critical" if kind is COUNTER else f"omp.critical({lock})"
        with out.region(header, "omp.terminator"):
            combine()
    else:
        combine()

    def run() -> None:
        i = index.get()
        variable.storage[i] = kind.combine(variable.storage[i], kind.from_word(word.get()))

    return run


def contribute(scope: Scope) -> Action:
    targets = scope.having(Access.ACCUMULATE, Access.ATOMIC, Access.CRITICAL, Access.TICKET)
    return accumulate(scope, scope.rng.choice(targets)) if targets else assign(scope)


def call_library(scope: Scope) -> Action:
    owned = [variable for variable in scope.having(Access.OWN) if variable.kind is COUNTER]
    if scope.level is Level.TEAMS or not (owned or scope.slot):
        return assign(scope)
    out = scope.out
    variable, locate = (
        (scope.rng.choice(owned), sequence([])) if owned else expr.new_global(scope, COUNTER, 1)
    )
    out.define("@tally", lambda: out.line(LIBRARY))
    index, count = expr.any_index(scope, variable), expr.remainder(scope, expr.any_word(scope), 5)
    arguments = [expr.address(scope, variable, index), count.ssa]
    how = scope.rng.choice(["simd in a callee", "recursion", "indirect call"])
    scope.note(how)
    if how == "indirect call":
        functions = [out.op(f"llvm.mlir.addressof @{f} : {PTR}", PTR) for f in ("tally", "descend")]
        callee = out.select(expr.any_condition(scope)[0], *functions)
        out.op(f"llvm.call {callee}({', '.join(arguments)}) : {PTR}, ({PTR}, i64) -> i64", "i64")
    else:
        out.call("@descend" if how == "recursion" else "@tally", arguments, "i64")

    def run() -> None:
        # Both functions add the numbers up to `count`.
        i, n = index.get(), count.get()
        variable.storage[i] = COUNTER.wrap(variable.storage[i][0] + n * (n + 1) // 2)

    return sequence([locate, run])
