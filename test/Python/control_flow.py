# RUN: %pytest %s
"""Sequential statements and helper functions."""

import numpy as np
import pytest

from omp_simt import DeviceError, kernel, openmp

USE_SQUARE = False


def test_ranges(agree):
    @kernel
    def walk(bounds, out):
        for case in range(len(bounds)):
            last = -1
            for last in range(bounds[case, 0], bounds[case, 1], bounds[case, 2]):  # noqa: B007
                out[case, 0] += 1
            out[case, 1] = last
            for down in range(3, -2, -1):
                out[case, 2] = 10 * out[case, 2] + out[case, down % 2]
                down += 100

    for dtype in ("i4", "i8"):
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        cases = [(0, 0, 1), (5, 0, 1), (0, 10, 3), (10, 0, -3), (high - 5, high, 4)]
        cases += [(low, high, high), (high, low, low), (low + 3, low, -2)]
        agree(walk, np.array(cases, dtype), np.zeros((len(cases), 3), "i8"))


def test_while_break_continue_and_return(agree):
    @kernel
    def collatz(steps, limit):
        for start in range(1, len(steps)):
            if start % 5 == 0:
                continue
            elif start > limit:
                return
            n = start
            while True:
                if n == 1:
                    break
                n = 3 * n + 1 if n % 2 else n // 2
                steps[start] += 1

    agree(collatz, np.zeros(20, int), 12)


def test_and_or_do_not_evaluate_what_python_would_not(agree):
    @kernel
    def guarded(a, out):
        for i in range(len(out)):
            out[i] = (i < len(a) and a[i]) + (i >= len(a) or 6 // a[i]) + (i < len(a) > a[i])

    agree(guarded, np.array([1, 2, 3]), np.zeros(6, int))


def test_a_constant_condition_hides_the_other_branch(agree):
    @kernel
    def first(a, out):
        if a.ndim == 2 and not USE_SQUARE:
            out[0] = a[0, 0]
        else:
            out[0] = a[0]

    agree(first, np.full((2, 2), 3), np.zeros(1))
    agree(first, np.full(2, 4), np.zeros(1))


def clamp(x, low=0, *, high=10):
    if x < low:
        return low
    return min(x, high)


def span(row):
    low = high = row[0]
    for j in range(len(row)):
        low, high = min(low, row[j]), max(high, row[j])
    return low, high


def fill(row, value):
    with openmp("simd"):
        for j in range(len(row)):
            row[j] = clamp(value + j, high=40)


def test_helpers(agree, rng):
    @kernel
    def helped(a, out, wide):
        with openmp("teams distribute parallel for"):
            for i in range(len(a)):
                low, high = span(a[i])
                out[i] = clamp(high - low) + clamp(i - 2)
                fill(wide[i], i)

    agree(helped, rng.normal(size=(5, 4)), np.zeros(5), np.zeros((5, 45), "i4"))


def test_local_arrays(agree):
    @kernel
    def reverse_digits(numbers):
        with openmp("parallel for simd"):
            for i in range(len(numbers)):
                digits = np.empty((2, 2), numbers.dtype)
                for d in range(4):
                    digits[d // 2, d % 2] = numbers[i] // 10**d % 10
                numbers[i] = 0
                for d in range(4):
                    numbers[i] = 10 * numbers[i] + digits[d // 2, d % 2]

    agree(reverse_digits, np.arange(1234, 1300))


@pytest.mark.simulator
def test_assert_and_boundscheck_name_the_line(capfd):
    @kernel(boundscheck=True)
    def poke(a, i):
        assert i != 1, 'not "1" %s\n'
        a[i] = 1

    first = poke.function.__code__.co_firstlineno
    for index, line, message in [(1, 2, 'not "1" %s'), (3, 3, "out of bounds"), (-4, 3, "out of")]:
        with pytest.raises(DeviceError):
            poke(np.zeros(3), index)
        printed = "".join(capfd.readouterr())
        assert message in printed and f"control_flow.py:{first + line}" in printed
    poke(a := np.zeros(3), -3)
    assert a.tolist() == [1, 0, 0]
