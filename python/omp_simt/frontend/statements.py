"""Translates statements and sequential control flow."""

from __future__ import annotations

import ast

from .assignments import assign, check_for_race, update
from .constructs import directive_of, translate_construct
from .context import Context, LoopExits
from .conversions import as_number, truth
from .expressions import branch_on, evaluate
from .ranges import evaluate_range
from .source import count_assignments, mentions
from .values import Scalar, Static

_KEYWORDS = {ast.FunctionDef: "def", ast.ClassDef: "class", ast.Delete: "del"}


def translate_block(f: Context, body: list[ast.stmt]) -> None:
    for statement in body:
        if f.assigned is None:
            return
        with f.at(statement):
            _translate(f, statement)


def _translate(f: Context, statement: ast.stmt) -> None:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            pass
        case ast.Expr(value):
            if directive := directive_of(f, value):
                translate_construct(f, directive, statement, [], translate_block)
            else:
                evaluate(f, value)
        case ast.Assign(targets, value):
            result = evaluate(f, value)
            for target in targets:
                is_update = isinstance(target, ast.Name) and mentions(value, target.id)
                check_for_race(f, target, is_update or statement in f.scope.body)
                assign(f, target, result)
        case ast.AnnAssign(target, _, ast.expr() as value):
            check_for_race(f, target, statement in f.scope.body)
            assign(f, target, evaluate(f, value))
        case ast.AugAssign(target):
            check_for_race(f, target, is_certain=True)
            update(f, statement)
        case ast.If():
            _if(f, statement)
        case ast.While():
            _while(f, statement)
        case ast.For():
            _for(f, statement)
        case ast.Break() | ast.Continue():
            _leave_iteration(f, statement)
        case ast.Return():
            _return(f, statement)
        case ast.Assert():
            _assert(f, statement)
        case ast.With():
            _with(f, statement)
        case _:
            word = _KEYWORDS.get(type(statement), type(statement).__name__.lower())
            raise f.builder.error(f"'{word}' statements are not supported in a kernel")


def _if(f: Context, statement: ast.If) -> None:
    then, otherwise, done = f.new_jump(), f.new_jump(), f.new_jump()
    branch_on(f, statement.test, then, otherwise)
    for start, body in ((then, statement.body), (otherwise, statement.orelse)):
        f.enter(start)
        translate_block(f, body)
        f.jump(done)
    f.enter(done)


def _loop_body(f: Context, body: list[ast.stmt], exits: LoopExits) -> None:
    outer, f.loop = f.loop, exits
    translate_block(f, body)
    f.jump(exits.next)
    f.loop = outer


def _while(f: Context, statement: ast.While) -> None:
    if statement.orelse:
        raise f.builder.error("'else' after a loop is not supported")
    test, body, done = f.new_jump(), f.new_jump(), f.new_jump()
    f.jump(test)
    f.enter(test)
    branch_on(f, statement.test, body, done)
    f.enter(body)
    _loop_body(f, statement.body, LoopExits(test, done))
    f.enter(done)


def _for(f: Context, statement: ast.For) -> None:
    b = f.builder
    span = evaluate_range(f, statement)
    variable = f.lookup(span.variable)
    assert variable, "an assigned name is local"
    # With any other step, the counter could wrap past the bound.
    is_unit = span.constant_step in (1, -1)
    if is_unit:
        first, bound, step = span.start, span.stop, span.step
        predicate = "slt" if span.constant_step == 1 else "sgt"
    else:
        first, bound = b.constant(0, span.step.type), span.count(b)
        step, predicate = b.constant(1, span.step.type), "ult"

    test, counter = b.new_block(), Scalar(b.new_name(), first.type)
    body, advance, done = f.new_jump(), f.new_jump(), f.new_jump()
    b.emit(f"cf.br {test}({first.typed})")
    b.start_block(test, counter)
    f.branch(b.compare(predicate, counter, bound), body, done)
    f.enter(body)
    value = span.value(b, counter if is_unit else span.nth(b, counter))
    lives_on = f.has_value(variable) or span.variable in count_assignments(statement.body)
    (f.store if lives_on else f.bind)(variable, value)
    f.loop_values.append((span.variable, value))
    _loop_body(f, statement.body, LoopExits(advance, done))
    f.loop_values.pop()
    variable.value = None
    if f.enter(advance):
        b.emit(f"cf.br {test}({b.apply('arith.addi', counter, step).typed})")
    f.enter(done)


def _leave_iteration(f: Context, statement: ast.Break | ast.Continue) -> None:
    target = f.loop and (f.loop.done if isinstance(statement, ast.Break) else f.loop.next)
    if not target:
        word = type(statement).__name__.lower()
        raise f.builder.error(f"'{word}' cannot leave an OpenMP construct")
    f.jump(target)


def _return(f: Context, statement: ast.Return) -> None:
    b = f.builder
    if f.scope.parent:
        raise b.error("'return' cannot leave an OpenMP construct")
    value = evaluate(f, statement.value) if statement.value else Static(None)
    is_none = isinstance(value, Static) and value.object is None
    if f.source is f.unit.kernel and not is_none:
        raise b.error("a kernel cannot return a value; store it in an array")
    values = () if is_none else value if isinstance(value, tuple) else (value,)
    if f.results is None:
        f.results = [f.temporary(("result", index)) for index in range(len(values))]
        f.returns_tuple = isinstance(value, tuple)
    if len(values) != len(f.results) or f.returns_tuple != isinstance(value, tuple):
        raise b.error("every 'return' of a function must give the same number of values")
    for result, item in zip(f.results, values, strict=True):
        f.store(result, as_number(b, item))
    f.jump(f.returned)


def _assert(f: Context, statement: ast.Assert) -> None:
    condition = truth(f.builder, evaluate(f, statement.test))
    message = f"assertion failed: {ast.unparse(statement.test)}"
    if statement.msg:
        given = evaluate(f, statement.msg)
        if not (isinstance(given, Static) and isinstance(given.object, str)):
            raise f.source.locate(statement.msg).error("the message must be a constant string")
        message = given.object
    f.builder.require(condition, message)


def _with(f: Context, statement: ast.With) -> None:
    item = statement.items[0]
    directive = directive_of(f, item.context_expr)
    if not directive or item.optional_vars or len(statement.items) > 1:
        raise f.builder.error("the only 'with' that a kernel can have is 'with openmp(...):'")
    translate_construct(f, directive, statement, statement.body, translate_block)
