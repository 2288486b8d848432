// A store gives allocated memory its own type, so it may overwrite what was
// read or written as another. The host reaches that memory only by `memcpy`.

// RUN: %run-c %s --lanes=8,32 --prints='^ok$'

#include "Inputs/expect.h"
#include <stdlib.h>
#include <string.h>

enum { Rows = 40, Columns = 50, N = Rows * Columns };
static char *memory;

#define SET(type, k, value)                                                    \
  memcpy(memory + (k) * sizeof(type), &(type){value}, sizeof(type))
#define GET(type, k)                                                           \
  (*(type *)memcpy(&(type){0}, memory + (k) * sizeof(type), sizeof(type)))
#define EXPECT_ALL(count, condition)                                           \
  do {                                                                         \
    int wrong = 0;                                                             \
    for (int k = 0; k < (count); k++)                                          \
      wrong += !(condition);                                                   \
    EXPECT(wrong == 0);                                                        \
  } while (0)

static void countInDoubles(void) {
  for (int k = 0; k < N; k++)
    SET(double, k, k);
}

static void onLanes(double *wide, float *narrow, long *whole, int n) {
  countInDoubles();
#pragma omp target simd map(wide[ : n])
  for (int k = 0; k < n; k++)
    narrow[k] = (float)wide[k];
  EXPECT_ALL(n, GET(float, k) == k);

#pragma omp target simd map(wide[ : n])
  for (int k = 0; k < n - 1; k++) {
    wide[k + 1] = 0.5;
    whole[k] = k;
  }
  EXPECT_ALL(n - 1, GET(long, k) == k);
}

static void inInnerLoop(double *wide, float *narrow, int rows, int columns) {
  countInDoubles();
#pragma omp target simd map(wide[ : N])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      narrow[i * columns + j] = (float)wide[i * columns + j];
  EXPECT_ALL(N, GET(float, k) == k);
}

static void withoutDirective(double *wide, float *narrow, int rows, int n) {
  countInDoubles();
#pragma omp target map(wide[ : N])
  for (int k = 0; k < rows * n; k++)
    narrow[k] = (float)wide[k];
  EXPECT_ALL(N, GET(float, k) == k);

  countInDoubles();
#pragma omp target teams distribute parallel for map(wide[ : N])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      narrow[2 * i * n + j] = (float)wide[i * n + j];
  EXPECT_ALL(N, GET(float, k / n * n + k) == k);
}

static void inOneThread(double *real, long *whole, int n) {
  static double squares[N];
  countInDoubles();
#pragma omp target teams distribute parallel for map(real[ : n])
  for (int k = 0; k < n; k++) {
    double x = real[k];
    whole[k] = 7;
    if (k % 3 == 1)
      squares[k] = x * x;
  }
  EXPECT_ALL(n, squares[k] == (k % 3 == 1 ? k * k : 0));

  countInDoubles();
#pragma omp target teams distribute parallel for map(real[ : n])
  for (int k = 0; k < n; k++) {
    double x = real[k];
    whole[k] = 7;
    real[k] = x;
  }
  EXPECT_ALL(n, GET(double, k) == k);

#pragma omp target map(real[ : n])
  for (int k = 0; k < n; k++) {
    real[0] = k;
    whole[k / n] = 7;
  }
  EXPECT(GET(long, 0) == 7);
}

/// The second store changes the type back, and none of the bits.
static void withSameBits(long *first, long long *second, void *third, int n) {
  static long gains[N];
  for (int k = 0; k < n; k++)
    SET(long, k, k);
#pragma omp target teams distribute parallel for map(first[ : n])
  for (int k = 0; k < n; k++) {
    long before = first[k];
    second[k] = before + 5;
    ((long *)third)[k] = ((long long *)third)[k];
    gains[k] = first[k] - before;
  }
  EXPECT_ALL(n, gains[k] == 5);
}

static void overLengths(int *lengths, float *sums, int rows) {
  for (int k = 0; k < rows; k++)
    SET(int, k, k * 7 % 90);
#pragma omp target teams distribute parallel for map(lengths[ : rows])
  for (int r = 0; r < rows; r++) {
    float sum = 0;
    int length = lengths[r];
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < length; k++)
      sum += 1;
    sums[r] = -sum;
  }
  EXPECT_ALL(rows, GET(float, k) == -(k * 7 % 90));
}

struct Header {
  int count;
};

static void overHeader(struct Header *header, float *data, int one) {
  SET(int, 0, N);
#pragma omp target map(data[ : N])
  {
    int n = header->count;
#pragma omp parallel for
    for (int k = 0; k < n; k++)
      data[k] = -1;
  }
  EXPECT_ALL(N, GET(float, k) == -1);

  SET(int, 0, N);
#pragma omp target parallel map(data[ : N])
  {
    int n = header->count;
#pragma omp barrier
#pragma omp for
    for (int k = 0; k < n; k++)
      data[k] = -2;
  }
  EXPECT_ALL(N, GET(float, k) == -2);

  SET(int, 0, N);
#pragma omp target teams distribute parallel for map(data[ : N])
  for (int r = 0; r < one; r++) {
    int n = header->count;
    for (int k = 0; k < n; k++)
      data[r * n + k] = -3;
  }
  EXPECT_ALL(N, GET(float, k) == -3);

  SET(int, 0, N);
#pragma omp target teams distribute parallel for map(data[ : N])
  for (int r = 0; r < one; r++) {
    int n = header->count;
#pragma omp simd
    for (int k = 0; k < n; k++)
      data[r * n + k] = -4;
  }
  EXPECT_ALL(N, GET(float, k) == -4);

  SET(int, 0, N);
#pragma omp target teams distribute parallel for simd map(data[ : N])
  for (int r = 0; r < one; r++) {
    int n = header->count;
    for (int k = 0; k < n; k++)
      data[r * n + k] = -5;
  }
  EXPECT_ALL(N, GET(float, k) == -5);

  SET(int, 0, 3);
#pragma omp target teams distribute parallel for map(data[ : N])               \
    dist_schedule(static, header->count)
  for (int k = 0; k < N; k++)
    data[k] = -6;
  EXPECT_ALL(N, GET(float, k) == -6);
}

int main(int argc, char **argv) {
  void *all = memory = malloc(N * sizeof(double));
  onLanes(all, all, all, N * argc);
  inInnerLoop(all, all, Rows * argc, Columns * argc);
  withoutDirective(all, all, Rows * argc, Columns * argc);
  inOneThread(all, all, N * argc);
  withSameBits(all, all, all, N * argc);
  overLengths(all, all, N * argc);
  overLengths(all, all, argc);
  overHeader(all, all, argc);
  free(all);
  return finish();
}
