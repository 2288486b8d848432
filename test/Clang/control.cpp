// Jumps, references, and constructs in functions that kernels call.

// RUN: %run-c %s -w --lanes=1,32 --prints='^ok$'
// RUN: %run-c %s -w -DEND=abort\(\) --fails='abort was called'
// RUN: %run-c %s -w -DEND='throw 1' --fails="'throw' or a trap"
// RUN: %run-c %s -w -DEND='launch()' --fails='target region was reached'

#include "Inputs/expect.h"
#include <cstdlib>
#include <omp.h>

constexpr int kSize = 70;
int counter, sum, last;
#pragma omp declare target to(sum, last)

static void orphan(int *&next, const int (&a)[kSize]) {
#pragma omp for simd reduction(+ : sum) lastprivate(last) linear(next)
  for (int i = 0; i < kSize; i++) {
    sum += last = a[i];
    *next++ = i;
  }
}

static void references() {
  int a[kSize], b[kSize], moved = 0;
  for (int i = 0; i < kSize; i++)
    a[i] = i;
  int &alias = moved;
#pragma omp target map(always, tofrom : sum, last) map(moved, b)
  {
    int *next = b;
#pragma omp parallel num_threads(3)
    orphan(next, a);
    moved = next - b;
  }
#pragma omp target parallel firstprivate(alias) num_threads(1) map(a)
  a[0] = ++alias;
  EXPECT(sum == 69 * 35 && last == 69 && b[69] == 69);
  EXPECT(moved == kSize && a[0] == kSize + 1);
}

static void jumps(int n) {
  int a[kSize] = {}, seed = 4;
#pragma omp target teams distribute parallel for default(firstprivate) shared(a)
  for (counter = 0; counter < n; counter++) {
    int tries = 0, shared;
  again:
    switch ((counter + tries) % 3) {
    case 0:
      if (++tries < 2)
        goto again;
      break;
    case 1:
      continue;
    default:
#pragma omp simd if (n > 9) safelen(4)
      for (int k = 0; k < 9; k++)
        if (k == 8)
          shared = k;
#pragma unroll 2
      for (int k = 0; k < n; k++)
        tries += __builtin_expect(k == shared, 0) ? seed : 0;
    }
    a[counter] = tries;
  }
  for (int i = 0; i < n; i++)
    EXPECT(a[i] == (i % 3 == 2 ? 4 : 0));
}

static void tasks(int n) {
  int a[kSize] = {};
  _Float16 half = 0;
#pragma omp target map(a, half)
  {
#pragma omp parallel masked taskloop simd reduction(+ : half) grainsize(4)
    for (int i = 0; i < n; i++)
      half += a[i] = 1;
#pragma omp parallel
    {
#pragma omp for
      for (int i = 0; i < n; i++) {
        a[i]++;
#pragma omp cancel for if (i < 0)
      }
    }
  }
  EXPECT(half == n && a[n - 1] == 2);
}

/// The device has no kernel for it.
inline int staysOnHost() {
  int onHost = 0;
#pragma omp target map(onHost) if (false)
  onHost = 1;
  return onHost;
}

void launch() {
#pragma omp target teams
  counter = counter + 0;
}

int main(int argc, char **argv) {
  references();
  EXPECT(staysOnHost());
  jumps(kSize);
  tasks(kSize);
#ifdef END
#pragma omp target parallel
  {
#pragma omp single
    END;
#pragma omp simd
    for (int i = 0; i < argc; i++)
      abort();
  }
#endif
  return finish();
}
