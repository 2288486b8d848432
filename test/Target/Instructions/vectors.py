# RUN: %python %s %t
# RUN: simt-translate --mlir-to-ptx %t.probes.mlir | grep -vEf %S/Inputs/scaffolding.txt | FileCheck %t.probes.mlir
# RUN: %run-kernels %t.mlir
"""Short vectors live in registers: building and taking apart costs moves at most."""

import numpy as np

from harness.catalogue import Catalogue, Type

rows = Catalogue()
IN_REGISTERS = "!local"

for s in ("i8", "i16", "f16", "i32", "f32", "f64"):
    pair, quad = f"vector<2x{s}>", f"vector<4x{s}>"
    # Narrow elements share a register.
    ptx = "" if Type(s).bits >= 32 else "!local"
    for name, signature, body, host in (
        (
            "build",
            f"{s} {s} -> 4x{s}",
            f"%r = vector.from_elements %a, %b, %b, %a : {quad}",
            lambda a, b: np.stack([a, b, b, a], 1),
        ),
        (
            "insert",
            f"4x{s} {s} -> 4x{s}",
            f"%r = vector.insert %b, %a[2] : {s} into {quad}",
            lambda a, b: np.where(np.arange(4) == 2, b[:, None], a),
        ),
        (
            "extract",
            f"4x{s} -> {s}",
            f"%r = vector.extract %a[3] : {s} from {quad}",
            lambda a: a[:, 3],
        ),
        (
            "slice",
            f"4x{s} -> 2x{s}",
            f"""%r = vector.extract_strided_slice %a
              {{offsets = [1], sizes = [2], strides = [1]}} : {quad} to {pair}""",
            lambda a: a[:, 1:3],
        ),
        (
            "join",
            f"2x{s} 2x{s} -> 4x{s}",
            f"%r = vector.shuffle %a, %b [0, 1, 2, 3] : {pair}, {pair}",
            lambda a, b: np.concatenate([a, b], 1),
        ),
    ):
        rows.add(f"{name}_{s}", signature, body, host, ptx)

for s in ("i8", "f16", "f32", "f64"):
    quad = f"vector<4x{s}>"
    position = """%k = arith.constant 3 : i32
      %low = arith.andi %b, %k : i32
      %at = arith.index_cast %low : i32 to index"""
    rows.add(
        f"extract_at_{s}",
        f"4x{s} u32 -> {s}",
        f"""{position} %x = vector.shuffle %a, %a [3, 1, 0, 2] : {quad}, {quad}
        %r = vector.extract %x[%at] : {s} from {quad}""",
        lambda a, b: a[:, [3, 1, 0, 2]][np.arange(len(a)), (b & 3).astype(int)],
        IN_REGISTERS,
    )
    rows.add(
        f"insert_at_{s}",
        f"4x{s} u32 {s} -> 4x{s}",
        f"{position} %r = vector.insert %c, %a[%at] : {s} into {quad}",
        lambda a, b, c: np.where(np.arange(4) == (b & 3)[:, None], c[:, None], a),
        IN_REGISTERS,
    )

rows.add(
    "add_halves",
    "2xf16 2xf16 -> 2xf16",
    "%r = arith.addf %a, %b : vector<2xf16>",
    np.add,
    "add.rn.f16x2",
)
rows.add(
    "broadcast",
    "f32 -> 2x2xf32",
    "%r = vector.broadcast %a : f32 to vector<2x2xf32>",
    lambda a: np.broadcast_to(a[:, None, None], (len(a), 2, 2)),
    "",
)
rows.add(
    "transpose",
    "2x4xi32 -> 4x2xi32",
    "%r = vector.transpose %a, [1, 0] : vector<2x4xi32> to vector<4x2xi32>",
    lambda a: a.transpose(0, 2, 1),
    "",
)
rows.add(
    "interleave",
    "2xi32 2xi32 -> 4xi32",
    "%r = vector.interleave %a, %b : vector<2xi32> -> vector<4xi32>",
    lambda a, b: np.stack([a, b], 2).reshape(-1, 4),
    "",
)
rows.add(
    "bitcast",
    "2xu32 -> 1xu64",
    "%r = vector.bitcast %a : vector<2xi32> to vector<1xi64>",
    lambda a: a[:, 1:] << 32 | a[:, :1],
    "",
)
rows.add(
    "reduce",
    "4xi32 -> i32",
    "%r = vector.reduction <add>, %a : vector<4xi32> into i32",
    lambda a: a.sum(1),
    "add.s32 add.s32 add.s32",
)
rows.add(
    "reduce_rows",
    "2x4xi32 2xi32 -> 2xi32",
    "%r = vector.multi_reduction <maxsi>, %a, %b [1] : vector<2x4xi32> to vector<2xi32>",
    lambda a, b: np.maximum(a.max(2), b),
    " ".join(["max.s32"] * 8),
)
rows.add(
    "contract",
    "2x2xi32 2x2xi32 2x2xi32 -> 2x2xi32",
    """%r = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      %a, %b, %c : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>""",
    lambda a, b, c: a @ b + c,
    "mad.lo.s32 !local",
)
rows.add(
    "select_each",
    "4xi32 4xi32 -> 4xi32",
    """%p = arith.cmpi eq, %a, %b : vector<4xi32>
    %steps = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
    %r = arith.select %p, %steps, %b : vector<4xi1>, vector<4xi32>""",
    lambda a, b: np.where(a == b, [1, 2, 3, 4], b),
    " ".join(["setp"] * 4 + ["selp"] * 4),
)

rows.finish(globals())
