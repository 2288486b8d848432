# Reductions of every type run on lanes, and leave all lanes with one result: a second loop writes
# it 32 times. This script writes the kernels.
# RUN: %python %s > %t.mlir
# RUN: %run-kernels %t.mlir --lanes=1,4,32

SCRIPT = """
def check(kernel, make, fold):
    for n in (0, 1, 33, 1024):
        x = make(n + 1)
        want = np.array([fold(x)] * 32).astype(x.dtype)
        launch = kernel(x, n, out(want))
    # One lane alone would issue a load and a combiner for each element.
    if lanes == 32:
        launch.counts("warp_instructions < 1024")
def whole(dtype, *shape): return lambda n: random(i8, (n, *shape)).astype(dtype)
def any_of(dtype): return lambda n: random(dtype, n)
def total(x): return x.sum(axis=0, dtype=x.dtype)

for kernel, dtype in ((add_i8, i8), (add_i16, i16), (add_i32, i32), (add_i64, i64)):
    check(kernel, any_of(dtype), total)
def total_128(x): return i128([sum(int(low) + (int(high) << 64) for low, high in x)])[0]
check(add_i128, lambda n: random(u64, (n, 2)), total_128)
check(multiply_i16, lambda n: random(i16, n) | 1, lambda x: x.prod(dtype=i16))
check(min_i8, any_of(i8), np.min)
check(max_u16, any_of(u16), np.max)
check(all_i1, lambda n: np.arange(n) != 40, np.all)
check(any_i1, lambda n: np.arange(n) == 33, np.any)
check(parity_i1, any_of(i1), np.logical_xor.reduce)
check(add_f16, lambda n: (random(i8, n) % 2).astype(f16), total)
check(add_f32, whole(f32), total)
check(add_f64, whole(f64), total)
check(max_f64, any_of(f64), np.max)
check(add_complex, whole(f64, 2), total)
check(add_vector, whole(f32, 4), total)
check(add_array, whole(i16, 3), total)
check(add_array_byref, whole(i16, 3), total)
check(add_f32_byref, whole(f32), total)

# Any of the equal maxima may win, but all lanes must agree on one.
for n in (1, 33, 100):
    keys = random(i32, n + 1, 0, 3)
    def agree(got, keys=keys):
        return (got == got[0]).all() and got[0, 0] == keys[got[0, 1]] == keys.max()
    x = np.stack([keys, np.arange(n + 1, dtype=i32)], axis=1)
    argmax(x, n, inout(np.zeros((32, 2), i32), check=agree))
"""

PTR = "!llvm.ptr"


def scalar(type_, op, identity):
    return type_, f"%r = arith.constant {identity} : {type_}", f"%r = arith.{op} %a, %b : {type_}"


def fieldwise(type_, field, op, count):
    partial = ["%a", *(f"%r{i}" for i in range(1, count)), "%r"]
    steps = "".join(
        f"""
  %a{i} = llvm.extractvalue %a[{i}] : {type_}
  %b{i} = llvm.extractvalue %b[{i}] : {type_}
  %c{i} = arith.{op} %a{i}, %b{i} : {field}
  {partial[i + 1]} = llvm.insertvalue %c{i}, {partial[i]}[{i}] : {type_}"""
        for i in range(count)
    )
    return type_, f"%r = llvm.mlir.zero : {type_}", steps


PAIR = "!llvm.struct<(i32, i32)>"
REDUCTIONS = {
    **{f"add_i{bits}": scalar(f"i{bits}", "addi", 0) for bits in (8, 16, 32, 64, 128)},
    **{f"add_f{bits}": scalar(f"f{bits}", "addf", 0.0) for bits in (16, 32, 64)},
    "multiply_i16": scalar("i16", "muli", 1),
    "min_i8": scalar("i8", "minsi", 127),
    "max_u16": scalar("i16", "maxui", 0),
    "all_i1": scalar("i1", "andi", 1),
    "any_i1": scalar("i1", "ori", 0),
    "parity_i1": scalar("i1", "xori", 0),
    "max_f64": scalar("f64", "maximumf", "0xFFF0000000000000"),
    "add_vector": scalar("vector<4xf32>", "addf", "dense<0.0>"),
    "add_complex": fieldwise("!llvm.struct<(f64, f64)>", "f64", "addf", 2),
    "add_array": fieldwise("!llvm.array<3 x i16>", "i16", "addi", 3),
    "add_array_byref": fieldwise("!llvm.array<3 x i16>", "i16", "addi", 3),
    "add_f32_byref": scalar("f32", "addf", 0.0),
    "argmax": (
        PAIR,
        f"""%low = arith.constant -1 : i32
  %zero = llvm.mlir.zero : {PAIR}
  %r = llvm.insertvalue %low, %zero[0] : {PAIR}""",
        f"""%key_a = llvm.extractvalue %a[0] : {PAIR}
  %key_b = llvm.extractvalue %b[0] : {PAIR}
  %greater = arith.cmpi sgt, %key_b, %key_a : i32
  %r = llvm.select %greater, %b, %a : i1, {PAIR}""",
    ),
}


def by_value(name, type_, identity, combine):
    return f"""omp.declare_reduction @{name}_op : {type_} init {{
^bb0(%mold: {type_}):
  {identity}
  omp.yield(%r : {type_})
}} combiner {{
^bb0(%a: {type_}, %b: {type_}):
  {combine}
  omp.yield(%r : {type_})
}}"""


def by_reference(name, type_, identity, combine):
    return f"""omp.declare_reduction @{name}_op : {PTR} alloc {{
  %one = arith.constant 1 : i32
  %copy = llvm.alloca %one x {type_} : (i32) -> {PTR}
  omp.yield(%copy : {PTR})
}} init {{
^bb0(%mold: {PTR}, %copy: {PTR}):
  {identity}
  llvm.store %r, %copy : {type_}, {PTR}
  omp.yield(%copy : {PTR})
}} combiner {{
^bb0(%lhs: {PTR}, %rhs: {PTR}):
  %a = llvm.load %lhs : {PTR} -> {type_}
  %b = llvm.load %rhs : {PTR} -> {type_}
  {combine}
  llvm.store %r, %lhs : {type_}, {PTR}
  omp.yield(%lhs : {PTR})
}}"""


for line in SCRIPT.splitlines():
    print("// PY:", line)
for name, (type_, identity, combine) in REDUCTIONS.items():
    byref = name.endswith("byref")
    print((by_reference if byref else by_value)(name, type_, identity, combine))
    print(f"""
func.func @{name}(%x: {PTR}, %n: i32, %out: {PTR}) attributes {{omp_simt.kernel}} {{
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %copies = arith.constant 32 : i32
  %total = llvm.alloca %one x {type_} : (i32) -> {PTR}
  %first = llvm.load %x : {PTR} -> {type_}
  llvm.store %first, %total : {type_}, {PTR}
  omp.simd reduction({"byref " * byref}@{name}_op %total -> %mine : {PTR}) {{
    omp.loop_nest (%i) : i32 = (%one) to (%n) inclusive step (%one) {{
      %at = llvm.getelementptr %x[%i] : ({PTR}, i32) -> {PTR}, {type_}
      %a = llvm.load %mine : {PTR} -> {type_}
      %b = llvm.load %at : {PTR} -> {type_}
      {combine}
      llvm.store %r, %mine : {type_}, {PTR}
      omp.yield
    }}
  }}
  %result = llvm.load %total : {PTR} -> {type_}
  omp.simd {{
    omp.loop_nest (%i) : i32 = (%zero) to (%copies) step (%one) {{
      %at = llvm.getelementptr %out[%i] : ({PTR}, i32) -> {PTR}, {type_}
      llvm.store %result, %at : {type_}, {PTR}
      omp.yield
    }}
  }}
  return
}}""")
