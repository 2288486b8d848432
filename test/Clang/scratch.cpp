// Variables that a simd iteration sets only on some paths, or that lack
// `private`.
// RUN: %run-c %s --prints='^ok$'
// RUN: simt-clang++ -O2 %s --remarks -o %t 2>&1 | FileCheck %s --implicit-check-not='on 1 lane'

#include "Inputs/expect.h"
#include <cmath>
#include <cstdlib>
#include <new>
#include <omp.h>
#include <optional>

struct Pair {
  int low, high;
};

static bool hit(int i, int *found) {
  if (i % 2 == 0)
    return false;
  *found = i;
  return true;
}
static std::optional<int> third(int i) {
  return i % 3 ? std::nullopt : std::optional(i);
}
static void twice(int i, int *result) { *result = 2 * i; }
[[gnu::noinline]] static void twiceApart(int i, int *result) {
  twice(i, result);
}

static int scaled(int i, int n) {
  static const int scale = n / 9;
  return scale * i;
}

/// `row(r, out)` must give on the device what it gives here.
template <typename Row> static bool agrees(Row row) {
  int device[4][100] = {}, wrong = 0;
#pragma omp target teams distribute parallel for
  for (int r = 0; r < 4; r++)
    row(r, device[r]);
  for (int r = 0; r < 4; r++) {
    int host[100] = {};
    row(r, host);
    for (int i = 0; i < 100; i++)
      wrong += host[i] != device[r][i];
  }
  return !wrong;
}

// The host's loops are the reference, so they are plain ones.
#ifdef __NVPTX__
#define SIMD PRAGMA(omp simd)
#else
#define SIMD
#endif

static void perThread(int n) {
  int sums[4] = {};
#pragma omp target parallel num_threads(4)
  {
    int *own = &sums[omp_get_thread_num()];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: {{.*}}one variable
#pragma omp for simd simdlen(8)
    for (int i = 0; i < n; i++)
      *own += i;
  }
  EXPECT(sums[0] + sums[1] + sums[2] + sums[3] == n * (n - 1) / 2);
}

static void changedType(int n) {
  char *work = static_cast<char *>(malloc(800));
  double out[100];
#pragma omp target parallel num_threads(1) map(alloc : work[ : 800])
  {
#pragma omp simd
    for (int i = 0; i < n; i++)
      *new (work + 8 * i) double = i;
#pragma omp simd
    for (int i = 0; i < n; i++)
      out[i] = reinterpret_cast<double *>(work)[n - 1 - i];
#pragma omp simd
    for (int i = 0; i < 2 * n; i++)
      *new (work + 4 * i) int = -i;
  }
  EXPECT(out[0] == n - 1 && out[n - 2] == 1);
  free(work);
}

/// The same between threads, and through two pointers.
static void changedTypeInTeam(int n) {
  char *work = static_cast<char *>(malloc(800));
  auto *reals = reinterpret_cast<double *>(work);
  auto *integers = reinterpret_cast<int *>(work);
  double out[100];
#pragma omp target data map(alloc : work[ : 800])
#pragma omp target teams num_teams(1)
  {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      *new (reals + i) double = i;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      out[i] = reals[n - 1 - i];
#pragma omp parallel for
    for (int i = 0; i < 2 * n; i++)
      *new (integers + i) int = -i;
  }
  EXPECT(out[0] == n - 1 && out[n - 2] == 1);
  free(work);
}

/// These scalars are no scratch: a lock guards one, and `single` sets the
/// other.
static void exchanged(int n) {
  int slots[100] = {};
#pragma omp target
  {
    int next = 0, unused;
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      omp_set_lock(&lock);
      slots[next++] += 1;
      omp_unset_lock(&lock);
    }
#pragma omp parallel num_threads(4)
    {
#pragma omp single nowait
      unused = 1;
#pragma omp for
      for (int i = 0; i < n; i++)
        if (slots[i] > 1)
          slots[i] = ++unused;
    }
  }
  EXPECT(slots[0] == 1 && slots[n - 1] == 1);
}

int main(int argc, char **argv) {
  int n = 98 + argc;
  EXPECT(agrees([=](int r, int *out) {
    SIMD for (int i = 0; i < n; i++) {
      int found;
      if (hit(i + r, &found))
        out[i] = found;
      if (std::optional<int> value = third(i))
        out[i] += *value;
    }
  }));
  EXPECT(agrees([=](int r, int *out) {
    Pair pair;
    for (int round = 0; round < 2; round++)
      SIMD for (int i = 0; i < n; i++) {
        twice(i, &pair.low);
        twice(r, &pair.high);
        out[i] += pair.low + pair.high;
      }
  }));
  EXPECT(agrees([=](int r, int *out) {
    int chosen;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: its iterations write and read 'chosen'
    SIMD for (int i = 0; i < n; i++) {
      if ((i + r) % 3)
        chosen = i;
      out[i] = 1;
      if ((i + r) % 3)
        out[i] += chosen;
    }
  }));
  EXPECT(agrees([=](int r, int *out) {
    int result;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: {{.*}}'result'
    SIMD for (int i = 0; i < n; i++) {
      twiceApart(i + r, &result);
      out[i] = result;
    }
  }));
  EXPECT(agrees([=](int r, int *out) {
    int last;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: {{.*}}'last'
    SIMD for (int i = 0; i < n; i++) {
      twice(i + r, &last);
      out[i] = last;
    }
    out[n] = last;
  }));
  EXPECT(agrees([=](int r, int *out) {
    int work[5];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: {{.*}}'work'
    SIMD for (int i = 0; i < n; i++) {
      for (int k = 0; k < 5; k++)
        work[k] = i * k + r;
      out[i] = work[i % 5];
    }
  }));
  EXPECT(agrees([=](int r, int *out) {
    int own[100];
    SIMD for (int i = 0; i < n; i++) {
      own[i] = i + r;
      out[i] = own[i];
    }
    out[n] = own[r];
  }));
  EXPECT(agrees([=](int r, int *out) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: {{.*}}one variable
    SIMD for (int i = 0; i < n; i++) if (i % 3) out[r] += i;
    SIMD for (int i = 0; i < n; i++) if (i == r) out[7] += i;
  }));
  EXPECT(agrees([=](int r, int *out) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane
    SIMD for (int i = 0; i < n; i++) out[i] = scaled(i + r, n);
  }));
  EXPECT(agrees([=](int r, int *out) {
    int scale = scaled(1, n);
    SIMD for (int i = 0; i < n; i++) out[i] = scale + i;
  }));
  EXPECT(agrees([=](int r, int *out) {
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: an iteration may depend
    SIMD for (int i = 0; i < n; i++) {
      while (__atomic_exchange_n(&out[99], 1, __ATOMIC_ACQUIRE))
        ;
      out[i % 4] += r;
      __atomic_store_n(&out[99], 0, __ATOMIC_RELEASE);
    }
  }));
  EXPECT(agrees([=](int r, int *out) {
    int list[4];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} on 1 lane: {{.*}}'list'
    SIMD for (int i = 0; i < n; i++) {
      int length = 0;
      for (int k = 1; k <= 4; k++)
        if ((i + r) % k == 0)
          list[length++] = k;
      out[i] = list[length - 1];
    }
  }));
  // These are valid, and keep their lanes.
  EXPECT(agrees([=](int r, int *out) {
    SIMD for (int i = 0; i < n; i++) if (i < 1 && r > 1) out[0] += 5;
    else out[i] = i;
    SIMD for (int i = 0; i < n; i++) {
      int exponent;
      out[i] += int(8 * frexp(i + 1., &exponent)) + exponent;
    }
  }));
  perThread(n);
  exchanged(n);
  changedType(n);
  changedTypeInTeam(n);
  return finish();
}
