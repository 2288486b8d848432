"""The frame around every view, and the elements of its drawings."""

from __future__ import annotations

import functools
from html import escape
from importlib import resources


@functools.cache
def _style() -> str:
    return resources.files(__package__).joinpath("style.css").read_text()


def frame(body: str) -> str:
    # The two last classes keep MathJax from reading `$...$` in users' text.
    classes = "omp-simt tex2jax_ignore mathjax_ignore"
    return f'<style>{_style()}</style><div class="{classes}">{body}</div>'


def svg(width: float, height: float, description: str, elements: list[str]) -> str:
    size = f'width="{width:g}" height="{height:g}" viewBox="0 0 {width:g} {height:g}"'
    return f'<svg {size} role="img" aria-label="{escape(description)}">{"".join(elements)}</svg>'


def text(x: float, y: float, content: object, classes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{classes}">{escape(str(content))}</text>'


def box(x: float, y: float, width: float, height: float, color: str) -> str:
    size = f'width="{width:g}" height="{height:g}"'
    return f'<rect x="{x:g}" y="{y:g}" {size} rx="2" fill="{color}"/>'


def with_tooltip(tooltip: str, *elements: str) -> str:
    return f"<g><title>{escape(tooltip)}</title>{''.join(elements)}</g>"
