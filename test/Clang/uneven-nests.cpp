// A nest that is not rectangular runs the iterations that it would without the
// directive, each once, on the device and on the host.
// RUN: %run-c %s --prints='^ok$'
// RUN: simt-clang++ %s -o %t.host
// RUN: env OMP_TARGET_OFFLOAD=disabled OMP_NUM_THREADS=3 %t.host | grep '^ok$'
#include <array>
#include <cstdio>
#include <vector>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define COMPARE_ONCE(DIRECTIVE, KEY, NOTE, ...)                                \
  {                                                                            \
    long sum = 0, count = 0, last = -1, wanted = -1;                           \
    PRAGMA(omp target teams distribute parallel for DIRECTIVE                  \
           reduction(+ : sum, count) map(last))                                \
    __VA_ARGS__ {                                                              \
      long key = KEY;                                                          \
      NOTE;                                                                    \
      sum += key * key;                                                        \
      count++;                                                                 \
    }                                                                          \
    __VA_ARGS__ {                                                              \
      long key = KEY;                                                          \
      long &last = wanted;                                                     \
      NOTE;                                                                    \
      sum -= key * key;                                                        \
      count--;                                                                 \
    }                                                                          \
    if (sum || count || (wanted != -1 && last != wanted))                      \
      faults += std::printf("line %d: %d, %d\n", __LINE__, int(n), int(m));    \
  }
// The host runs a nest with `lastprivate` on one thread.
#define COMPARE(DIRECTIVE, KEY, ...)                                           \
  COMPARE_ONCE(DIRECTIVE, KEY, , __VA_ARGS__)                                  \
  COMPARE_ONCE(DIRECTIVE lastprivate(last), KEY, last = key, __VA_ARGS__)
#define PAIR(...) COMPARE(collapse(2), 100 * i + j, __VA_ARGS__)
#define TRIPLE(KIND, ...)                                                      \
  COMPARE(KIND collapse(3), 10000 * i + 100 * j + k, __VA_ARGS__)

static int faults;

// clang-format off
template <typename T> static void integers(T n, T m) {
  PAIR(for (T i = 0; i < n; i++) for (T j = i + 2; j < m; j++))
  PAIR(for (T i = 0; i < n; i++) for (T j = i; j != n; j++))
  PAIR(for (T i = n; i > 0; i--) for (T j = i; j > 0; j--))
  PAIR(for (T i = 1; i <= n; i += 2) for (T j = 2 * i + 1; j <= 3 * i + m; j += 3))
  TRIPLE(, for (T i = 0; i < n; i++) for (T j = i + 1; j < n; j++) for (T k = j + 1; k < m; k++))
}

static void others(int n, int m) {
  PAIR(for (int i = -2; i < n; i++) for (int j = m; j >= -2 * i; j -= 2))
  TRIPLE(simd, for (int i = 0; i < n; i++) for (int j = 0; j <= i; j++) for (int k = 0; k <= j; k++))
  TRIPLE(simd, for (int i = 0; i < n; i++) for (int j = i; j < m; j++) for (int k = 0; k < i; k++))
  TRIPLE(, for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) for (int k = j; k < 3; k++))
  COMPARE(collapse(2), 100 * i + j, PRAGMA(omp tile sizes(4, 2)) for (int i = 0; i < n; i++) for (int j = 0; j < m; j++))
}
// clang-format on

static void pointers(int n) {
  std::array<int, 9> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
  int pairs = 0, reversed = 0;
#pragma omp target map(pairs, reversed)
  {
    int *first = values.data(), *end = first + n;
#pragma omp parallel for collapse(2) reduction(+ : pairs)
    for (int *p = first; p != end; p++)
      for (int *q = p + 1; q < end; q++)
        pairs += *q - *p;
#pragma omp parallel for collapse(2) reduction(+ : reversed)
    for (int *p = end; p > first; p--)
      for (int *q = p; q != first; q--)
        reversed += q[-1];
  }
  if (pairs != (n * n * n - n) / 6 || reversed != n * (n + 1) * (n + 2) / 6)
    faults += std::printf("pointers: %d\n", n);
}

static void finalValues(int n) {
  int i = 0, j = 0, k = 0, count = 0;
#pragma omp target parallel for collapse(3) lastprivate(i, j, k)               \
    reduction(+ : count) map(i, j, k)
  for (i = 0; i < n; i++)
    for (j = 0; j <= i; j++)
      for (k = 0; k <= j; k++)
        count++;
  if (i != n || j != n || k != n || count != n * (n + 1) * (n + 2) / 6)
    faults += std::printf("final values: %d %d %d\n", i, j, k);
}

static int row, column;

/// Only the host runs these.
static void otherConstructs(int n) {
  int i = 0, j = 0, count = 0, rows = 0;
#pragma omp parallel for simd collapse(2) reduction(+ : count)
  for (i = 0; i < n; i++)
    for (j = 0; j != i; j++)
      count++;
  int finals = 100 * i + j;
#pragma omp parallel for collapse(2) reduction(+ : count, rows)
  for (row = 0; row < n; row++) {
    rows += row == 0;
    for (column = 0; column != row; column++) {
      if (column < 0)
        continue;
      count++;
    }
  }
  auto generic = [&](auto first) {
#pragma omp parallel masked taskloop collapse(2) reduction(+ : count)
    for (auto a = first; a < first + n; ++a)
      for (auto b = first; b != a; ++b)
        count++;
  };
  generic(0);
  generic(std::vector<int>(n).data());
#pragma omp loop bind(thread) collapse(2) reduction(+ : count)
  for (int a = 0; a < n; a++)
    for (int b = 0; b != a; b++)
      count++;
  if (count != 5 * n * (n - 1) / 2 || finals != 101 * n - 1 || rows != 1)
    faults += std::printf("host: %d %d %d\n", count, finals, rows);
}

int main() {
  for (int n : {0, 1, 3, 7}) {
    for (int m : {1, 9}) {
      integers<int>(n, m);
      integers<unsigned>(n, m);
      integers<unsigned long>(n, m);
      others(n, m);
    }
    others(-n, 2);
    pointers(n);
  }
  finalValues(5);
  otherConstructs(6);
  if (!faults)
    std::puts("ok");
}
