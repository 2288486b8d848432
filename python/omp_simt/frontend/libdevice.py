"""Calls to the functions of libdevice that the `math` dialect lacks."""

from __future__ import annotations

from ..types import ScalarType
from .builder import Builder
from .values import Scalar

_MEMORY_KINDS = ("other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1")
# Without this, the call would be made by one lane and its result broadcast.
_PURE = (
    "attributes {no_unwind, will_return, memory_effects = "
    f"#llvm.memory_effects<{', '.join(f'{kind} = none' for kind in _MEMORY_KINDS)}>}}"
)


def call_libdevice(b: Builder, name: str, result: ScalarType, *operands: Scalar) -> Scalar:
    symbol = f"__nv_{name}{'f' if operands[0].type.bits == 32 else ''}"
    signature = f"({', '.join(v.type.mlir for v in operands)}) -> {result.mlir}"
    b.declarations[symbol] = f"llvm.func @{symbol}{signature} {_PURE}"
    return b.scalar(f"llvm.call @{symbol}({', '.join(map(str, operands))}) : {signature}", result)
