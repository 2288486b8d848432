"""A function's syntax tree, and the globals that it refers to."""

from __future__ import annotations

import ast
import builtins
import inspect
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import CellType, FunctionType

from ..errors import Diagnostic, KernelError

MISSING = object()


@dataclass(frozen=True)
class Location:
    source: Source
    line: int
    column: int

    def error(self, message: str) -> KernelError:
        text = self.source.lines.get(self.line, "")
        file = self.source.file
        return KernelError(Diagnostic("error", message, file, self.line, self.column, text))


class Source:
    """The text is read once, so a later edit of the file changes nothing."""

    def __init__(self, function: FunctionType) -> None:
        self.function = function
        code = function.__code__
        # A notebook cell's directory changes with each restart, which would
        # defeat the disk cache.
        on_disk = os.path.exists(code.co_filename)
        name = re.sub(r"^(\d+)\.py$", r"<cell \1>", os.path.basename(code.co_filename))
        self.file = code.co_filename if on_disk else name
        self.lines: dict[int, str] = {}
        start = Location(self, code.co_firstlineno, 1)
        try:
            lines, first = inspect.getsourcelines(code)
        except OSError:
            raise start.error(
                f"the source of '{code.co_name}' is not available: define it in a "
                "file or a notebook cell"
            ) from None
        self.lines = dict(enumerate(lines, first))
        if code.co_name == "<lambda>":
            raise start.error("a lambda cannot be compiled; use 'def'")
        tree = _parse_definition(lines, first)
        if isinstance(tree, ast.AsyncFunctionDef):
            raise start.error("an async function cannot be compiled")
        if not isinstance(tree, ast.FunctionDef) or tree.name != code.co_name:
            raise start.error(f"the file has changed since '{code.co_name}' was defined")
        self.tree = tree
        if extra := tree.args.vararg or tree.args.kwarg:
            raise self.locate(extra).error("*args and **kwargs are not supported")
        self.parameters = [*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs]
        self.signature = inspect.signature(function, follow_wrapped=False)

    def locate(self, node: ast.stmt | ast.expr | ast.arg) -> Location:
        return Location(self, node.lineno, node.col_offset + 1)

    def global_reader(self, name: str) -> Callable[[], object]:
        """Gives what a free name means at the time of the call, or MISSING."""
        free = self.function.__code__.co_freevars
        if name in free and self.function.__closure__:
            cell = self.function.__closure__[free.index(name)]
            return lambda: _read_cell(cell)
        names, fallback = self.function.__globals__, getattr(builtins, name, MISSING)
        return lambda: names.get(name, fallback)


def _read_cell(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def _parse_definition(lines: list[str], first: int) -> ast.stmt | None:
    # Nesting an indented definition, unlike dedenting it, keeps its columns.
    indented = lines[0][:1].isspace()
    try:
        tree = ast.parse("if 1:\n" * indented + "".join(lines))
    except SyntaxError:
        return None
    ast.increment_lineno(tree, first - 1 - indented)
    statement = next(iter(tree.body), None)
    return statement.body[0] if isinstance(statement, ast.If) else statement


def count_assignments(body: Iterable[ast.AST]) -> Counter[str]:
    return Counter(
        node.id
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )


def loop_variables(body: Iterable[ast.AST]) -> set[str]:
    return {
        node.target.id
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.For) and isinstance(node.target, ast.Name)
    }


def mentions(tree: ast.AST, name: str) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))
