// RUN: cat %s %root/examples/compact.mlir > %t.mlir
// RUN: %run-kernels %t.mlir --lanes=1,32

// PY: for n in 0, 1, 31, 1000:
// PY:     x = random(f32, n)
// PY:     kept, count = out(x[x > 0], unordered=True), inout(np.array(0), (x > 0).sum())
// PY:     compact(x, kept, count).counts(f"atomics <= {-(-n // 32)}")
