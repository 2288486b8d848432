# Each loop construct visits exactly the values of the sequential loop, for every integer width,
# both directions, and bounds at the limits of the type. This script writes the kernels.
# RUN: %python %s > %t.mlir
# RUN: %run-kernels %t.mlir --lanes=1,4,32

SCRIPT = """
def bounds(bits, inclusive):
    low, high = -(1 << bits - 1), (1 << bits - 1) - 1
    yield from [(0, 0, 1), (0, 0, -1), (1, 0, 1), (0, 1, -1), (high, low, 1), (low, high, -1)]
    # upper - lower does not fit, and neither does the step's magnitude.
    yield from [(low, high, high), (high, low, low), (0, low, low), (-1, high, high)]
    # The value after the last iteration does not fit.
    for n in (31, 32, 33):
        stride = max((high - low) // n, 1)
        yield from [(low, high, stride), (high, low, -stride)]
    yield from [(max(high - 33, low), high, 1), (min(low + 64, high), low, -2)]
    if bits <= 8:
        yield from [(low, high, 1), (high, low, -1)]

def check(kernel, bits, inclusive):
    for lower, upper, step in bounds(bits, inclusive):
        values = list(range(lower, upper + inclusive * (1 if step > 0 else -1), step))
        seen = out([v + (v >> 64) * (bits > 64) for v in values] or [0], unordered=True)
        count = inout([0], [len(values)])
        kernel(i128([lower, upper, step]), seen if values else [0], count, teams=2, threads=3)
"""

CONSTRUCTS = {
    "simd": ("omp.simd {", "}"),
    "wsloop": ("omp.parallel { omp.wsloop {", "} omp.terminator }"),
    "dynamic": ("omp.parallel { omp.wsloop schedule(dynamic = %c3 : i32) {", "} omp.terminator }"),
    "guided": ("omp.parallel { omp.wsloop schedule(guided) {", "} omp.terminator }"),
    "distribute": ("omp.teams { omp.distribute {", "} omp.terminator }"),
    "composite": (
        "omp.teams { omp.parallel { omp.distribute { omp.wsloop { omp.simd {",
        "} {omp.composite} " * 3 + "omp.terminator } {omp.composite} omp.terminator }",
    ),
}
CASES = [("simd", type_) for type_ in ("i5", "i8", "i16", "i24", "i32", "i64", "index", "i128")]
CASES += [("wsloop", "i8"), ("dynamic", "i8"), ("guided", "i64"), ("distribute", "i32")]
CASES += [("composite", "i8"), ("composite", "i32"), ("composite", "i64")]


def convert(value, source, target, extend):
    if source == target:
        return f"arith.bitcast {value} : {source} to {target}"
    op = "index_cast" if "index" in (source, target) else extend
    return f"arith.{op} {value} : {source} to {target}"


def write_kernel(construct, type_, inclusive):
    name = f"{construct}_{type_}_{'inclusive' if inclusive else 'exclusive'}"
    bits = 64 if type_ == "index" else int(type_[1:])
    start, end = CONSTRUCTS[construct]
    loads = "".join(
        f"""
  %at{i} = arith.constant {i} : index
  %wide{i} = memref.load %bounds[%at{i}] : memref<3xi128>
  %{bound} = {convert(f"%wide{i}", "i128", type_, "trunci")}"""
        for i, bound in enumerate(["lower", "upper", "step"])
    )
    print(f"""
// PY: check({name}, {bits}, {inclusive})
func.func @{name}(%bounds: memref<3xi128>, %seen: memref<?xi64>, %count: memref<1xi32>)
    attributes {{omp_simt.kernel}} {{{loads}
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %fold = arith.constant {64 if bits > 64 else 0} : i128
  %mask = arith.constant {-1 if bits > 64 else 0} : i128
  {start}
    omp.loop_nest (%i) : {type_} = (%lower) to (%upper) {"inclusive " * inclusive}step (%step) {{
      %wide = {convert("%i", type_, "i128", "extsi")}
      %shifted = arith.shrsi %wide, %fold : i128
      %high = arith.andi %shifted, %mask : i128
      %sum = arith.addi %wide, %high : i128
      %value = arith.trunci %sum : i128 to i64
      %slot = memref.atomic_rmw addi %c1, %count[%at0] : (i32, memref<1xi32>) -> i32
      %at = arith.index_cast %slot : i32 to index
      memref.store %value, %seen[%at] : memref<?xi64>
      omp.yield
    }}
  {end}
  return
}}""")


for line in SCRIPT.splitlines():
    print("// PY:", line)
for construct, type_ in CASES:
    for inclusive in (False, True):
        write_kernel(construct, type_, inclusive)
