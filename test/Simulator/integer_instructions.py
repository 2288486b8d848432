# RUN: %run-program --no-check -- %python %s %S/Inputs/conformance.py %S/Inputs/cuda_driver.py
"""Integer, bit and comparison instructions, against the formulas of the PTX ISA."""

import operator

from conformance import case, clamp, run_cases, signed, width

INTEGERS = ["u16", "u32", "u64", "s16", "s32", "s64"]
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def arithmetic(t):
    n, two, three = width(t), f"{t} {t} {t}", f"{t} {t} {t} {t}"
    case(f"add.{t}", two, operator.add)
    case(f"sub.{t}", two, operator.sub)
    case(f"mul.lo.{t}", two, operator.mul)
    case(f"mul.hi.{t}", two, lambda a, b: a * b >> n)
    case(f"mad.lo.{t}", three, lambda a, b, c: a * b + c)
    case(f"mad.hi.{t}", three, lambda a, b, c: (a * b >> n) + c)
    case(f"div.{t}", two, lambda a, b: quotient(a, b) if b else None)
    case(f"rem.{t}", two, lambda a, b: a - b * quotient(a, b) if b else None)
    case(f"min.{t}", two, min)
    case(f"max.{t}", two, max)
    case(f"sad.{t}", three, lambda a, b, c: abs(a - b) + c)
    case(f"shr.{t}", f"{t} {t} count", operator.rshift)
    case(f"selp.{t}", f"{two} pred", lambda a, b, p: a if p else b)
    case(f"slct.{t}.s32", f"{two} s32", lambda a, b, c: a if c >= 0 else b)
    for name, relation in RELATIONS.items():
        case(f"setp.{name}.{t}", f"pred {t} {t}", relation)
    case(f"set.lt.u32.{t}", f"u32 {t} {t}", lambda a, b: -(a < b))
    case(f"set.ge.or.f32.{t}", f"f32 {t} {t} pred", lambda a, b, p: float(a >= b or p))
    case(f"setp.gt.xor.{t} p|d, a, b, !c", f"pred {t} {t} pred", lambda a, b, c: (a > b) != c)
    if n < 64:
        wide = f"{t[0]}{2 * n}"
        case(f"mul.wide.{t}", f"{wide} {t} {t}", operator.mul)
        case(f"mad.wide.{t}", f"{wide} {t} {t} {wide}", lambda a, b, c: a * b + c)
    if t[0] == "s":
        case(f"neg.{t}", f"{t} {t}", operator.neg)
        case(f"abs.{t}", f"{t} {t}", abs)
    else:
        for name, same in {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}.items():
            case(f"setp.{name}.{t}", f"pred {t} {t}", RELATIONS[same])


def carries(t):
    n, types = width(t), f"{t} {t} {t} {t}"
    low = (1 << n) - 1
    case(f"add.cc.{t} d, a, b; addc.{t} d, c, 0", types, lambda a, b, c: c + (a + b >> n))
    case(f"sub.cc.{t} d, a, b; addc.{t} d, c, 0", types, lambda a, b, c: c + (a >= b))
    case(f"sub.cc.{t} d, a, b; subc.{t} d, c, 0", types, lambda a, b, c: c - (a < b))
    case(
        f"add.cc.{t} d, a, b; addc.cc.{t} d, b, c; addc.{t} d, 0, 0",
        types,
        lambda a, b, c: b + c + (a + b >> n) >> n,
    )
    case(
        f"sub.cc.{t} d, a, b; subc.cc.{t} d, b, c; subc.{t} d, 0, 0",
        types,
        lambda a, b, c: -(b - c - (a < b) < 0),
    )
    case(f"mad.lo.cc.{t} d, a, b, c; madc.hi.{t} d, a, b, 0", types, lambda a, b, c: a * b + c >> n)
    case(
        f"mad.hi.cc.{t} d, a, b, c; madc.lo.{t} d, a, b, 0",
        types,
        lambda a, b, c: (a * b & low) + ((a * b >> n) + c >> n),
    )


def fields(t):
    n = width(t)

    def extract(a, start, length):
        field = a >> start & (1 << length) - 1
        return signed(field, length) if t[0] == "s" and length else field

    def highest(a):
        return (~a if a < 0 else a).bit_length() - 1

    case(f"bfe.{t}", f"{t} {t} count count", extract)
    case(f"bfind.{t}", f"u32 {t}", highest)
    case(f"bfind.shiftamt.{t}", f"u32 {t}", lambda a: n - 1 - highest(a) if highest(a) >= 0 else -1)


def logic(t):
    n = width(t)
    for name in ("and", "or", "xor"):
        case(f"{name}.{t}", f"{t} {t} {t}", getattr(operator, f"__{name}__"))
    case(f"not.{t}", f"{t} {t}", operator.invert)
    if t == "pred":
        return
    case(f"cnot.{t}", f"{t} {t}", operator.not_)
    case(f"shl.{t}", f"{t} {t} count", operator.lshift)
    case(f"shr.{t}", f"{t} {t} count", operator.rshift)
    if n == 16:
        return

    def insert(field, into, start, length):
        mask = (1 << length) - 1 << start
        return into & ~mask | field << start & mask

    case(f"popc.{t}", f"u32 {t}", int.bit_count)
    case(f"clz.{t}", f"u32 {t}", lambda a: n - a.bit_length())
    case(f"brev.{t}", f"{t} {t}", lambda a: int(f"{a:0{n}b}"[::-1], 2))
    case(f"bfi.{t}", f"{t} {t} {t} count count", insert)


def parts(word, count, t):
    bits = 32 // count
    values = [word >> bits * i & (1 << bits) - 1 for i in range(count)]
    return [signed(value, bits) for value in values] if t[0] == "s" else values


def pack(values):
    values = list(values)
    bits = 32 // len(values)
    return sum(value % (1 << bits) << bits * i for i, value in enumerate(values))


def permute(a, b, selectors):
    source = parts(a, 4, "u") + parts(b, 4, "u")
    return pack(-(source[s % 8] >> 7) if s & 8 else source[s] for s in selectors)


def permutation(mode, byte):
    case(
        f"prmt.b32.{mode}",
        "b32 b32 b32 selector",
        lambda a, b, c: permute(a, b, [byte(c % 4, i) for i in range(4)]),
    )


def shifts(mode, limit):
    types = "b32 b32 b32 count"
    case(f"shf.l.{mode}.b32", types, lambda a, b, c: (b << 32 | a) << limit(c) >> 32)
    case(f"shf.r.{mode}.b32", types, lambda a, b, c: (b << 32 | a) >> limit(c))
    case(f"bmsk.{mode}.b32", "b32 count count", lambda a, b: (1 << limit(b)) - 1 << limit(a))
    case(f"szext.{mode}.u32", "u32 u32 count", lambda a, b: a % (1 << limit(b)))
    case(f"szext.{mode}.s32", "s32 s32 count", lambda a, b: limit(b) and signed(a, limit(b)))


def words(t):
    two, three, half, byte = f"{t} {t} {t}", f"{t} {t} {t} {t}", f"{t[0]}16", f"{t[0]}8"

    def product24(a, b):
        return signed(a, 24) * signed(b, 24) if t == "s32" else a % 2**24 * (b % 2**24)

    def each(function, count):
        return lambda a, b, c=0: pack(map(function, parts(a, count, t), parts(b, count, t)))

    def dot(count, skipped):
        def expected(a, b, c):
            return c + sum(map(operator.mul, parts(a, count, t), parts(b, 4, "s")[skipped:]))

        return expected

    case(f"mul24.lo.{t}", two, product24)
    case(f"mul24.hi.{t}", two, lambda a, b: product24(a, b) >> 16)
    case(f"mad24.hi.{t}", three, lambda a, b, c: (product24(a, b) >> 16) + c)
    case(f"dp4a.{t}.s32", three, dot(4, 0))
    case(f"dp2a.lo.{t}.s32", three, dot(2, 0))
    case(f"dp2a.hi.{t}.s32", three, dot(2, 2))
    for name, function in {"add": operator.add, "min": min, "max": max}.items():
        case(f"{name}.{half}x2", two, each(function, 2))
    video = f"{t}.{t}.{t}"
    case(f"vsub.{video}.add", three, lambda a, b, c: a - b + c)
    case(f"vadd.{video}.sat", two, lambda a, b: clamp(a + b, t))
    case(f"vabsdiff.{video}", two, lambda a, b: abs(a - b))
    case(f"vmin.{video}.max", three, lambda a, b, c: max(min(a, b), c))
    case(f"vadd4.{video}.sat", three, each(lambda a, b: clamp(a + b, byte), 4))
    case(f"vsub2.{video}.sat", three, each(lambda a, b: clamp(a - b, half), 2))
    case(f"vmax4.{video}", three, each(max, 4))
    case(f"vavrg2.{video}", three, each(lambda a, b: a + b + (a + b >= 0) >> 1, 2))


def conversion(to, source):
    case(f"cvt.{to}.{source}", f"{to} {source}", int)
    if clamp(-1, to) > clamp(-1, source) or clamp(2**64, to) < clamp(2**64, source):
        case(f"cvt.sat.{to}.{source}", f"{to} {source}", lambda a: clamp(a, to))


for t in INTEGERS:
    arithmetic(t)
for t in ("u32", "u64"):
    carries(t)
for t in ("u32", "u64", "s32", "s64"):
    fields(t)
for t in ("pred", "b16", "b32", "b64"):
    logic(t)
for t in ("u32", "s32"):
    words(t)
for to in [*INTEGERS, "u8", "s8"]:
    for source in [*INTEGERS, "u8", "s8"]:
        conversion(to, source)
shifts("wrap", lambda count: count % 32)
shifts("clamp", lambda count: min(count, 32))
permutation("f4e", lambda s, i: s + i)
permutation("b4e", lambda s, i: (s - i) % 8)
permutation("rc8", lambda s, i: s)
permutation("ecl", max)
permutation("ecr", min)
permutation("rc16", lambda s, i: s % 2 * 2 + i % 2)
case("prmt.b32", "b32 b32 b32 b32", lambda a, b, c: permute(a, b, parts(c, 8, "u")[:4]))
case("add.sat.s32", "s32 s32 s32", lambda a, b: clamp(a + b, "s32"))
case("sub.sat.s32", "s32 s32 s32", lambda a, b: clamp(a - b, "s32"))
case("mad.hi.sat.s32", "s32 s32 s32 s32", lambda a, b, c: clamp((a * b >> 32) + c, "s32"))
case("max.relu.s32", "s32 s32 s32", lambda a, b: max(a, b, 0))
case("lop3.b32 d, a, b, c, 0x6A", "b32 b32 b32 b32", lambda a, b, c: a & b ^ c)
case(
    "fns.b32 d, a, 3, 2", "b32 b32", lambda a: [*(i for i in range(3, 32) if a >> i & 1), -1, -1][1]
)
case("cvt.s8.s32 d, a", "s32 s32", lambda a: signed(a, 8))
case("mov.b64 d, {a, b}", "b64 b32 b32", lambda a, b: b << 32 | a)
case("mov.b64 {_, d}, a", "b32 b64", lambda a: a >> 32)
case("mov.b64 d, {a, b, c, a}", "b64 b16 b16 b16", lambda a, b, c: a << 48 | c << 32 | b << 16 | a)
case("add.s32 d, a, (3 << 4 | 010) - 0b11 * -2", "s32 s32", lambda a: a + 62)
run_cases()
