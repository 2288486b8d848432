// What is not lowered is an error at its line, but only in device code.

// RUN: not simt-clang++ -c %s -o %t.o 2> %t.errors
// RUN: FileCheck %s --implicit-check-not=error: --implicit-check-not=warning: < %t.errors
// RUN: not test -e %t.o

#include <omp.h>

#pragma omp requires dynamic_allocators

void onHost(omp_event_handle_t event) {
#pragma omp task detach(event)
  ;
}

void detached(omp_event_handle_t event) {
#pragma omp target
  {
    // CHECK-DAG: refused.cpp:[[@LINE+1]]:18: error: the clause 'detach' is not
#pragma omp task detach(event)
    ;
  }
}

int special();
#pragma omp declare variant(special)                                           \
    match(construct = {target}, device = {kind(gpu)})
int general() { return 0; }

int callsGeneral() {
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:10: error: Clang would not call the variant
  return general();
}
#pragma omp declare target to(callsGeneral)

#pragma omp declare variant(special) match(construct = {target, parallel})
int serial() { return 0; }

void callsInParallel() {
  serial();
#pragma omp parallel
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:3: error: Clang would not call the variant
  serial();
}

int halve(int);
#pragma omp declare variant(halve) match(device = {kind(gpu)})
int keep(int x) { return x; }
int halve(int x) { return x / 2; }

int callsInArgument() {
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:15: error: Clang would not call the variant
  return keep(general());
}
#pragma omp declare target to(callsInParallel, callsInArgument)

void bindsOutward() {
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:1: error: a 'loop' in 'parallel' cannot bind to teams
#pragma omp target parallel loop bind(teams)
  for (int i = 0; i < 9; i++)
    ;
}

int callsInRegion() {
#pragma omp target
  general();
  return general();
}

void rows(int **table) {
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:{{.*}}: error: {{.*}} must lie in one array
#pragma omp target parallel reduction(+ : table[0][ : 4])
  table[0][1]++;
}

void insideTiles(int n) {
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:{{.*}}: error: 'collapse' cannot take the loops
#pragma omp target parallel for collapse(2)
#pragma omp tile sizes(4)
  for (int i = 0; i < n; i++)
    ;
}

void ownAllocator(omp_allocator_handle_t aligned) {
#pragma omp target
  {
    int row[8];
    // CHECK-DAG: refused.cpp:[[@LINE+1]]:{{.*}}: error: {{.*}} only the predefined
#pragma omp allocate(row) allocator(aligned)
  }
}

void asAttribute(int last) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: error: {{.*}} add 'map(tofrom: last)'
  [[omp::directive(target simd lastprivate(last))]] for (int i = 0; i < 9; i++)
    last = i;
}

void onlyForDevice(int n, int *a) {
  // CHECK-DAG: refused.cpp:[[@LINE+1]]:{{.*}}: error: {{.*}} needs 'n', which
#pragma omp target map(a[ : 1])
  {
    *a = 0;
#ifdef __NVPTX__
    *a = n;
#endif
  }
}

void surelyNotMeant(int sum) {
#pragma omp target
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}: warning: {{.*}} add 'map(tofrom: sum)'
#pragma omp parallel reduction(+ : sum)
  sum++;
#pragma omp target parallel
  {
    int tile[8];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}}: warning: each thread has its own 'tile'
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
  }
}
