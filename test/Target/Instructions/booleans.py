# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Booleans are 0 or 1, and stay in predicates."""

import operator

import numpy as np

from harness.catalogue import Catalogue

rows = Catalogue()
COMPARE = """
  %k21 = arith.constant 21 : i32
  %k69 = arith.constant 69 : i32
  %true = arith.constant true
  %p = arith.cmpi eq, %a, %k21 : i32
  %q = arith.cmpi eq, %b, %k69 : i32
"""

for name, host in (("and", operator.and_), ("or", operator.or_), ("xor", operator.xor)):
    rows.add(
        f"both_{name}",
        "i32 i32 -> i32",
        f"{COMPARE} %t = arith.{name}i %p, %q : i1 %r = arith.extui %t : i1 to i32",
        lambda a, b, host=host: host(a == 21, b == 69),
        f"setp.eq setp.eq {name}.pred selp.b32",
        extra=[21, 69],
    )

rows.add(
    "negated",
    "i32 i32 -> i32",
    f"""{COMPARE} %t = arith.andi %p, %q : i1
    %u = arith.xori %t, %true : i1
    %r = arith.extui %u : i1 to i32""",
    lambda a, b: ~((a == 21) & (b == 69)),
    "setp.ne setp.ne or.pred selp.b32",
    extra=[21, 69],
)
rows.add(
    "negated_and_not",
    "i32 i32 -> i32",
    f"""{COMPARE} %t = arith.andi %p, %q : i1
    %u = arith.xori %t, %true : i1
    %x = arith.extui %u : i1 to i32
    %y = arith.select %t, %a, %b : i32
    %r = arith.muli %x, %y : i32""",
    lambda a, b: np.where((a == 21) & (b == 69), 0, b),
    "setp.ne setp.ne selp.b32 selp.b32",
    extra=[21, 69],
)

for bits in (16, 32, 64):
    for name, one in (("extui", 1), ("extsi", -1)):
        rows.add(
            f"{name}_predicate_{bits}",
            f"i32 i32 -> i{bits}",
            f"%p = arith.cmpi slt, %a, %b : i32 %r = arith.{name} %p : i1 to i{bits}",
            lambda a, b, one=one: (a < b) * one,
            f"setp.lt.s32 selp.b{bits}",
        )

ORDERS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
for name, host in ORDERS.items():
    for sign in "su" if name not in ("eq", "ne") else [""]:
        t = "u64" if sign == "u" else "i64"
        rows.add(
            f"compare_{sign}{name}",
            f"{t} {t} -> i32",
            f"%p = arith.cmpi {sign}{name}, %a, %b : i64 %r = arith.extui %p : i1 to i32",
            host,
            f"setp.{name}.{sign or 'b'}64 selp.b32",
        )
    for order in "ou":
        rows.add(
            f"compare_float_{order}{name}",
            "f32 f32 -> i32",
            f"%p = arith.cmpf {order}{name}, %a, %b : f32 %r = arith.extui %p : i1 to i32",
            lambda a, b, host=host, order=order: np.where(
                np.isnan(a) | np.isnan(b), order == "u", host(a, b)
            ),
            f"setp.{name}{'u' * (order == 'u')}.f32 selp.b32",
        )

for t in ("i16", "i32", "i64", "f32", "f64"):
    rows.add(
        f"select_{t}",
        f"i32 {t} {t} -> {t}",
        f"""%zero = arith.constant 0 : i32
        %p = arith.cmpi sgt, %a, %zero : i32
        %r = arith.select %p, %b, %c : {t}""",
        lambda a, b, c: np.where(a > 0, b, c),
        "setp.gt.s32 selp",
    )

rows.finish(globals())
