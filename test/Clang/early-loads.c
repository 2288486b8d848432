// What a loop reads in each iteration is read before it, for a test or to
// choose a width. That must happen whenever any of its uses runs, and never
// otherwise.

// RUN: %run-c %s --lanes=0,32 --prints='^ok$'
// RUN: simt-clang -O2 --remarks %s -o %t 2>&1 | FileCheck %s

#include "Inputs/expect.h"

enum { Width = 64, N = 10 * Width };
struct Inner {
  int columns, steps, first;
  float *out;
};
struct Outer {
  struct Inner *inner;
};
static float out[N];

static float takeSum(void) {
  float sum = 0;
#pragma omp target map(sum)
  for (int k = 0; k < N; k++) {
    sum += out[k];
    out[k] = 0;
  }
  return sum;
}

static void forWidth(struct Outer *s, float *to, int rows, int none) {
#pragma omp target teams distribute parallel for
  for (int r = 0; r < rows; r++) {
    for (int t = 0; t < none; t++)
      for (int u = 0; u < s->inner->steps; u++)
        to[r * Width + 63] += 1;
#pragma omp simd
    for (int j = 0; j < s->inner->columns; j++)
      to[r * Width + j] = 1;
  }
  EXPECT(takeSum() == 10 * rows);

#pragma omp target teams
  {
    int columns = s->inner->columns;
#pragma omp distribute parallel for
    for (int r = 0; r < none; r++) {
      for (int t = 0; t < s->inner->steps; t++)
        to[r * Width + 63] += 1;
#pragma omp simd
      for (int j = 0; j < columns; j++)
        to[r * Width + j] = 1;
    }
  }
  EXPECT(takeSum() == 0);
}

static void forTest(struct Outer *s, float *from, int n, int none, int some) {
#pragma omp target simd
  for (int j = 0; j < n; j++) {
    float x = 1;
    for (int t = 0; t < none; t++)
      x += from[j + s->inner->columns];
    s->inner->out[j] = x;
  }
  // Each iteration overwrites what the one before has read.
#pragma omp target simd
  for (int j = 0; j < n; j++) {
    float x = 0;
    for (int t = 0; t < none; t++)
      x += s->inner->out[j + 1] * t;
    for (int t = 0; t < some; t++)
      x += s->inner->out[j + 1];
    from[j] = x;
  }
  EXPECT(takeSum() == some * (n - 1));
}

/// Without iterations of the inner loop, the test lacks the pointer, and must
/// fail.
static void onlySometimes(struct Inner *inner, float *from, int n, int some) {
#pragma omp target
  for (int j = 0; j < n; j++)
    out[j] = 1;
  // CHECK: early-loads.c:[[@LINE+1]]:1: remark: simd loop tests at run time
#pragma omp target simd
  for (int j = 0; j < n; j++) {
    float x = 0;
    for (int t = 0; t < some; t++)
      x += inner->out[j + 1];
    if (j % 8 != 7)
      x += inner->out[j + 1];
    from[j] = x;
  }
  EXPECT(takeSum() == some * (n - 1) + n - 1 - n / 8);
}

static void neverRead(struct Inner *inner, float *to, const int *restrict count,
                      int rows, int last) {
#pragma omp target teams distribute parallel for
  for (int r = 0; r < rows; r++)
    for (int j = inner->first; j < last; j++)
#pragma omp simd
      for (int k = 0; k < *count; k++)
        to[r * Width + k] += 1;
  EXPECT(takeSum() == 0);
}

int main(int argc, char **argv) {
  struct Inner inner = {10, 2, 4, out};
  struct Outer outer = {&inner};
#pragma omp target data map(out, inner, inner.out[ : N], outer,                \
                                outer.inner[ : 1])
  for (int rows = 0; rows < 4; rows += argc) {
    forWidth(&outer, out, rows, argc - 1);
    forTest(&outer, out, 100, argc - 1, rows);
    onlySometimes(&inner, out, 100, rows);
    neverRead(&inner, out, NULL, rows, 3 + argc);
  }
  return finish();
}
