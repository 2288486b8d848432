// The declarative directives, and those that choose code.

// RUN: %run-c %s --prints='^ok$'
// RUN: %run-c %s -DUNIFIED --simulator-only --prints='^ok$'

#include "Inputs/expect.h"
#include <omp.h>

#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

enum { N = 64 };
int table[4] = {1, 2, 3, 4}, linked[N];
#pragma omp declare target to(table) link(linked)

static int ownTable[2] = {1, 2};
__attribute__((visibility("hidden"))) int hidden;
#pragma omp declare target to(ownTable, hidden)

#pragma omp declare simd uniform(scale) linear(i)
static int entry(int i, int scale) { return scale * table[i % 4] + linked[i]; }

static int onGpu(void) { return 1; }
#pragma omp declare variant(onGpu) match(device = {kind(gpu)})
static int where(void) { return 0; }

typedef struct {
  int count, *data;
} Vector;
#pragma omp declare mapper(Vector v) map(v, v.data[: v.count])

static void variables(void) {
  int a[N], place = 0;
  Vector v = {N, a};
  table[3] = 40;
  linked[7] = 1000;
#pragma omp target update to(table)
#pragma omp target map(v, place) map(to : linked)
  {
    place = where();
#pragma omp simd
    for (int i = 0; i < v.count; i++)
      v.data[i] = entry(i, 2);
  }
  EXPECT(a[0] == 2 && a[7] == 1080 && place == 1);

  ownTable[0] = hidden = 10;
#pragma omp target map(always, tofrom : ownTable, hidden)
  ownTable[1] += ownTable[0] + hidden++;
  EXPECT(ownTable[1] == 22 && hidden == 11);
}

#pragma omp declare variant(onGpu) match(construct = {target})
static int inTarget(void) { return 0; }

static int selectByTarget(void) {
  int count = 0;
#pragma omp metadirective when(construct = {target} : parallel num_threads(2) reduction(+ : count)) default(nothing)
  count += 10;
  return count + inTarget();
}

// The two sides capture different variables, in a different order.
static void sides(int n, int hostOnly) {
  int a[N], threads = 0;
#pragma omp target map(a, threads)
  {
#ifndef __NVPTX__
    threads = hostOnly;
#endif
#pragma omp metadirective when(device = {arch("nvptx64")} : parallel for simd) default(for)
    for (int i = 0; i < n; i++)
      a[i] = omp_in_parallel();
    threads += selectByTarget();
  }
  EXPECT(a[0] == 1 && a[n - 1] == 1 && threads == 21 && selectByTarget() == 10);
}

#ifndef UNIFIED
int ofTeam[N];
#pragma omp declare target to(ofTeam)
#pragma omp allocate(ofTeam) allocator(omp_pteam_mem_alloc)

static void globalOfTeam(void) {
  int out[2];
#pragma omp target teams num_teams(2) map(out)
  {
#pragma omp parallel for
    for (int i = 0; i < N; i++)
      ofTeam[i] = i + omp_get_team_num();
    out[omp_get_team_num()] = ofTeam[5];
  }
  EXPECT(out[0] == 5 && out[1] == 6);
}
#endif

__attribute__((noinline)) static int *getScratch(void) {
  return llvm_omp_target_dynamic_shared_alloc();
}

static void dynamicShared(int n, int extra) {
  int out[3][N];
#pragma omp target teams distribute map(out) ompx_dyn_cgroup_mem(n * sizeof(int) + extra)
  for (int team = 0; team < 3; team++) {
    int fixed[N];
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      fixed[i] = 2 * (getScratch()[i] = i + team);
#pragma omp parallel for simd
    for (int i = 0; i < n; i++)
      out[team][i] = ((int *)llvm_omp_target_dynamic_shared_alloc())[n - 1 - i] + fixed[i];
  }
  EXPECT(out[0][0] == n - 1 && out[2][n - 1] == 2 + 2 * (n + 1));
}

static void allocators(void) {
  int out[2][N];
#pragma omp target teams num_teams(2) map(out)
  {
    int tile[N], own;
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp parallel num_threads(N) private(own) allocate(omp_pteam_mem_alloc : own)
    {
      own = omp_get_thread_num();
      tile[own] = own + omp_get_team_num();
#pragma omp barrier
      int *heap = omp_aligned_calloc(256, 2, sizeof(int), omp_default_mem_alloc);
      out[omp_get_team_num()][own] =
          tile[N - 1 - own] + heap[1] + (unsigned long)heap % 256;
      omp_free(heap, omp_default_mem_alloc);
    }
  }
  for (int i = 0; i < 2 * N; i++)
    EXPECT(out[i / N][i % N] == N - 1 - i % N + i / N);
}

int main(void) {
  variables();
  sides(N, 9);
  allocators();
  dynamicShared(N, 0);
  // Just under 48 KiB, and over it with `fixed`.
  dynamicShared(N, 48 * 1024 - 4 * N - 4);
#ifdef UNIFIED
  int unmapped[2] = {1, 2}, *p = unmapped;
#pragma omp target
  p[1] += p[0];
  EXPECT(unmapped[1] == 3);
#else
  globalOfTeam();
#endif
  return finish();
}
