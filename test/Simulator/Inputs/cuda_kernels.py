"""Launches the kernels of cuda_kernels.cu: cuda_kernels.py PTX [--only=KERNEL]."""

import ctypes
import functools
import math
import operator
import sys
from pathlib import Path

import cuda_driver
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

cuda_driver.start()
cuda_driver.call("cuCtxSetLimit", 0, ctypes.c_size_t(8192))
module = cuda_driver.Module(Path(sys.argv[1]).read_bytes())
rng = np.random.default_rng(1)
lanes = np.arange(32)

# Of the argument x, a value s within (-1, 1), and a positive p.
MATH = (
    "sin(x), cos(x), tan(x), exp(s), expm1(s), log(p), log1p(p), asin(s), atan2(x, 3), sinh(s), "
    "tanh(x), cbrt(x), erf(x), gamma(g), pow(p, 1.25), hypot(x, 2), fmod(x, 7), round(x), "
    "1 / sqrt(p)"
)


def ints(*shape):
    return np.zeros(shape, np.int32)


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def test_math():
    for name, kind in (("singleMath", np.float32), ("doubleMath", np.float64)):
        xs = (rng.choice([-1, 1], 192) * 10 ** rng.uniform(-6, 12, 192)).astype(kind)
        expected = []
        for x in xs:
            s = x / (1 + abs(x))
            names = {"x": float(x), "s": float(s), "p": abs(float(x)), "g": float(2 + s)}
            expected.append(eval(MATH, vars(math) | {"cbrt": np.cbrt} | names))
        out = np.zeros((len(expected[0]), len(xs)), kind)
        module.run(name, 2, 96, xs, out)
        assert_allclose(out.T, expected, rtol=10 * np.finfo(kind).eps)


def test_halves():
    a, b = rng.normal(size=(2, 64)).astype(np.float16)
    total, narrow = np.zeros_like(a), np.zeros(32, np.float32)
    module.run("halves", 1, 32, a, b, total, narrow)
    assert_array_equal(total, np.maximum(a + b, -b))
    assert_array_equal(narrow.view(np.uint32), a[::2].astype("f").view(np.uint32) & 0xFFFF0000)


def test_wide_integers():
    words, out = rng.integers(0, 2**64, (32, 4), np.uint64), np.zeros((32, 2), np.uint64)
    module.run("wideIntegers", 1, 32, words, out)
    for t in range(32):
        a, b, got = (
            int.from_bytes(w.tobytes(), "little") for w in (*words[t].reshape(2, 2), out[t])
        )
        assert got == (a * b + a // (b >> 70 | 1) - (a << t)) % 2**128


def test_indices():
    out = ints(12, 70)
    module.run("indices", (2, 3, 2), (5, 7, 2), out)
    block, thread = np.indices(out.shape)
    assert_array_equal(out, block * 10000 + thread * 100 + thread % 32)


def test_spaces():
    class Mixed(ctypes.Structure):
        _fields_ = (("a", ctypes.c_byte), ("b", ctypes.c_double), ("c", ctypes.c_short * 3))

    cuda_driver.call("cuMemsetD32_v2", module.variable("setByHost"), 77, ctypes.c_size_t(1))
    out = ints(32)
    module.run("spaces", 1, 32, out, Mixed(-2, 8.5, (5, -6, 7)), 1, shared=128)
    read = np.choose(lanes % 5, [(lanes ^ 1) + 1001, 1031 - lanes, 3 * lanes + 2000, 4077, 30])
    assert_array_equal(out, read + np.choose(lanes % 3, [4 - 10, 5 + 12, -6 - 14]) + 8)


def test_vectors():
    small, pairs = rng.integers(-128, 128, (32, 4), np.int8), rng.normal(0, 100, (32, 2))
    out = ints(32, 4)
    module.run("vectors", 1, 32, small, pairs, out)
    x, y, z, w = small.astype(int).T
    assert_array_equal(out.T, [x * y, z - w, *np.trunc(pairs).T])


def test_calls():
    out = ints(40, 3)
    module.run("calls", 1, 40, out)
    for t, got in enumerate(out.tolist()):
        n, frames = t % 11 + 1, [7, *range(t % 6, 0, -1)]
        assert got == [
            (n // 2) ** 2 + 2000 if t % 2 else fibonacci(n),
            sum(map(operator.mul, frames, [*frames[1:], 1])),
            321 - 3 * 10 ** (t % 3) + 3 + 2 * t,
        ]


def test_branches():
    out = ints(70) + 1
    module.run("branches", 1, 70, out)
    for t, got in enumerate(out):
        n, steps = t + 1, 0
        while n != 1:
            n, steps = 3 * n + 1 if n % 2 else n // 2, steps + 1
        assert got == (
            1 if steps > 100 else [steps, fibonacci(steps % 7), steps + 1, -steps, 1][t % 5]
        )


def test_warp_exchanges():
    v, out = rng.integers(-4, 5, 32, np.int32), np.zeros((13, 32), np.uint32)
    module.run("warpExchanges", 1, 32, v, out)
    values = v.tolist()
    for t in range(32):
        group = range(t & 24, (t & 24) + 8)
        own = [values[i] for i in group]
        uniform = len({i // 12 for i in group}) == 1
        expected = [
            values[5],
            own[(t + 3) % 8],
            values[t - 3 if t % 16 >= 3 else t],
            values[t + 5 if t % 8 < 3 else t],
            values[t ^ 12 if t ^ 12 <= group[-1] else t],
            sum(1 << i for i in group if values[i] > 0),
            (min(own) > -4) + 2 * (4 in own) + 4 * (len({x < 4 for x in own}) == 1),
            sum(1 << i for i in range(32) if values[i] == values[t]),
            uniform * ((0xFF << group[0]) + 1),
            sum(own),
            min(values),
            max(x % 2**32 for x in own),
            functools.reduce(operator.xor, values),
        ]
        assert_array_equal(out[:, t], [x % 2**32 for x in expected])


def test_divergent_warp():
    out = ints(24)
    module.run("divergentWarp", 1, 32, out)
    sums = [201 - t if t % 2 else 100 * fibonacci((t + 1) % 8) for t in range(24)]
    assert_array_equal(out, np.add(sums, 24))


def test_block_barriers():
    out = ints(80)
    module.run("blockBarriers", 1, 80, out)
    assert_array_equal(out - 227, [1000] * 32 + list(32000 - 1000 * lanes) + [0] * 16)


def test_atomics():
    words = np.array([0, 0, 0, 2**32 - 1, 0, 0, 0, 9, 0, 0], np.uint32)
    longs, singles = np.zeros(2, np.int64), np.zeros(5, np.float32)
    doubles, halves = np.zeros(1), np.zeros(2, np.float16)
    module.run("atomics", 3, 40, words, longs, singles, doubles, halves)
    squares = functools.reduce(operator.xor, (i * i for i in range(120)))
    low = 2**20 - 1
    assert words.tolist() == [1, 6, low, 2**32 - 1 - low, squares, 2**32 - 1, 604, 5, 360, 120]
    assert longs.tolist() == [-69 << 33, 120 << 31]
    # Subnormals are flushed in global memory, and kept in shared memory.
    assert singles.tolist() == [60, 0, *[40 * 2.0**-140] * 3]
    assert (doubles[0], *halves) == (1785, 120, -240)


def test_spin_lock():
    total = ints(1)
    module.run("spinLock", 3, 40, ints(1), total)
    assert total == sum(range(120))


def test_grid_barrier():
    out = ints(50 * 40)
    module.run("gridBarrier", 50, 40, ints(1), ints(out.size), out)
    assert_array_equal(out, np.arange(out.size)[::-1])


def test_heap():
    out = np.zeros(32, np.int64)
    module.run("heap", 1, 32, out)
    assert_array_equal(out, lanes)


def test_print():
    used = ints(1)
    module.run("print", 1, 32, used)
    assert used == 7


if sys.argv[-1].startswith("--only="):
    module.run(sys.argv[-1].removeprefix("--only="), 1, 32)
cuda_driver.run_tests(globals())
