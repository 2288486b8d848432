// What a region gets of `this` and of a closure, though no clause names it.
// RUN: %run-c %s -std=c++20 -w --prints='^ok$'
// RUN: simt-clang++ -std=c++20 -w -c %s -o %t.o 2>&1 | count 0
// RUN: not simt-clang++ -std=c++20 -w -c %s -DMAPS_CALL -o %t.o 2>&1 | FileCheck %s

#include "Inputs/expect.h"
#include <array>

#define ON_DEVICE(CLAUSES, ...)                                                \
  [&] {                                                                        \
    int result;                                                                \
    PRAGMA(omp target map(from : result) CLAUSES)                              \
    result = __VA_ARGS__;                                                      \
    return result;                                                             \
  }()

struct Point {
  int x, y;
};
static Point twice(Point point) { return {2 * point.x, 2 * point.y}; }

struct List {
  int size;
  Point *points;
  Point &operator[](int index) { return points[index]; }
};
#pragma omp declare mapper(List list) map(list, list.points[ : list.size])

template <typename Body> static int run(Body body) {
  int result;
#pragma omp target teams num_teams(1) map(from : result)
  result = body();
  return result;
}

static int data[4] = {1, 2, 3, 4}, single = 20;
static Point two[2] = {{1, 2}, {3, 4}};

struct Base {
  int inherited = 7;
};

struct Object : Base {
  int n = 2, *pointer = data, &reference = single;
  std::array<Point, 3> points{{{1, 2}, {3, 4}, {5, 6}}};
  int k = 1, bits : 4 = 3;
  List list{2, two};

  int last() const { return points[2].y; }
  int element() const { return pointer[n]; }
  int sum() const { return ON_DEVICE(, last() + n); }

  void members() {
    EXPECT(ON_DEVICE(, points[1].x + n) == 5);
    EXPECT(ON_DEVICE(map(to : k), points[k].x) == 3);
    EXPECT(ON_DEVICE(, last() + n + k) == 9);
    EXPECT(ON_DEVICE(, bits + n + inherited) == 12);
    EXPECT(ON_DEVICE(, list[1].x + n) == 5);
#ifndef __clang_analyzer__ // Clang itself refuses these.
    EXPECT(ON_DEVICE(, twice(points[0]).y + n) == 6);
    EXPECT(ON_DEVICE(, (k ? points[1] : points[2]).y) == 4);
    auto inTemplate = [](auto point) { return ON_DEVICE(, twice(point).x); };
    EXPECT(inTemplate(points[0]) == 2);
#endif
    EXPECT(ON_DEVICE(, points[0].y = 9 * k) == 9 && points[0].y == 9);
    EXPECT(ON_DEVICE(, reference += n) == 22 && single == 22 && n == 2);
    EXPECT(ON_DEVICE(map(to : reference), reference + inherited) == 29);
    EXPECT(ON_DEVICE(map(pointer[:4]), element()) == 3);
#pragma omp target data map(pointer[ : 4])
    {
      EXPECT(ON_DEVICE(, pointer[n]) == 3);
      EXPECT(ON_DEVICE(, pointer[3]) == 4);
      EXPECT(ON_DEVICE(, pointer[0] + element()) == 4);
#pragma omp target teams distribute parallel for simd nowait
      for (int i = 0; i < 2 * n; i++)
        pointer[i] *= n;
#pragma omp taskwait
    }
    EXPECT(pointer == data && data[3] == 8);
  }

  void closures() {
    EXPECT(run([this] { return k += n; }) == 3 && k == 3);
#pragma omp target data map(to : this[ : 1], pointer[ : 4])
    {
      k = 0;
      EXPECT(run([=, this] { return pointer[k]; }) == 8);
    }
  }
};

struct Table {
  int values[3];
  int first() const { return values[0]; }
  int sum() const { return ON_DEVICE(, first() + values[2]); }
};
static constexpr Table kTable{{1, 2, 3}};

static void capturesReferences() {
  int scalar = 1, array[2] = {5, 6}, *pointer = data;
  const Table &table = kTable;
  EXPECT(run([&] { return scalar += array[1] + table.first(); }) == 8);
  EXPECT(scalar == 8);
#pragma omp target data map(pointer[ : 4])
  run([&] { return pointer[1] = scalar; });
  EXPECT(pointer == data && data[1] == 8);
}

struct Nested {
  int factor = 2, *&pointer;
  struct {
    int count, *values, result;
  } part;

  void members() {
    EXPECT(ON_DEVICE(map(part.values[:2]),
                     part.result = factor * part.values[part.count]) == 4);
    EXPECT(part.result == 4);
    EXPECT(ON_DEVICE(map(to : factor), (factor = 3) + count()) == 4);
    EXPECT(factor == 2);
#pragma omp target data map(pointer[ : 2])
    {
      EXPECT(ON_DEVICE(, pointer[1]) == 2);
      auto inner = [this] { return part.values[0]; };
      auto copying = [*this] { return part.values[1]; };
      EXPECT(run([=] { return inner() + copying(); }) == 3);
    }
  }
  int count() const { return part.count; }
  int second() const { return ON_DEVICE(, part.values[part.count]); }
};

static void nestedObjects() {
  int values[2] = {1, 2}, *pointer = values, wrong = 0;
  Nested nested{2, pointer, {1, values, 0}};
  nested.members();
#pragma omp target data map(to : values)
#pragma omp parallel num_threads(4) reduction(+ : wrong)
  for (int round = 0; round < 5; round++)
    wrong += nested.second() != 2;
  EXPECT(!wrong);

  Point point{};
  int &y = point.y;
  run([&] { return point.x = y = 5; });
  EXPECT(point.x == 5 && y == 5);
}

/// The kernels get what the variables held when they were made.
static void deferredCopies() {
  int results[3] = {}, *pointer = results;
  Point point{};
#pragma omp target data map(results)
  {
    for (point.x = 0; point.x < 3; point.x++) {
      auto set = [=](int index) { pointer[index] = point.x + 1; };
#pragma omp target nowait firstprivate(point)
      set(point.x);
    }
#pragma omp taskwait
  }
  EXPECT(results[0] == 1 && results[1] == 2 && results[2] == 3);
}

struct Span {
  int size, *first, *end;

  int sum() {
    int *low = first, *high = end, total;
#pragma omp target data map(to : size, first[ : size])
    {
      total = ON_DEVICE(, first[size - 1]);
      EXPECT(ON_DEVICE(, high - low) == size);
      EXPECT(run([=] { return high - low; }) == size);
    }
    EXPECT(ON_DEVICE(map(low[:size]), high - low) == size);
    return total;
  }
};

#ifdef MAPS_CALL
template <typename T> void mapsCall(T &values) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: expected addressable lvalue in 'map'
#pragma omp target map(values.data()[0 : 2])
  values[0] = 0;
}
template void mapsCall(std::array<int, 2> &);
#endif

struct View {
  int value, *cells;
};
static void store(View *view) { view->cells[1] = view->value; }
static void advance(View *view) { view->value++; }

static void basePointerInCallee() {
  int cells[4] = {};
  View view{9, cells};
#pragma omp target map(view.cells[ : 4], view.value)
  store(&view);
  EXPECT(cells[1] == 9 && view.cells == cells);

  // There is no room for it beside a part that is present.
#pragma omp target data map(view.value)
#pragma omp target map(view.cells[ : 4], view.value)
  advance(&view);
  EXPECT(view.value == 10);
}

static void staticInTask() {
  static int hits, token;
#pragma omp target map(hits)
  {
    hits = 1;
#pragma omp task
#pragma omp task depend(out : token)
    hits += 6;
#pragma omp taskwait
  }
  EXPECT(hits == 7);
}

static int early;
[[gnu::constructor(101)]] static void launchEarly() {
#pragma omp target map(early)
  early = 6;
}

int main() {
  EXPECT(early == 6);
  basePointerInCallee();
  staticInTask();
  Object object;
  object.members();
  object.closures();
  EXPECT(object.sum() == 8 && kTable.sum() == 4);
  capturesReferences();
  nestedObjects();
  deferredCopies();
  EXPECT(Span{2, data, data + 2}.sum() == data[1]);
  return finish();
}
