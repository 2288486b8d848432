// Members, mappers and sections in clauses.
// RUN: %run-c %s -w -fopenmp-version=52 --prints='^ok$'
// RUN: simt-clang++ -w -fopenmp-version=52 -g -fsanitize=undefined %s -o %t
// RUN: simt-sim -- %t | grep '^ok$'

#include "Inputs/expect.h"
#include <algorithm>
#include <numeric>
#include <omp.h>
#include <vector>

static bool isPresent(const void *address) {
  return omp_target_is_present(address, omp_get_default_device());
}

static void members() {
  struct Left {
    int a = 1;
  };
  struct Right {
    int b = 2;
  };
  struct Object : Left, Right {
    int c = 3, narrow = 0;
    char tag[8] = {};
    double wide = 0;
    struct {
      int first, values[4];
    } x{}, y{};
    int *pointer;
  } o;
  int target[2] = {};
  o.pointer = target;
#pragma omp target map(o.c, o.b, o.a)
  o.c += o.a + o.b;
#pragma omp target map(o.y.first, o.x.values[1 : 2], o.x.first)
  o.x.first = o.y.first = o.x.values[2] = 4;
#pragma omp target map(o.tag[7 : 1], o.wide)
  o.wide = o.tag[7] = 5;
#pragma omp target map(o) map(to : o.c, o.y.values[1 : 2], o.pointer[ : 2])
  o.a = o.c + o.pointer[1];
#pragma omp target map(o.pointer[ : 2])
  o.pointer[1] = o.b;
  EXPECT(o.a == 6 && o.c == 6 && o.wide == 5 && target[1] == 2);
  EXPECT(o.x.first == 4 && o.y.first == 4 && o.x.values[2] == 4);

  // They enter one by one, and leave together.
#pragma omp target enter data map(to : o.a)
#pragma omp target enter data map(to : o.wide)
#pragma omp target exit data map(delete : o.a, o.wide)
  EXPECT(!isPresent(&o.a) && !isPresent(&o.wide));
}

struct Vector {
  int size, *data;
};
#pragma omp declare mapper(Vector v) map(v, v.data[ : v.size])
#pragma omp declare mapper(first : Vector v) map(to : v.data[ : 1])
#pragma omp declare mapper(odd : Vector v)                                     \
    map(iterator(i = 0 : v.size), tofrom : v.data[2 * i + 1])

struct Node {
  int value;
  Node *next;
};
#pragma omp declare mapper(Node n) map(n, n.next[ : n.next != nullptr])

struct Derived : Vector {
  int factor;
  Vector other[2];

  void scale() {
#pragma omp target map(this[ : 1])
    other[1].data[0] = data[0] * factor;
  }
};

static void mappers() {
  int data[4][2] = {{1, 2}}, result;
  Vector grid[2][2] = {{{2, data[0]}, {2, data[1]}},
                       {{2, data[2]}, {2, data[3]}}};
  Vector &first = grid[0][0], *row = grid[1];
#pragma omp target
  grid[1][1].data[1] = grid[0][0].data[1];
#pragma omp target map(mapper(first), tofrom : first) map(from : result)
  result = first.data[0]++;
  EXPECT(data[3][1] == 2 && result == 1 && data[0][0] == 1);

#pragma omp target enter data map(to : first, row[ : 2])
#pragma omp target enter data map(to : first)
  data[0][0] = 5;
#pragma omp target map(always, tofrom : first)
  first.data[1] = first.data[0] + 1;
  EXPECT(data[0][1] == 6 && first.data == data[0]);
#pragma omp target exit data map(from : row[ : 2]) map(delete : first)
  EXPECT(!isPresent(row) && !isPresent(&first) && !isPresent(data[0]));

  Derived derived{first, 3, {grid[0][1], grid[1][0]}};
  derived.scale();
#pragma omp target
  derived.factor = derived.other[1].data[0];
  EXPECT(derived.factor == 15);

  Node nodes[3] = {{1, nodes + 2}, {4, nullptr}, {2, nodes + 1}};
  Node head{0, nodes};
#pragma omp target map(head)
  for (Node *node = head.next; node; node = node->next)
    head.value += node->value++;
  EXPECT(head.value == 7 && nodes[1].value == 5 && head.next == nodes);
}

static void sections(int two) {
  int block[6][8] = {}, line[16] = {}, *pointer = line;
#pragma omp target data map(to : block, line)
  {
#pragma omp target
    {
      std::iota(block[0], block[0] + 48, 0);
      std::iota(line, line + 16, 0);
    }
#pragma omp target update from(block[1 : two][2 : 3], pointer[1 : two : 3])
#pragma omp target update from(line[9 : 2 : 5])
  }
  EXPECT(std::accumulate(block[0], block[0] + 48, 0) == 3 * (11 + 19));
  EXPECT(std::accumulate(line, line + 16, 0) == 1 + 4 + 9 + 14);

  int *rows[2] = {block[1], block[2]};
#pragma omp target map(to : rows)                                              \
    map(iterator(i = 0 : two), tofrom : rows[i][2 : 2])
  rows[1][3] = rows[0][2];
  EXPECT(block[2][3] == 10);
  Vector vector{two, line};
#pragma omp target map(mapper(odd), tofrom : vector)
  vector.data[3] = vector.data[1];
  EXPECT(line[3] == 1);
}

static int *linked;
#pragma omp declare target link(linked)

static void kinds(int two) {
  std::vector<int> values(4);
  int *pointer = linked = values.data(), kept = 1, *unused = nullptr;
  struct {
    int count;
  } sizes{two};
  auto increment = [&] { kept++; };
#pragma omp target data map(pointer[ : two < 3 ? values.size() : 1]) if (two)
#pragma omp target data map(unused[ : *unused]) if (!two)
#pragma omp target firstprivate(sizes)                                         \
    map(pointer[ : sizes.count], linked[ : 4]) map(to : kept)                  \
    defaultmap(present : pointer)
  {
    increment();
    linked[3] = pointer[0] = sizes.count++;
  }
  EXPECT(values[0] == 2 && values[3] == 2 && sizes.count == 2 && kept == 1);
#pragma omp target
  increment();
  EXPECT(kept == 2);

  struct Flexible {
    int count, values[];
  } *flexible = reinterpret_cast<Flexible *>(pointer);
#pragma omp target map(flexible->count, flexible->values[1 : 2])
  flexible->values[2] += flexible->count;
  EXPECT(values[3] == 4);

  {
#pragma omp declare mapper(decltype(sizes) s) map(to : s.count)
  }
#pragma omp target
  sizes.count = 5;
  EXPECT(sizes.count == 5);
}

/// Enough attached pointers that they are copied with their array.
static void manyPointers() {
  int cells[100] = {};
  Vector vectors[100];
  for (int i = 0; i < 100; i++)
    vectors[i] = {1, cells + i};
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++)
    *vectors[i].data = ++vectors[i].size + i;
  EXPECT(cells[99] == 101 && vectors[99].data == cells + 99 &&
         vectors[0].size == 2);
}

int main(int argc, char **argv) {
  members();
  mappers();
  sections(argc + 1);
  kinds(argc + 1);
  manyPointers();
  return finish();
}
