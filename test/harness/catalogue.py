"""Turns a table of operations into a FileCheck test of their PTX and an execution test.

A test fills a `Catalogue` and calls `finish(globals())`. Run with a path, it writes
`PATH.probes.mlir`, which has one straight-line kernel and its CHECK lines for each row, and
`PATH.mlir`, which has a loop for each row and the test itself as its `PY:` script.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import values

RANDOM_INPUTS = 96

LOOP = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim {array}, %c0 : {type}
  omp.parallel {{
    omp.wsloop {{
      omp.simd {{
        omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {{
          {body}
          omp.yield
        }}
      }} {{omp.composite}}
    }} {{omp.composite}}
    omp.terminator
  }}
"""


class Type:
    """`i32`, `u128`, `f16`, `c64` or `4xf32`. The letter `u` matters to the host alone."""

    def __init__(self, name):
        self.name = name
        *shape, self.scalar = name.split("x")
        self.shape = tuple(map(int, shape))
        self.bits = int(re.search(r"\d+", self.scalar)[0])
        self.is_integer = self.scalar[0] in "iu"
        element = re.sub(r"^c(\d+)", r"complex<f\1>", self.scalar.replace("u", "i"))
        self.mlir = f"vector<{'x'.join([*shape, element])}>" if shape else element

    def __str__(self):
        return self.mlir

    @property
    def llvm(self):
        if self.scalar[0] == "c":
            return f"!llvm.struct<(f{self.bits}, f{self.bits})>"
        if len(self.shape) > 1:
            return f"!llvm.array<{self.shape[0]} x {Type(self.name.split('x', 1)[1]).llvm}>"
        return self.mlir

    @property
    def dtype(self):
        return values.TYPES[self.scalar]

    def wrap(self, numbers):
        """Python integers, so that the host's arithmetic is exact."""
        low = -(1 << (self.bits - 1)) if self.scalar[0] == "i" else 0
        return (np.array(numbers, dtype=object) - low) % (1 << self.bits) + low

    def edges(self):
        if self.is_integer:
            half, root = 1 << (self.bits - 1), 1 << (self.bits // 2)
            return self.wrap([0, 1, 2, -1, -2, root - 1, root, half - 1, half, half + 1])
        if self.scalar[0] == "c":
            return np.array([1, -1, 1j, -1j, 0.5 - 2j], self.dtype)
        return values.edges(self.dtype)

    def random(self, rng, count):
        """Of all magnitudes."""
        if self.is_integer:
            whole = self.wrap([int.from_bytes(rng.bytes(16), "little") for _ in range(count)])
            return whole >> rng.integers(0, self.bits, count).astype(object)
        if self.scalar[0] == "c":
            return values.random(rng, self.dtype, count, -3, 3)
        return (rng.uniform(-1, 1, count) * 2.0 ** rng.integers(-6, 9, count)).astype(self.dtype)

    def encode(self, numbers):
        if not self.is_integer:
            return np.asarray(numbers).astype(self.dtype)
        numbers = np.vectorize(int, otypes=[object])(numbers)
        return values.i128(numbers) if self.bits == 128 else values.convert(numbers, self.dtype)


def make_inputs(types, rng, extra=()):
    """Every combination of edge values, then random ones."""
    corners = [np.concatenate([t.edges(), np.array(extra, t.edges().dtype)]) for t in types]
    if len(types) > 2:
        corners = [rng.choice(column, 256) for column in corners]
    else:
        corners = values.pairs(*corners)
    columns = [
        np.concatenate([column, t.random(rng, RANDOM_INPUTS)])
        for t, column in zip(types, corners, strict=True)
    ]
    return [
        np.stack([np.roll(column, 7 * k) for k in range(np.prod(t.shape))], 1).reshape(-1, *t.shape)
        if t.shape
        else column
        for t, column in zip(types, columns, strict=True)
    ]


def check_lines(name, ptx):
    """`ptx` lists all instructions in order, by the start of their opcodes. `...` skips some."""
    lines, directive = [f"// CHECK-LABEL: .entry {name}("], "CHECK-NEXT"
    for opcode in [*ptx.split(), "ret"]:
        if opcode == "...":
            directive = "CHECK"
        elif opcode.startswith("!"):
            lines.append(f"// CHECK-NOT: {opcode[1:]}")
            directive = "CHECK"
        else:
            lines.append(f"// {directive}: {{{{^.?(@!?%p[0-9]+ )?}}}}{opcode}")
            directive = "CHECK-NEXT"
    return "\n".join(lines)


def probe(name, parameters, body, ptx):
    """A kernel that needs no OpenMP lowering, so that it has no other instructions."""
    head = f"llvm.func @{name}({', '.join(parameters)}) attributes {{nvvm.kernel}} {{"
    return "\n".join([check_lines(name, ptx), head, *body, "llvm.return", "}"])


def write_tests(names, kernels, probes):
    source = Path(names["__file__"]).read_text().splitlines()
    script = [f"// PY: {line}" for line in source]
    Path(f"{sys.argv[1]}.mlir").write_text("\n".join([*script, *kernels]))
    Path(f"{sys.argv[1]}.probes.mlir").write_text("\n".join(probes))


@dataclass
class Row:
    name: str
    operands: list
    result: Type
    body: str
    host: object
    ptx: str
    valid: object
    extra: list
    tolerance: dict

    def typed_names(self):
        return [*zip("abcd", self.operands, strict=False), ("r", self.result)]

    def kernel(self):
        *operands, _ = self.typed_names()
        parameters = ", ".join(f"%{n}_all: memref<?x{t}>" for n, t in self.typed_names())
        body = [f"%{n} = memref.load %{n}_all[%i] : memref<?x{t}>" for n, t in operands]
        body += [self.body, f"memref.store %r, %r_all[%i] : memref<?x{self.result}>"]
        loop = LOOP.format(array="%r_all", type=f"memref<?x{self.result}>", body="\n".join(body))
        head = f"func.func @{self.name}({parameters}) attributes {{omp_simt.kernel}}"
        return f"{head} {{{loop}  return\n}}"

    def probe(self):
        *operands, _ = self.typed_names()
        body = []
        for n, t in operands:
            body += [f"%{n}_raw = llvm.load %{n}_at : !llvm.ptr -> {t.llvm}"]
            body += [f"%{n} = builtin.unrealized_conversion_cast %{n}_raw : {t.llvm} to {t}"]
        t = self.result
        body += [self.body, f"%r_raw = builtin.unrealized_conversion_cast %r : {t} to {t.llvm}"]
        body += [f"llvm.store %r_raw, %r_at : {t.llvm}, !llvm.ptr"]
        return probe(
            self.name, [f"%{n}_at: !llvm.ptr" for n, _ in self.typed_names()], body, self.ptx
        )

    def launch(self, kernel, rng):
        inputs = make_inputs(self.operands, rng, self.extra)
        if self.valid:
            keep = np.asarray(self.valid(*inputs), bool).reshape(len(inputs[0]), -1).all(axis=1)
            inputs = [column[keep] for column in inputs]
        assert len(inputs[0]) >= 16, f"{self.name} has too few valid inputs"
        expected = self.result.encode(self.host(*inputs))
        arrays = [t.encode(column) for t, column in zip(self.operands, inputs, strict=True)]
        kernel(*arrays, values.out(expected, **self.tolerance))


class Catalogue:
    def __init__(self, declarations=""):
        self.rows, self.declarations = [], declarations

    def add(self, name, signature, body, host, ptx, valid=None, extra=(), **tolerance):
        """`body` computes `%r` from `%a`, `%b`... and `host` does the same on arrays.

        Inputs for which `valid` is false are left out; `extra` ones join the edge values.
        """
        *operands, result = map(Type, signature.replace("->", "").split())
        self.rows.append(Row(name, operands, result, body, host, ptx, valid, extra, tolerance))

    def finish(self, names):
        if "kernels" in names:
            for row in self.rows:
                row.launch(names["kernels"][row.name], names["rng"])
        else:
            kernels = [self.declarations, *(row.kernel() for row in self.rows)]
            write_tests(names, kernels, [self.declarations, *(row.probe() for row in self.rows)])
