"""Highlights MLIR, LLVM IR and PTX."""

from __future__ import annotations

from html import escape
from typing import Any, ClassVar

from pygments.lexer import RegexLexer
from pygments.lexers.asm import LlvmLexer
from pygments.token import Comment, Keyword, Name, Number, String, Text, is_token_subtype

from .page import frame

_LITERALS = [
    (r"//.*", Comment),
    (r'"(?:[^"\\\n]|\\.)*"', String),
    (r"-?\d[\w.]*(?:[+-]\d+)?", Number),
]
_REST = [(r"\w+|\s+|.", Text)]


class _MlirLexer(RegexLexer):
    tokens: ClassVar[dict[str, Any]] = {
        "root": [
            *_LITERALS,
            (r"%[\w$.#-]+", Name.Variable),
            (r"[@^][\w$.]+", Name.Label),
            (r"![\w.]+|(?:[su]?i|b?f)\d+\b|(?:index|memref|vector)\b(?!\.)", Keyword.Type),
            (r"omp(?:_simt)?\.[\w.]+", Keyword.Declaration),
            (r"\w+\.[\w.]+|(?:module|return)\b", Keyword),
            *_REST,
        ]
    }


class _PtxLexer(RegexLexer):
    tokens: ClassVar[dict[str, Any]] = {
        "root": [
            *_LITERALS,
            (r"%[\w.]+", Name.Variable),
            (r"\$[\w$]+", Name.Label),
            (r"\.(?:[bsuf]\d+|pred)\b", Keyword.Type),
            (r"(?:shfl|vote|redux|bar|barrier|match)\.[a-z.]+(?=[.\s])", Keyword.Declaration),
            (r"\.[\w:]+|(?<=\t)[a-z]\w*", Keyword),
            *_REST,
        ]
    }


_LEXERS = {"mlir": _MlirLexer, "ptx": _PtxLexer, "llvm": LlvmLexer}
# The classes of style.css, the more specific first.
_CLASSES = {
    Keyword.Declaration: "kd",
    Keyword.Type: "kt",
    Keyword: "k",
    Name.Variable: "nv",
    Name.Label: "nl",
    Comment: "c",
    String: "s",
    Number: "m",
}


def highlight_lines(code: str, language: str) -> list[str]:
    lines = [""]
    for token, content in _LEXERS[language](stripnl=False).get_tokens(code.rstrip("\n")):
        style = next(
            (name for kind, name in _CLASSES.items() if is_token_subtype(token, kind)), None
        )
        for position, piece in enumerate(content.split("\n")):
            lines += [""] * bool(position)
            shown = escape(piece)
            lines[-1] += f'<span class="{style}">{shown}</span>' if style and piece else shown
    return lines[:-1]


def preformatted(lines: list[str]) -> str:
    return "<pre>" + "\n".join(lines) + "</pre>"


def render_code(code: str, language: str) -> str:
    return frame(preformatted(highlight_lines(code, language)))
