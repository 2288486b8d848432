// A region that falls back to the host has a team of its own there too.
// RUN: %run-c %s --prints='^ok$'
// RUN: simt-clang -g %s -o %t.host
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

int main(void) {
  int wrong = inTeams(4) != 8;
#pragma omp parallel num_threads(4) reduction(+ : wrong)
  for (int round = 0; round < 10; round++)
    wrong += inTeams(4) != 8 || alone(4) != 8;
  EXPECT(!wrong);
  return finish();
}
