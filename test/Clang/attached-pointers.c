// A host pointer keeps the value that the program gave it, though it was
// attached with another, and so does its copy on the device.
// RUN: %run-c %s --prints='^ok$'
#include <stdio.h>

static int faults;
#define CHECK(condition)                                                       \
  faults += (condition) ? 0 : printf("line %d\n", __LINE__)

struct Pair {
  int k;
  double *a, *b;
};
struct Vector {
  int n;
  double *data;
};
#pragma omp declare mapper(struct Vector v) map(v, v.data[ : v.n])

static double x[2] = {1, 2}, y[2] = {3, 4};

static void swapsOnBothSides(void) {
  struct Pair s = {0, x, y};
  double first;
#pragma omp target enter data map(to : s, s.a[ : 2], s.b[ : 2])
  for (int step = 0; step < 3; step++) {
    double *other = s.a;
    s.a = s.b;
    s.b = other;
#pragma omp target map(from : first) nowait
    {
      double *other = s.a;
      s.a = s.b;
      s.b = other;
      first = s.a[0];
      s.k++;
    }
#pragma omp taskwait
    CHECK(s.b == other && first == s.a[0]);
  }
#pragma omp target update from(s)
  CHECK(s.a == y && s.b == x && s.k == 3);
  s.a = x, s.b = y;
#pragma omp target exit data map(from : s, s.a[ : 2], s.b[ : 2])
  CHECK(s.a == x && s.b == y);
}

/// The second target gets the device's memory of the first.
static void replacesTarget(void) {
  struct Pair s = {0, x, NULL};
  double first;
#pragma omp target enter data map(to : s)
#pragma omp target map(s.a[ : 2]) map(from : first)
  first = s.a[0];
  CHECK(first == 1);
  s.a = y;
#pragma omp target map(s.a[ : 2]) map(from : first)
  first = s.a[0];
  CHECK(first == 3 && s.a == y);
  s.a = x;
#pragma omp target enter data map(to : s.a[ : 2])
#pragma omp target update to(s)
#pragma omp target map(from : first)
  first = s.a[0];
  CHECK(first == 1 && s.a == x);
#pragma omp target exit data map(delete : s.a[ : 2])
  s.a = NULL;
#pragma omp target
  s.k = 7;
#pragma omp target exit data map(from : s)
  CHECK(s.a == NULL && s.k == 7);

  // The pointer is no longer attached.
#pragma omp target data map(s)
  {
    s.a = y;
#pragma omp target
    s.a = (double *)16;
  }
  CHECK(s.a == (double *)16);
}

static void usesMapper(void) {
  struct Vector v[2] = {{0, NULL}, {2, x}};
  int isNull = 0;
#pragma omp target enter data map(to : v[ : 2])
#pragma omp target enter data map(to : y)
  v[0].data = v[1].data = y;
  v[1].n = 0;
#pragma omp target update from(v[0].n)
  CHECK(v[0].data == y && v[1].data == y);
  struct Vector *first = v;
#pragma omp target map(isNull)
  isNull = first->data == NULL;
  CHECK(isNull);
  v[0].data = NULL;
  v[1] = (struct Vector){2, x};
#pragma omp target exit data map(from : v[ : 2], y)
  CHECK(v[0].data == NULL && v[1].data == x);
}

static double *global;
#pragma omp declare target(global)

static void usesGlobal(void) {
  global = x;
#pragma omp target data map(global[ : 2])
  {
  }
  global = y;
#pragma omp target data map(always, from : global)
  {
  }
  CHECK(global == y);
}

int main(void) {
  swapsOnBothSides();
  replacesTarget();
  usesMapper();
  usesGlobal();
  if (!faults)
    puts("ok");
}
