// Loops that Clang's own code gets wrong, on the device and on the host.
// RUN: %run-c %s --prints='^ok$'
// RUN: simt-clang++ -O2 %s -o %t.host
// RUN: env OMP_TARGET_OFFLOAD=disabled OMP_NUM_THREADS=3 %t.host | grep '^ok$'

#include "Inputs/expect.h"
#include <omp.h>

template <typename T> static void wrapping(T n) {
  int down = 0, up = 0, nest = 0, last = -1;
#pragma omp target teams distribute parallel for reduction(+ : down)
  for (T i = n - 1; i != T(-1); i--)
    down += 1 + int(i);
#pragma omp target simd reduction(+ : up)
  for (T i = -3; i != n; i++)
    up++;
#pragma omp target parallel for collapse(3) reduction(+ : nest)
  for (T i = n - 1; i != T(-1); i--)
    for (int j = 0; j < 2; j++)
      for (T k = n - 1; k != T(-1); k--)
        nest += int(i) + int(k);
#pragma omp target parallel for lastprivate(conditional : last)
  for (T i = n - 1; i != T(-1); i--)
    if (i % 4 == 1)
      last = int(i);
  EXPECT(down == n * (n + 1) / 2);
  EXPECT(up == n + 3);
  EXPECT(nest == 2 * n * n * (n - 1));
  EXPECT(last == (n ? 1 : -1));
}

static void negativeSteps(size_t low, int step) {
  int down = 0, up = 0;
#pragma omp target teams distribute parallel for reduction(+ : down)
  for (unsigned i = 30; i > low; i += step)
    down++;
#pragma omp target simd reduction(+ : up)
  for (unsigned i = 0; i < low + 30; i -= step)
    up++;
  EXPECT(down == 10 && up == 10);
}

int global;

/// Each construct finds `wanted`, or with -1 leaves its variable alone.
static void conditional(int wanted) {
  int rows[4], shared = -1, both = -1, section = -1;
#pragma omp target teams distribute parallel for
  for (int row = 0; row < 4; row++) {
    int found = -1;
#pragma omp simd lastprivate(conditional : found)
    for (int i = 0; i < 40; i++)
      if (i <= wanted - row)
        found = i;
    rows[row] = found;
  }
#pragma omp target parallel for simd lastprivate(conditional : shared)
  for (int i = 0; i < 40; i++)
    if (i <= wanted)
      shared = i;
#pragma omp target parallel map(both, section)
  {
#pragma omp for collapse(2) firstprivate(both) lastprivate(conditional : both)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 5; j++) {
        if (5 * i + j > wanted)
          continue;
        both = 5 * i + j;
      }
#pragma omp sections lastprivate(conditional : section)
    {
      if (wanted >= 0)
        section = wanted;
#pragma omp section
      if (wanted > 20)
        section = wanted;
#pragma omp section
      ;
    }
  }
  global = -1;
#pragma omp parallel for lastprivate(conditional : global)
  for (int i = 0; i < 40; i++)
    if (i <= wanted)
      global = i;
  EXPECT(rows[0] == wanted && rows[3] == (wanted < 0 ? -1 : wanted - 3));
  EXPECT(shared == wanted);
  EXPECT(both == wanted);
  EXPECT(section == wanted);
  EXPECT(global == wanted);
}

static void keepsSchedule() {
  int owners[4], last = -1, cursor = 0;
#pragma omp target parallel for num_threads(4) schedule(static, 1)             \
    linear(cursor) lastprivate(conditional : last)
  for (int i = 0; i != 8; i += 2) {
    owners[cursor++] = omp_get_thread_num();
    if (i % 4 == 0)
      last = i;
  }
  EXPECT(owners[1] == 1 && owners[3] == 3 && last == 4 && cursor == 4);
  int count = 0;
#pragma omp target teams distribute parallel for reduction(+ : count)
  for (unsigned i = 0; i != 10; i += 2)
    count++;
  EXPECT(count == 5);
}

static void metadirectives(int threads) {
  int count = 0, device = -1;
#pragma omp target map(count)
#pragma omp metadirective when(construct = {target} : parallel num_threads(    \
                                       threads) reduction(+ : count))
  count++;
#pragma omp target map(device)
#pragma omp metadirective when(user = {condition(false)} : parallel) default()
  device = omp_is_initial_device();
#pragma omp metadirective when(construct = {target} : parallel) default(       \
        target map(count))
  count += 10;
  EXPECT(count == threads + 10 && device == !omp_get_num_devices());
}

struct InClass {
  static int count(int threads) {
    int count = 0;
#pragma omp target map(count)
    if (threads == 0)
      count = -1;
    else
#pragma omp metadirective when(construct = {target} : parallel num_threads(    \
                                       threads) reduction(+ : count))
      count++;
#pragma omp metadirective when(construct = {target} : parallel reduction(      \
                                       + : count)) default(target map(count))
    count += 10;
    return count;
  }
};

static void countOnce(int target, int *count) {
#pragma omp metadirective                                                      \
    when(construct = {target} : distribute parallel for firstprivate(          \
                 target)) default(parallel for firstprivate(target))
  for (int i = 0; i < 8; i++)
#pragma omp atomic
    *count += target;
}

static void nameOfVariable() {
  int count = 0;
#pragma omp target teams num_teams(omp_get_num_devices() ? 4 : 1) map(count)
  countOnce(1, &count);
  EXPECT(count == 8);
}

int main(int argc, char **argv) {
  EXPECT(InClass::count(2 + argc) == 13);
  nameOfVariable();
  for (int n = 0; n < 9; n += 7 + argc) {
    wrapping<size_t>(n);
    wrapping<unsigned>(n);
    wrapping<unsigned short>(n);
    wrapping<unsigned char>(n);
  }
  keepsSchedule();
  metadirectives(2 + argc);
  negativeSteps(argc - 1, -3 * argc);
  conditional(29 + argc);
  conditional(6 + argc);
  conditional(-argc);
  return finish();
}
