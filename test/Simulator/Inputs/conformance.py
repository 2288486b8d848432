"""Runs single PTX instructions on awkward values, and compares them with exact arithmetic."""

import dataclasses
import functools
import itertools
import math
import random
import re
import sys
from collections.abc import Callable
from fractions import Fraction

import numpy as np

# The bits of the exponent and of the fraction.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
SAMPLES = 600


def width(kind):
    if kind.endswith("x2") or kind in ("count", "selector"):
        return 32
    return 1 if kind == "pred" else int(re.search(r"\d+", kind)[0])


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def limits(kind):
    bits = width(kind)
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if kind[0] == "s" else (0, (1 << bits) - 1)


def clamp(value, kind):
    least, most = limits(kind)
    return max(least, min(most, value))


def smallest_normal(kind):
    return 2.0 ** (2 - (1 << FORMATS[kind][0] - 1))


def decode(bits, kind):
    """An integer, a float, or a pair of floats."""
    if kind.endswith("x2"):
        return decode(bits & 0xFFFF, kind[:-2]), decode(bits >> 16, kind[:-2])
    if kind == "bf16":
        return decode(bits << 16, "f32")
    if kind in FORMATS:
        size = width(kind) // 8
        return float(np.frombuffer(bits.to_bytes(size, "little"), f"f{size}")[0])
    return signed(bits, width(kind)) if re.fullmatch(r"s\d+", kind) else bits


def to_integer(value, mode):
    return {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}[mode](value)


def rounded(value, kind, mode="rn"):
    """The float of format `kind` for an exact value."""
    if isinstance(value, float) and not (math.isfinite(value) and value):
        return value
    value = Fraction(value)
    exponent_bits, fraction_bits = FORMATS[kind]
    most = (1 << exponent_bits - 1) - 1
    exponent = abs(value).numerator.bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, 1 - most) - fraction_bits)
    result = abs(to_integer(value / step, mode) * step)
    if result >= 2 << most:
        outward = mode in ("rn", "rp" if value > 0 else "rm")
        result = math.inf if outward else (2 << most) - Fraction(2) ** (most - fraction_bits)
    return -float(result) if value < 0 else float(result)


@functools.cache
def samples(kind):
    """Bit patterns: those at the edges, then random ones."""
    rng = random.Random(kind)
    bits = width(kind)
    if kind == "pred":
        return [0, 1], [0, 1]
    if kind == "count":
        return [0, 1, 7, 15, 16, 31, 32, 33, 63, 64, 65, 255], list(range(70))
    if kind.endswith("x2"):
        return tuple([a << 16 | rng.choice(part) for a in part] for part in samples(kind[:-2]))
    top = 1 << bits - 1
    noise = [rng.getrandbits(bits) for _ in range(200)]
    if kind not in FORMATS:
        edges = [0, 1, 2, 3, 127, top - 1, top, top + 1, 2 * top - 2, 2 * top - 1]
        return edges, noise + [value >> rng.randrange(bits) for value in noise]
    exponent_bits, fraction_bits = FORMATS[kind]
    unit = 1 << fraction_bits
    one, infinity = ((1 << exponent_bits - 1) - 1) * unit, ((1 << exponent_bits) - 1) * unit
    edges = [0, 1, unit - 1, unit, one - unit, one, one + 1, one + unit // 2, one + unit * 5 // 4]
    edges += [infinity - 1, infinity, infinity + unit // 2]
    spread = min(70, one // unit)
    near = [one + rng.randrange(-spread * unit, spread * unit) for _ in range(100)]
    near += [one + rng.randrange(-3 * unit, 3 * unit) for _ in range(200)]
    return edges + [e | top for e in edges], noise[:60] + [n | rng.choice((0, top)) for n in near]


@functools.cache
def inputs_for(kinds):
    rng = random.Random(str(kinds))
    rows = list(itertools.product(*(samples(kind)[0] for kind in kinds)))
    rows = rng.sample(rows, min(len(rows), SAMPLES))
    rows += [tuple(rng.choice(samples(kind)[1]) for kind in kinds) for _ in range(SAMPLES // 3)]
    return np.array(rows, np.uint64), [tuple(map(decode, row, kinds)) for row in rows]


@dataclasses.dataclass
class Case:
    code: str
    result: str
    sources: tuple
    # Of the sources' values. None where the ISA leaves the result open.
    expected: Callable
    # An allowed error, as a function of the expected value.
    tolerance: Callable | None

    def kernel(self, name):
        lines = [
            f".visible .entry {name}(.param .u64 in, .param .u64 out) {{",
            ".reg .b64 from, to, wide; .reg .b32 i, t; .reg .pred p, q;",
            "ld.param.u64 from, [in]; ld.param.u64 to, [out]; mov.u32 i, %tid.x;",
            f"mad.wide.u32 from, i, {8 * len(self.sources)}, from; mad.wide.u32 to, i, 8, to;",
        ]
        for index, (register, kind) in enumerate(zip("abce", self.sources, strict=False)):
            lines.append(f"ld.u64 wide, [from + {8 * index}];")
            size = max(width(kind), 16)
            lines.append(
                f".reg .pred {register}; setp.ne.u64 {register}, wide, 0;"
                if kind == "pred"
                else f".reg .b{size} {register}; cvt.u{size}.u64 {register}, wide;"
            )
        code = self.code
        if " " not in code:
            code += " " + ", ".join("dabce"[: len(self.sources) + 1])
        size = max(width(self.result), 16)
        lines.append(
            f".reg .pred d; {code}; selp.u64 wide, 1, 0, d;"
            if self.result == "pred"
            else f".reg .b{size} d; {code}; cvt.u64.u{size} wide, d;"
        )
        return "\n".join([*lines, "st.u64 [to], wide; ret; }"])

    def agrees(self, got, want):
        if isinstance(got, tuple):
            return all(map(self.agrees, got, want))
        if want is None:
            return True
        if not isinstance(got, float):
            return (got - want) % (1 << width(self.result)) == 0
        if self.tolerance and math.isfinite(want):
            return abs(got - want) <= self.tolerance(want)
        return repr(got) == repr(float(want))


cases = []


def case(code, types, expected, tolerance=None):
    """`code` is an opcode, or statements from a, b, c and e to d. `types` is "d a b"."""
    result, *sources = types.split()
    cases.append(Case(code, result, tuple(sources), expected, tolerance))


def run_cases():
    header = ".version 8.3\n.target sm_90\n.address_size 64\n"
    ptx = header + "\n".join(each.kernel(f"k{i}") for i, each in enumerate(cases))
    if "--print-ptx" in sys.argv:
        return print(ptx)
    import cuda_driver

    cuda_driver.start()
    module = cuda_driver.Module(ptx.encode())
    failures = 0
    for i, each in enumerate(cases):
        bits, values = inputs_for(each.sources)
        results = np.zeros(len(values), np.uint64)
        module.run(f"k{i}", 1, len(values), bits, results)
        wrong = []
        for sources, result in zip(values, results.tolist(), strict=True):
            got = decode(result % (1 << width(each.result)), each.result)
            if not each.agrees(got, want := each.expected(*sources)):
                wrong.append(f"{sources} gave {got}, not {want}")
        if wrong:
            failures += 1
            print(f"{each.code}: {len(wrong)} wrong:", "; ".join(wrong[:: len(wrong) // 3 + 1]))
    print(f"{len(cases) - failures} of {len(cases)} instructions agree")
    sys.exit(failures != 0)
