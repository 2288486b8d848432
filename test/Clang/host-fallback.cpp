// A region that falls back to the host gives the device's result.
// RUN: %run-c %s --prints='^ok$'
// RUN: simt-clang++ -O2 -g %s -o %t.host
// RUN: env OMP_TARGET_OFFLOAD=disabled %t.host | grep '^ok$'

#include "Inputs/expect.h"
#include <omp.h>

static int inTeams(int n) {
  int sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += 2;
  return sum;
}

static int alone(int n) {
  int sum = 0;
#pragma omp target map(sum)
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      sum += omp_get_num_threads();
#pragma omp single
    sum += n + omp_get_thread_num();
  }
  return sum;
}

struct Counts {
  int values[70];
};
static void add(Counts &sum, Counts &part) {
  for (int i = 0; i < 70; i++)
    sum.values[i] += part.values[i];
}
#pragma omp declare reduction(+ : Counts : add(omp_out, omp_in))

static void privateCopies(int n) {
  int bins[3] = {};
  Counts counts{};
#pragma omp target simd reduction(+ : bins)
  for (int i = 0; i < n; i++)
    bins[i % 3] += i;
  for (int round = 0; round < 2; round++)
#pragma omp target parallel for reduction(+ : counts)
    for (int i = 0; i < n; i++)
      counts.values[i % 70] += i;
  EXPECT(bins[1] == 425 && counts.values[49] == 98 && counts.values[69] == 0);
}

static void tasks(int n) {
  int cells[50] = {}, count = 0;
#pragma omp target map(count)
#pragma omp parallel masked taskloop
  for (int i = 0; i < n; i++) {
    cells[i] = i;
#pragma omp atomic
    count++;
  }
  EXPECT(cells[49] == 49 && count == 50);
}

/// The task that makes each region ends before it.
static void deferredInTasks() {
  for (int round = 0; round < 20; round++) {
    int result[1] = {};
#pragma omp parallel num_threads(1 + round % 2)
#pragma omp single
#pragma omp task
#pragma omp target nowait
    result[0] = 4;
    EXPECT(result[0] == 4);
  }
}

static int takeNext(int &counter) {
  int taken;
#pragma omp atomic capture
  taken = counter++;
  return taken;
}

/// Teams and threads share the target's copy of a scalar without a clause.
static void sharedScalars() {
  int next = 0, slots[3][64] = {}, sum = 0, filled = 0, *cursor = slots[2];
#pragma omp target teams distribute parallel for num_teams(1) num_threads(4)
  for (int i = 0; i < 64; i++)
    slots[0][takeNext(next)] = 1;
#pragma omp target parallel for num_threads(4) nowait
  for (int i = 0; i < 64; i++)
#pragma omp critical
    slots[1][next++] = 1;
#pragma omp taskwait
#pragma omp target parallel for num_threads(4) map(slots)
  for (int i = 0; i < 64; i++)
#pragma omp critical
    *cursor++ = 1;
#pragma omp target parallel num_threads(4) map(sum)
  {
#pragma omp single
    next = 5;
#pragma omp atomic
    sum += next;
  }
#pragma omp target parallel num_threads(4) map(sum) firstprivate(next)
  {
    next += 100;
#pragma omp critical
    sum += next;
  }
  for (auto &row : slots)
    for (int slot : row)
      filled += slot;
  EXPECT(filled == 192 && next == 0 && cursor == slots[2] && sum == 420);
}

static void hold(omp_lock_t *lock, bool starts) {
  starts ? omp_set_lock(lock) : omp_unset_lock(lock);
}

static void lockInCallee() {
  int next = 0, slots[64] = {};
  omp_lock_t lock[1];
#pragma omp target data map(alloc : lock)
  {
#pragma omp target
    omp_init_lock(lock);
#pragma omp target parallel for num_threads(4)
    for (int i = 0; i < 64; i++) {
      hold(lock, true);
      slots[next++] = 1;
      hold(lock, false);
    }
  }
  EXPECT(slots[63] == 1);
}

static void privateByDefault() {
  int own = 3, seen[2][4], onlyRead[] = {0, 1, 2, 3};
#pragma omp target parallel num_threads(4) default(private) shared(seen)
  {
    own = omp_get_thread_num();
#pragma omp barrier
    seen[0][omp_get_thread_num()] = own;
  }
#pragma omp target parallel num_threads(4) default(firstprivate) shared(seen)
  {
#pragma omp critical
    own += onlyRead[omp_get_thread_num()];
    seen[1][omp_get_thread_num()] = own;
  }
  for (int thread = 0; thread < 4; thread++)
    EXPECT(seen[0][thread] == thread && seen[1][thread] == 3 + thread);
  int i;
#pragma omp target parallel for simd default(firstprivate) shared(seen)
  for (i = 0; i < 4; i++)
    seen[0][i] = own;
  EXPECT(seen[0][3] == 3);
}

int step;

/// A region has the value that a global had when its task was made.
static void deferredGlobal() {
  int seen[3], isChanged = 0;
  step = 10;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : isChanged)
    for (int flag = 0; !flag;)
#pragma omp atomic read
      flag = isChanged;
#pragma omp target map(from : seen[0]) nowait depend(in : isChanged)
    seen[0] = step;
#pragma omp target map(from : seen[1])                                         \
    nowait depend(in : isChanged) if (false) firstprivate(step)
    seen[1] = step++;
#pragma omp target parallel num_threads(2) map(from : seen[2]) nowait depend(  \
        in : isChanged)
#pragma omp critical
    seen[2] = ++step - omp_get_num_threads();
    step = 99;
#pragma omp atomic write
    isChanged = 1;
  }
  EXPECT(seen[0] == 10 && seen[1] == 10 && seen[2] == 10 && step == 99);
}

static void orderedThreads() {
  int order[200], count = 0, wrong = 0;
#pragma omp target parallel for simd ordered num_threads(4)                    \
    schedule(static, 1) map(count)
  for (int i = 0; i < 200; i++)
#pragma omp ordered threads simd
    order[count++] = i;
  for (int i = 0; i < count; i++)
    wrong += order[i] != i;
  EXPECT(count == 200 && !wrong);
}

int main(int argc, char **argv) {
  sharedScalars();
  lockInCallee();
  privateByDefault();
  deferredGlobal();
  orderedThreads();
  deferredInTasks();
  tasks(49 + argc);
  privateCopies(49 + argc);
  int wrong = inTeams(4) != 8;
#pragma omp parallel num_threads(4) reduction(+ : wrong)
  for (int round = 0; round < 10; round++)
    wrong += inTeams(4) != 8 || alone(4) != 8;
  EXPECT(!wrong);
  return finish();
}
