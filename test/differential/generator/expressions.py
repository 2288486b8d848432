"""Random values, and the reads and writes of variables."""

from collections.abc import Callable
from dataclasses import replace

from .kinds import COUNTER, WORD, Kind
from .scope import Access, Action, Register, Scope, Storage, Variable, Word, sequence


def constant(scope: Scope, value: int) -> Word:
    return Word(scope.out.constant(value), lambda: value & WORD)


def multiply_add(scope: Scope, word: Word, factor: int, term: Word) -> Word:
    ssa = scope.out.binary("addi", scope.out.binary("muli", word.ssa, factor), term.ssa)
    return Word(ssa, lambda: (word.get() * factor + term.get()) & WORD)


def remainder(scope: Scope, word: Word, divisor: int) -> Word:
    low = scope.out.binary("andi", word.ssa, 0xFFFF)
    return Word(scope.out.binary("remui", low, divisor), lambda: (word.get() & 0xFFFF) % divisor)


def remember(word: Word) -> tuple[Word, Action]:
    """`word` as it is when the action runs, whatever is stored later."""
    register = Register()

    def run() -> None:
        register.value = word.get()

    return register.word(word.ssa), run


def any_index(scope: Scope, variable: Variable) -> Word:
    if variable.size == 1 or not scope.words or scope.chance(0.3):
        return constant(scope, scope.rng.randrange(variable.size))
    return remainder(scope, scope.rng.choice(scope.words), variable.size)


def address(scope: Scope, variable: Variable, index: Word) -> str:
    if variable.size == 1:
        return variable.ssa
    return scope.out.element(variable.ssa, index.ssa, variable.kind.type)


def read(scope: Scope, variable: Variable, index: Word) -> Word:
    kind = variable.kind
    value = scope.out.load(address(scope, variable, index), kind.type)
    return Word(
        kind.emit_to_word(scope.out, value), lambda: kind.to_word(variable.storage[index.get()])
    )


def write(scope: Scope, variable: Variable, index: Word, word: Word) -> Action:
    kind = variable.kind
    scope.out.store(kind.emit_from_word(scope.out, word.ssa), address(scope, variable, index))

    def run() -> None:
        variable.storage[index.get()] = kind.from_word(word.get())

    return run


def update(scope: Scope, variable: Variable, index: Word, word: Word) -> Action:
    """A write that shows how often, and in which order, it was made."""
    return write(scope, variable, index, multiply_add(scope, read(scope, variable, index), 3, word))


def any_word(scope: Scope) -> Word:
    """A mix of the latest loop variable, another value and an element of a variable."""
    word = constant(scope, scope.rng.randrange(1 << 20))
    terms = scope.words[-1:]
    if len(scope.words) > 1 and scope.chance(0.5):
        terms.append(scope.rng.choice(scope.words[:-1]))
    if (readable := scope.having(Access.OWN, Access.READ)) and scope.chance(0.7):
        variable = scope.rng.choice(readable)
        terms.append(read(scope, variable, any_index(scope, variable)))
    for term in terms:
        word = multiply_add(scope, term, scope.rng.randrange(1, 1 << 16, 2), word)
    return word


def any_condition(scope: Scope) -> tuple[str, Callable[[], bool]]:
    word = remainder(scope, any_word(scope), 3)
    return scope.out.compare("ne", word.ssa, scope.out.constant(0)), lambda: word.get() != 0


def repeat(scope: Scope, count: int, body: Callable[[Word], Action]) -> Action:
    """Runs `body` for the indices below `count`, in order."""
    if count == 1:
        return body(constant(scope, 0))
    index = Register()
    # A long loop with a known count would be unrolled, which only costs time.
    bound = scope.out.constant(count) if count < 4 else scope.program.unknown(count)
    with scope.out.count_to(bound) as ssa:
        step = body(index.word(ssa))

    def run() -> None:
        for index.value in range(count):
            step()

    return run


def fill(scope: Scope, variable: Variable) -> Action:
    word, evaluate = remember(any_word(scope))

    def element(index: Word) -> Action:
        return write(scope, variable, index, multiply_add(scope, index, 1237, word))

    return sequence([evaluate, repeat(scope, variable.size, element)])


def part(scope: Scope, whole: Variable, number: Word, size: int) -> tuple[Variable, Action]:
    """The `number`th run of `size` elements of `whole`."""
    storage = Storage()

    def run() -> None:
        storage.cells = whole.storage.cells
        storage.start = whole.storage.start + number.get() * size

    ssa = scope.out.element(whole.ssa, scope.out.binary("muli", number.ssa, size), whole.kind.type)
    return replace(whole, ssa=ssa, size=size, storage=storage, access=Access.OWN), run


def new_global(scope: Scope, kind: Kind, size: int) -> tuple[Variable, Action]:
    """A variable in global memory for each execution of this code."""
    assert scope.slot
    cells = [kind.from_word(scope.rng.getrandbits(64)) for _ in range(size * scope.instances)]
    whole = Variable(scope.program.allocate(kind, cells), kind, len(cells), Storage(cells))
    return part(scope, whole, scope.slot, size)


def observe(scope: Scope, variable: Variable | None = None) -> Action:
    """Makes all of `variable`, or else any value, count towards the kernel's result."""
    if scope.slot:
        sink, locate = new_global(scope, COUNTER, 1)
    elif others := [other for other in scope.having(Access.OWN) if other is not variable]:
        sink, locate = scope.rng.choice(others), sequence([])
    else:
        return sequence([])
    at = any_index(scope, sink)
    if not variable:
        return sequence([locate, update(scope, sink, at, any_word(scope))])
    fold = repeat(scope, variable.size, lambda i: update(scope, sink, at, read(scope, variable, i)))
    return sequence([locate, fold])
