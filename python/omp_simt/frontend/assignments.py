"""Translates assignments."""

from __future__ import annotations

import ast

from .arithmetic import binary
from .context import Context, Variable
from .conversions import as_number, load, store
from .expressions import element_place, number
from .values import Value, describe


def variable_of(f: Context, target: ast.Name) -> Variable:
    variable = f.lookup(target.id)
    assert variable, "an assigned name is local"
    return variable


def assign(f: Context, target: ast.expr, value: Value) -> None:
    b = f.builder
    with f.at(target):
        match target:
            case ast.Name():
                f.assign(variable_of(f, target), value)
            case ast.Subscript():
                store(b, element_place(f, target), as_number(b, value))
            case ast.Tuple(targets):
                if not isinstance(value, tuple):
                    raise b.error(f"{describe(value)} cannot be unpacked")
                if len(value) != len(targets):
                    raise b.error(f"expected {len(targets)} values, but got {len(value)}")
                for item, part in zip(targets, value, strict=True):
                    assign(f, item, part)
            case _:
                raise b.error("only variables and array elements can be assigned")


def update(f: Context, statement: ast.AugAssign) -> None:
    b, target = f.builder, statement.target
    if isinstance(target, ast.Subscript):
        place = element_place(f, target)
        store(b, place, binary(b, statement.op, load(b, place), number(f, statement.value)))
    else:
        assign(f, target, binary(b, statement.op, number(f, target), number(f, statement.value)))


def check_for_race(f: Context, target: ast.expr, is_certain: bool) -> None:
    """Refuses a forgotten `reduction` or `private`, which would give a wrong answer."""
    for node in target.elts if isinstance(target, ast.Tuple) else [target]:
        if is_certain and isinstance(node, ast.Name) and f.is_raced_for(variable_of(f, node)):
            raise f.source.locate(node).error(
                f"iterations that run at the same time would all write the shared '{node.id}'; "
                "name it in a reduction, private, lastprivate or linear clause, or use "
                "'atomic' or 'critical'"
            )
