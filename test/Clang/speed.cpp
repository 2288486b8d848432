// What C's and C++'s own facts give the generated code.

// RUN: simt-clang++ -O2 -c --print-ptx %s -o %t.o | FileCheck %s
// RUN: %run-c %s --prints='^ok$' --counts='local_accesses == 0'

#include "Inputs/expect.h"

constexpr int kSize = 4096;

// CHECK-LABEL: .entry {{.*}}restricted
// CHECK: ld.global.nc.v4
// CHECK: st.global.v4
void restricted(float *__restrict y, const float *__restrict x, int n) {
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++)
    y[i] = 2 * x[i];
}

// CHECK-LABEL: .entry {{.*}}constant
// CHECK: ld.global.nc
void constant(float *y, int n) {
  const float table[] = {y[0], y[1], y[2]};
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++)
    y[i] += table[i % 3];
}

// CHECK-LABEL: .entry {{.*}}plain
// CHECK-NOT: .nc
// CHECK: ld.global.v4
// CHECK: st.global.v4
void plain(float *y, const float *x, unsigned long n) {
#pragma omp target simd
  for (unsigned long i = 0; i < n; i++)
    y[i] += x[i];
}

// No access is generic.
// CHECK-LABEL: .entry {{.*}}addTo
// CHECK-NOT: {{(ld|st)\.(v[24]\.)?[bfu][0-9]}}
// CHECK: st.global
// CHECK-NOT: {{(ld|st)\.(v[24]\.)?[bfu][0-9]}}
struct Vector {
  void addTo(float *y);
  void twice();
  float *data;
  int size;
};

void Vector::addTo(float *y) {
  auto term = [first = data, y](int i) { y[i] += first[i]; };
#pragma omp target teams distribute parallel for map(data[ : size])
  for (int i = 0; i < size; i++) {
    term(i);
    data[i] = 0;
  }
}

// A store of a number does not change the members, so the loop gets wide tiles.
// CHECK-LABEL: .entry {{.*}}twice
// CHECK: ld.global.v4
// CHECK: st.global.v4
void Vector::twice() {
#pragma omp target teams distribute parallel for simd map(data[ : size])
  for (int i = 0; i < size; i++)
    data[i] *= 2;
}

int main() {
  alignas(16) static float x[kSize], y[kSize];
  for (float &each : x)
    each = 1;
#pragma omp target data map(x, y)
  {
    restricted(y, x, kSize);
    constant(y, kSize);
    plain(y, x, kSize);
    Vector{x, kSize}.addTo(y);
    Vector{y, kSize}.twice();
  }
  EXPECT(y[0] == 8 && y[kSize - 1] == 8 && x[9] == 0);
  return finish();
}
