// Globals and statics in clauses, and behind references.
// RUN: %run-c %s -w --prints='^ok$'
// RUN: simt-clang++ -w %s -o %t && env OMP_TARGET_OFFLOAD=disabled %t | grep '^ok$'
// RUN: not simt-clang++ -w %s -DIN_LAMBDA -o %t 2>&1 | FileCheck %s

#include "Inputs/expect.h"

#pragma omp begin declare target
int first = 3, last, sum, counter, scratch = 7;

int readFirst() { return first; }

void work(int *cells) {
#pragma omp parallel for private(scratch) reduction(+ : sum)
  for (counter = 0; counter < 100; counter++) {
    scratch = counter;
    const int &own = scratch;
    sum += cells[counter] = own;
  }
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
}
#pragma omp end declare target

static void inRegion() {
  int seen[3], cells[100];
#pragma omp target
  {
    first = 12;
    sum = 0;
#pragma omp parallel num_threads(1) shared(first)
    seen[0] = first++;
#pragma omp parallel for firstprivate(first) lastprivate(last)                 \
    reduction(+ : sum)
    for (int i = 0; i < 100; i++) {
      last = first + i;
      sum += i;
    }
    work(cells);
    seen[1] = scratch;
  }
#pragma omp target teams num_teams(1) default(none) shared(seen, first)
  {
    first++;
    seen[2] = readFirst();
  }
#pragma omp target update from(last, sum)
  EXPECT(seen[0] == 12 && seen[1] == 7 && seen[2] == 14 && cells[99] == 99);
  EXPECT(last == 112 && sum == 3 * 4950);
}

int onHost[4];

static void references() {
  static int local[4], scalar;
  int &alias = scalar, total = 0;
  auto &array = onHost;
  scalar = 20;
#pragma omp target teams distribute parallel for map(local)
  for (int &value : local)
    value = alias;
  [&] {
#pragma omp target
    array[1] = 2;
  }();
#pragma omp target map(total) map(to : onHost, local) firstprivate(alias)
  {
    for (int value : onHost)
      total += value;
    total += alias + local[3];
  }
  EXPECT(total == 42 && onHost[1] == 2);
  int &step = onHost[1];
#pragma omp simd reduction(+ : total)
  for (int i = 0; i < 4; i += step)
#pragma omp simd reduction(+ : total)
    for (int value : onHost)
      total += value;
#pragma omp atomic
  step += total;
#pragma omp target teams distribute parallel for reduction(+ : step)
  for (int i = 0; i < 4; i++)
    step += i;
#pragma omp target map(step)
#pragma omp atomic
  step++;
#pragma omp target simd map(to : onHost) reduction(+ : total)
  for (int value : onHost)
    total += value;
  EXPECT(onHost[1] == 2 + 46 + 7 && total == 46 + 55);
#ifdef IN_LAMBDA
  // CHECK: :[[@LINE+1]]:{{.*}}scalar' is used on the device, but no file
  auto read = [] { return scalar; };
#pragma omp target map(total)
  total = read();
#endif
}

int main() {
  inRegion();
  references();
  return finish();
}
