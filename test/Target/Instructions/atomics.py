# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Every atomic update on 8 to 64 bits, in global and in shared memory."""

import operator
from collections import Counter
from dataclasses import dataclass

import numpy as np

from harness.catalogue import LOOP, Type, make_inputs, probe, write_tests
from harness.values import inout

CELLS = 544
SPACES = ("global", "shared")


@dataclass
class Update:
    """`body` computes `%new` from the variable `%x` and from `%a` and `%b`."""

    name: str
    type: Type
    body: str
    host: object
    # What `red` or `atom` does, or None for a compare-and-swap loop.
    native: str

    def statement(self, address, address_type):
        return f"""omp.atomic.update {address} : {address_type} {{
          ^bb0(%x: {self.type}):
          {self.body}
          omp.yield(%new : {self.type})
        }}"""

    def probe(self, space):
        t = self.type
        body = [f"%{n} = llvm.load %{n}_at : !llvm.ptr -> {t}" for n in "ab"]
        pointer = "!llvm.ptr<3>" if space == "shared" else "!llvm.ptr"
        body.append(self.statement("%cell", pointer))
        if self.native:
            opcode = "atom" if self.native.startswith(("exch", "cas")) else "red"
            ptx = f"!bra {opcode}.relaxed.gpu.{space}.{self.native} !bra"
        else:
            ptx = f"... atom.relaxed.gpu.{space}.cas.b{32 if t.bits == 8 else t.bits} ... bra ..."
        parameters = [f"%cell: {pointer}", "%a_at: !llvm.ptr", "%b_at: !llvm.ptr"]
        return probe(f"{self.name}_{space}", parameters, body, ptx)

    def kernel(self):
        """Iteration `i` updates cell `i % count` of each space, and keeps what it found.

        The rows of `state` are the cells and the old values in global memory, then in shared.
        """
        t = self.type
        flat, state = f"memref<?x{t}>", f"memref<4x?x{t}>"
        tile, cell = f"memref<{CELLS}x{t}>", f"memref<{t}, strided<[], offset: ?>>"

        def loop(body):
            text = LOOP.format(array="%a_all", type=flat, body=body)
            return f"scf.execute_region {{ {text} scf.yield }}"

        def capture(name, row):
            return f"""
            %{name}_old = memref.subview %state[{row}, %i] [1, 1] [1, 1] : {state} to {cell}
            omp.atomic.capture {{
              omp.atomic.read %{name}_old = %{name} : {cell}, {cell}, {t}
              {self.statement(f"%{name}", cell)}
            }}"""

        updates = f"""
          %a = memref.load %a_all[%i] : {flat}
          %b = memref.load %b_all[%i] : {flat}
          %at = arith.remui %i, %count : index
          %global = memref.subview %state[0, %at] [1, 1] [1, 1] : {state} to {cell}
          %shared = memref.subview %tile[%at] [1] [1] : {tile} to {cell}
          {capture("global", 1)} {capture("shared", 3)}"""
        row, local = f"%state[%c2, %i] : {state}", f"%tile[%i] : {tile}"
        return f"""
        memref.global "private" @{self.name}_tile : {tile} = uninitialized {{omp_simt.team_shared}}
        func.func @{self.name}(%state: {state}, %a_all: {flat}, %b_all: {flat}, %count: index)
            attributes {{omp_simt.kernel}} {{
          %c2 = arith.constant 2 : index
          %tile = memref.get_global @{self.name}_tile : {tile}
          {loop(f"%v = memref.load {row} memref.store %v, {local}")}
          {loop(updates)}
          {loop(f"%v = memref.load {local} memref.store %v, {row}")}
          return
        }}"""

    def keys(self, numbers):
        """The bits of `numbers`, with all NaNs as one."""
        numbers = self.type.encode(numbers)
        return np.where(numbers != numbers, -1, numbers.view(f"u{numbers.itemsize}").astype(object))

    def is_serial(self, state, first, a, b, count):
        """Each value that a cell held was either found by one update, or is its last."""
        t = self.type
        for space, (cells, found) in zip(SPACES, state.reshape(2, 2, -1), strict=True):
            old = t.wrap(found.tolist()) if t.is_integer else found
            if (space, self.native) == ("global", "add.f32"):
                made = flush(self.host(flush(old), flush(a), b))
            else:
                made = self.host(old, a, b)
            at = [*range(count), *(np.arange(len(a)) % count)]
            written = zip(at, [*self.keys(first[:count]), *self.keys(made)], strict=True)
            read = zip(at, [*self.keys(cells[:count]), *self.keys(found)], strict=True)
            if Counter(written) != Counter(read):
                return False
            if (self.keys(cells[count:]) != self.keys(first[count:])).any():
                return False
        return True

    def launch(self, kernel, rng):
        t = self.type
        x, a = make_inputs([t, t], rng)
        b = rng.permutation(a)
        # Alone, over the edges; then with many lanes on each of a few cells.
        few = slice(-64, None)
        for first, *operands, count in (x, a, b, len(x)), (x[few], a[few], b[few], 3):
            before = np.stack([t.encode(first)] * 4)

            def check(state, arguments=(first, *operands, count)):
                return self.is_serial(state, *arguments)

            kernel(inout(before, check=check), *map(t.encode, operands), count)


def flush(a):
    return np.where(abs(a) < np.finfo(a.dtype).tiny, np.copysign(np.zeros_like(a), a), a)


def with_operand(function):
    return lambda x, a, b: function(x, a)


def signed_zeros(choose, negative):
    return lambda x, a, b: np.where(x == a, np.where(np.signbit(x) == negative, x, a), choose(x, a))


updates = []
for bits in (8, 16, 32, 64):
    t = f"i{bits}"

    def add(name, letter, body, host, native=None, bits=bits):
        native = native and f"{native}{bits}" if bits >= 32 else None
        updates.append(Update(f"{name}_{bits}", Type(f"{letter}{bits}"), body, host, native))

    for name, letter, host, native in (
        ("addi", "i", operator.add, "add.u"),
        ("subi", "i", operator.sub, "add.u"),
        ("andi", "i", operator.and_, "and.b"),
        ("ori", "i", operator.or_, "or.b"),
        ("xori", "i", operator.xor, "xor.b"),
        ("minsi", "i", np.minimum, "min.s"),
        ("maxsi", "i", np.maximum, "max.s"),
        ("minui", "u", np.minimum, "min.u"),
        ("maxui", "u", np.maximum, "max.u"),
    ):
        add(name, letter, f"%new = arith.{name} %x, %a : {t}", with_operand(host), native)
    add("reverse_subtract", "i", f"%new = arith.subi %a, %x : {t}", lambda x, a, b: a - x)
    add(
        "masked_or",
        "i",
        f"""%ones = arith.constant -1 : {t}
        %keep = arith.xori %a, %ones : {t}
        %kept = arith.andi %x, %keep : {t}
        %new = arith.ori %kept, %b : {t}""",
        lambda x, a, b: x & ~a | b,
    )
    add(
        "max_by_select",
        "i",
        f"%p = arith.cmpi slt, %a, %x : {t} %new = arith.select %p, %x, %a : {t}",
        with_operand(np.maximum),
        "max.s",
    )
    constants = f"%zero = arith.constant 0 : {t} %one = arith.constant 1 : {t}"
    add(
        "increment",
        "u",
        f"""{constants} %p = arith.cmpi uge, %x, %a : {t}
        %next = arith.addi %x, %one : {t}
        %new = arith.select %p, %zero, %next : {t}""",
        lambda x, a, b: np.where(x >= a, 0, x + 1),
        "inc.u" if bits == 32 else None,
    )
    add(
        "decrement",
        "u",
        f"""{constants} %p = arith.cmpi eq, %x, %zero : {t}
        %q = arith.cmpi ugt, %x, %a : {t}
        %wraps = arith.ori %p, %q : i1
        %next = arith.subi %x, %one : {t}
        %new = arith.select %wraps, %a, %next : {t}""",
        lambda x, a, b: np.where((x == 0) | (x > a), a, x - 1),
        "dec.u" if bits == 32 else None,
    )
    add("exchange", "i", f"%new = arith.xori %a, %b : {t}", lambda x, a, b: a ^ b, "exch.b")
    add(
        "compare_and_swap",
        "i",
        f"%p = arith.cmpi eq, %x, %a : {t} %new = arith.select %p, %b, %x : {t}",
        lambda x, a, b: np.where(x == a, b, x),
        "cas.b",
    )
    if bits == 16:
        updates[-1].native = "cas.b16"

for t in map(Type, ("f16", "bf16", "f32", "f64")):
    for name, host, native in (
        ("addf", with_operand(np.add), f"add.{'noftz.' * (t.bits == 16)}{t}"),
        ("subf", with_operand(np.subtract), f"add.{'noftz.' * (t.bits == 16)}{t}"),
        ("mulf", with_operand(np.multiply), None),
        ("minnumf", signed_zeros(np.fmin, True), None),
        ("maxnumf", signed_zeros(np.fmax, False), None),
        ("maximumf", signed_zeros(np.maximum, False), None),
    ):
        updates.append(Update(f"{name}_{t}", t, f"%new = arith.{name} %x, %a : {t}", host, native))

if kernels := globals().get("kernels"):
    for update in updates:
        update.launch(kernels[update.name], globals()["rng"])
else:
    probes = [update.probe(space) for update in updates for space in SPACES]
    write_tests(globals(), [update.kernel() for update in updates], probes)
