"""The names that `PY:` lines use to make inputs and to state expected results."""

import ml_dtypes
import numpy as np

from harness import Failure

TYPES = {
    "i1": np.bool_,
    **{f"i{bits}": np.dtype(f"int{bits}").type for bits in (8, 16, 32, 64)},
    **{f"u{bits}": np.dtype(f"uint{bits}").type for bits in (8, 16, 32, 64)},
    **{f"f{bits}": np.dtype(f"float{bits}").type for bits in (16, 32, 64)},
    "bf16": ml_dtypes.bfloat16,
    "index": np.int64,
    "c32": np.complex64,
    "c64": np.complex128,
}


def is_float(dtype):
    return np.dtype(dtype).kind == "f" or dtype == ml_dtypes.bfloat16


def convert(values, dtype):
    """Rounds floats and wraps integers, but never truncates a float."""
    if not isinstance(values, np.ndarray | np.generic) and np.dtype(dtype).kind in "iu":
        # NumPy would take a list with both -1 and 2**63 for floats.
        values = np.array(values, dtype=object)
        if all(isinstance(value, int | np.integer | np.bool_) for value in values.flat):
            wrapped = [int(value) % 2**64 for value in values.flat]
            return np.array(wrapped, np.uint64).reshape(values.shape).astype(dtype)
        values = values.astype(np.float64)
    values = np.asarray(values)
    if values.dtype == object and np.dtype(dtype).kind in "iu":
        return convert(values.tolist(), dtype)
    if is_float(values.dtype) and np.dtype(dtype).kind in "iub" and values.size:
        raise Failure(f"floats given for {np.dtype(dtype)}")
    return values.astype(dtype)


def edges(dtype):
    """Zero, one, the limits; for floats also subnormals, infinities and NaN."""
    if dtype == np.bool_:
        return np.array([False, True])
    if is_float(dtype):
        info = ml_dtypes.finfo(dtype)
        subnormals = [info.smallest_subnormal, info.tiny - info.smallest_subnormal]
        sizes = [0, 0.5, 1, 1.5, 2.5, *subnormals, info.tiny, info.max, np.inf]
        return np.array([sign * float(x) for x in sizes for sign in (1, -1)] + [np.nan], dtype)
    info = np.iinfo(dtype)
    half = 1 << (info.bits - 1)
    return convert([0, 1, 2, 3, -1, -2, half - 2, half - 1, half, half + 1], dtype)


def random(generator, dtype, shape, low=None, high=None):
    """Uniform in [low, high): by default all of an integer type, or -1 to 1."""
    if dtype == np.bool_:
        return generator.integers(0, 2, shape).astype(dtype)
    if np.dtype(dtype).kind in "iu":
        info = np.iinfo(dtype)
        low, high = info.min if low is None else low, info.max + 1 if high is None else high
        return generator.integers(low, high, shape, dtype)
    parts = generator.uniform(-1 if low is None else low, 1 if high is None else high, shape)
    if np.dtype(dtype).kind == "c":
        parts = parts + 1j * random(generator, np.float64, shape, low, high)
    return parts.astype(dtype)


def pairs(*arrays):
    """Every combination of the arrays' elements, as one flat array for each."""
    return [grid.ravel() for grid in np.meshgrid(*arrays, indexing="ij")]


def i128(values):
    """Python integers as elements of a memref of i128."""
    return convert([[int(value), int(value) >> 64] for value in values], np.uint64)


def raw(array):
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def ordinal(floats):
    """Numbers the floats of a type in order, without a gap between the zeros."""
    bits = floats.view(f"i{floats.itemsize}").astype(np.int64)
    magnitude = bits & ((1 << (8 * floats.itemsize - 1)) - 1)
    return np.where(bits < 0, -magnitude, magnitude)


class Buffer:
    """Device memory: what it holds before the first launch, and must after the last."""

    def __init__(
        self,
        before,
        after,
        *,
        ulp=0,
        rtol=0,
        atol=0,
        bits=False,
        where=True,
        unordered=False,
        check=None,
    ):
        self.before, self.after = before, after
        self.ulp, self.rtol, self.atol, self.bits = ulp, rtol, atol, bits
        self.where, self.unordered, self.check = where, unordered, check
        self.is_bound = False

    def __getitem__(self, key):
        return View(self, lambda array: array[key])

    def view(self, select):
        return View(self, select)

    def bind(self, dtype):
        """Fixes the contents, in the element type of the first parameter that takes them."""
        if self.is_bound:
            return
        self.is_bound = True
        given = self.after if self.before is None else self.before
        dtype = dtype or np.asarray(given).dtype
        if self.after is not None:
            self.after = convert(self.after, dtype)
        if self.before is not None:
            self.before = np.array(convert(self.before, dtype), order="C")
        elif dtype == np.bool_:
            self.before = np.array(~self.after, order="C")
        else:
            # An element that the kernel leaves alone cannot be right.
            self.before = (~raw(self.after)).view(dtype).reshape(self.after.shape)
        if self.after is not None:
            self.after = np.broadcast_to(self.after, self.before.shape)

    def matches(self, got, want):
        if got.dtype.kind == "c" and not (self.rtol or self.atol):
            return self.matches(got.real, want.real) & self.matches(got.imag, want.imag)
        got, want = np.array(got), np.array(want)
        same = (raw(got) == raw(want)).reshape(got.size, got.itemsize).all(axis=1)
        if self.bits or not (is_float(got.dtype) or got.dtype.kind == "c"):
            return same
        same |= np.isnan(got) & np.isnan(want)
        finite = np.isfinite(got) & np.isfinite(want)
        if self.ulp:
            a, b = ordinal(got), ordinal(want)
            same |= finite & ((np.maximum(a, b) - np.minimum(a, b)).view(np.uint64) <= self.ulp)
        if self.rtol or self.atol:
            a, b = got.astype(np.complex128), want.astype(np.complex128)
            same |= finite & (abs(a - b) <= self.atol + self.rtol * abs(b))
        return same

    def problems(self, data, describe_inputs):
        """What is wrong with the bytes that came back."""
        shape = self.before.shape
        got = data.view(self.before.dtype)
        if self.check and not np.all(self.check(got.reshape(shape))):
            yield f"its check refuses {got.reshape(shape)}"
        if self.after is None:
            return
        want = self.after.ravel()
        if self.unordered:
            got, want = np.sort(got), np.sort(want)
        counted = np.broadcast_to(self.where, shape).ravel()
        wrong = np.flatnonzero(~self.matches(got, want) & counted)
        if wrong.size:
            yield f"{wrong.size} of {got.size} elements are wrong"
        for flat in wrong[:6]:
            at = tuple(map(int, np.unravel_index(flat, shape)))
            inputs = describe_inputs(shape, at)
            yield f"  {list(at)} is {got[flat]!s}, not {want[flat]!s}{inputs}"


class View:
    """A part of a buffer: `select` makes a NumPy view of it."""

    def __init__(self, buffer, select):
        self.buffer, self.select = buffer, select


def given(values):
    """An input, which must come back unchanged. A plain array stands for this."""
    values = values.copy() if isinstance(values, np.ndarray) else values
    return Buffer(values, values, bits=True)


def out(expected, **comparison):
    return Buffer(None, expected, **comparison)


def inout(before, expected=None, **comparison):
    """Without `expected`, only `check` and the guard zones apply."""
    return Buffer(
        before.copy() if isinstance(before, np.ndarray) else before, expected, **comparison
    )
