// The constructs that pick, order or wait for threads, and the atomics.

// RUN: %run-c %s --lanes=1,32 --prints='^ok$'

#include "Inputs/expect.h"
#include <omp.h>

enum { N = 70 };

static void threads(int count) {
  int a[N] = {0}, named = 0, plain = 0, picked = -1, first = -1, locked = 0;
#pragma omp target parallel num_threads(count) map(a, named, plain, picked, first, locked)
  {
    int me = omp_get_thread_num();
    a[me] = me;
#pragma omp barrier
    int neighbour = a[(me + 1) % count];
#pragma omp critical(threads)
    named += neighbour;
#pragma omp critical
    plain++;
#pragma omp masked filter(count - 1)
    picked = me;
#pragma omp master
    first = me;
#pragma omp flush
#pragma omp scope private(neighbour)
    neighbour = 0;
#pragma omp single nowait
#pragma omp taskgroup task_reduction(+ : locked)
#pragma omp task in_reduction(+ : locked)
    locked += 3;
  }
  EXPECT(named == count * (count - 1) / 2 && plain == count);
  EXPECT(picked == count - 1 && first == 0 && locked == 3);
}

static void shapes(int three, int never) {
  int teams = 0, limit = 0, size = 0, alone = 0;
#pragma omp target teams num_teams(three) thread_limit(2 * three) map(teams, limit)
#pragma omp parallel
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0)
    teams = omp_get_num_teams(), limit = omp_get_num_threads();
#pragma omp target thread_limit(three) map(size)
#pragma omp parallel num_threads(9)
#pragma omp master
  size = omp_get_num_threads();
#pragma omp target parallel if (parallel : never) map(alone)
  alone += omp_get_num_threads();
  EXPECT(teams == 3 && limit == 6 && size == 3 && alone == 1);
}

static void order(int n) {
  int a[N], b[N], grid[8][8] = {{1}}, next = 0, j;
#pragma omp target map(a, b, grid, next)
  {
#pragma omp parallel for ordered
    for (int i = 0; i < n; i++)
#pragma omp ordered
      a[next++] = i;
    int kept = 0;
#pragma omp simd
    for (int i = 0; i < n; i++)
      if (i % 2)
#pragma omp ordered simd
        b[kept++] = i;
#pragma omp parallel for ordered(2)
    for (int i = 1; i < 8; i++)
      for (j = 1; j < 8; j++) {
#pragma omp ordered depend(sink : i - 1, j - 1)
        grid[i][j] = grid[i - 1][j - 1] + 1;
#pragma omp ordered depend(source)
      }
  }
  for (int i = 0; i < n; i++)
    EXPECT(a[i] == i && b[i / 2] == (i | 1));
  EXPECT(grid[7][7] == 8);
}

static void atomics(int n) {
  int tickets = 0, holders[N] = {0}, most = -1, winner = -1, wins = 0;
  double sum = 0, least = 1e9;
  unsigned char narrow = 0;
  _Alignas(16) double _Complex wide = 0;
#pragma omp target teams distribute parallel for simd map(tickets, holders, most, winner, wins, sum, least, narrow, wide)
  for (int i = 0; i < n; i++) {
    int ticket, won;
#pragma omp atomic capture
    ticket = tickets++;
    holders[ticket]++;
#pragma omp atomic seq_cst
    sum += 0.5;
#pragma omp atomic
    narrow += 3;
#pragma omp atomic
    wide += 2;
#pragma omp atomic compare
    most = most < i ? i : most;
#pragma omp atomic compare
    if (least > i + 0.5) {
      least = i + 0.5;
    }
#pragma omp atomic compare capture
    {
      won = winner == -1;
      if (won) {
        winner = i;
      }
    }
#pragma omp atomic
    wins += won;
  }
  for (int i = 0; i < n; i++)
    EXPECT(holders[i] == 1);
  EXPECT(sum == 0.5 * n && narrow == 3 * n && wide == 2 * n);
  EXPECT(most == n - 1 && least == 0.5 && wins == 1 && winner >= 0);
}

static void neverWritten(int index) {
  static const int kTable[4] = {3, 4, 5, 6};
  int in[4] = {7, 8}, out[4];
  volatile int flags[4] = {0, 1};
#pragma omp target parallel for map(to : in, flags)
  for (int i = 0; i < 4; i++) {
#pragma omp atomic read
    out[i] = in[i];
    out[i] += flags[i] + __atomic_load_n(&kTable[i], __ATOMIC_RELAXED) + omp_get_default_device();
  }
  EXPECT(out[index] == 13);
}

int main(void) {
  neverWritten(1);
  threads(12);
  shapes(3, 0);
  order(N);
  atomics(N);
  return finish();
}
