"""Reads kernels' parameter types from MLIR text, and encodes arguments for them."""

import re

import numpy as np

from harness import Failure
from harness.values import TYPES, convert, raw

KERNEL = re.compile(
    r"(?:func|llvm)\.func\s+(?:\w+\s+)*@([\w$.]+)\s*\("
    r"((?:(?!\.func\b).)*?)\)\s*attributes\s*\{[^}]*\bomp_simt\.kernel\b",
    re.DOTALL,
)
MEMREF = re.compile(r"memref<((?:(?:\?|\d+)x)*)(.*)>")


def split_list(text):
    """Splits at the commas outside all brackets."""
    items, depth = [""], 0
    for character in text.replace("->", "to"):
        depth += (character in "<([{") - (character in ">)]}")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]


def read_kernels(text):
    """Maps each kernel's name to its parameters' types."""
    text = re.sub(r"//.*", "", text)
    for alias, meaning in reversed(re.findall(r"^(![\w.]+) = (.*)", text, re.MULTILINE)):
        text = re.sub(re.escape(alias) + r"(?![\w.])", meaning.strip(), text)
    return {
        name: [re.sub(r"^%[^:]*:\s*|\s*(\{|loc\().*", "", p, flags=re.S) for p in split_list(rest)]
        for name, rest in KERNEL.findall(text)
    }


def scalar_dtype(mlir_type):
    """The NumPy type of a scalar, or of a vector's elements; None if there is none."""
    name = re.sub(r"^vector<(?:\d+x)*(.*)>$", r"\1", mlir_type)
    return TYPES.get(re.sub(r"^complex<f(\d+)>$", r"c\1", name))


def element_dtype(mlir_type):
    memref = MEMREF.fullmatch(mlir_type)
    return memref and scalar_dtype(split_list(memref[2])[0])


def is_array(mlir_type):
    return mlir_type.startswith(("memref<", "!llvm.ptr"))


def encode_scalar(mlir_type, value):
    if mlir_type == "i128":
        return (int(value) % 2**128).to_bytes(16, "little").hex()
    dtype = scalar_dtype(mlir_type)
    return raw(convert(value, dtype) if dtype else value).tobytes().hex()


def encode_array(mlir_type, whole, part):
    """The parameters for `part`, a view of `whole`. An integer is an offset in `whole`."""
    start = part.ctypes.data - whole.ctypes.data if part.size else 0
    memref = MEMREF.fullmatch(mlir_type)
    if not memref:
        return [start]
    static_sizes = memref[1].split("x")[:-1]
    rank = len(static_sizes)
    element, *layout = split_list(memref[2])
    # Further dimensions make up one element: a vector, or an i128.
    is_scalar = scalar_dtype(element) and not element.startswith("vector")
    if part.ndim < rank or (is_scalar and part.size != np.prod(part.shape[:rank])):
        raise Failure(f"an array of shape {part.shape} given for {mlir_type}")
    if any(s not in ("?", str(n)) for s, n in zip(static_sizes, part.shape, strict=False)):
        raise Failure(f"an array of shape {part.shape} given for {mlir_type}")
    is_strided = bool(layout) and layout[0].startswith("strided")
    if not is_strided and not part.flags.c_contiguous:
        raise Failure(f"a strided view given for {mlir_type}")
    element_bytes = part.itemsize * int(np.prod(part.shape[rank:]))
    offset = start // element_bytes if is_strided and "offset" in layout[0] else 0
    strides = [stride // element_bytes for stride in part.strides[:rank]]
    numbers = [encode_scalar("index", n) for n in (offset, *part.shape[:rank], *strides)]
    return [0, start - offset * element_bytes, *numbers]
