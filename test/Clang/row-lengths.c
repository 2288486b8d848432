// Short rows get few lanes through plain pointers too, behind a test that no
// row overwrites its length.

// RUN: %run-c %s --lanes=0,32 --prints='^ok$' \
// RUN:   --counts='at[0].warp_instructions < 0.7 * at[32].warp_instructions'

#include "Inputs/expect.h"

enum { Rows = 40000 };

static void count(const int *first, float *lengths, int rows) {
#pragma omp target teams distribute parallel for map(to : first[ : rows + 1])  \
    map(from : lengths[ : rows])
  for (int r = 0; r < rows; r++) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = first[r]; k < first[r + 1]; k++)
      sum += 1;
    lengths[r] = sum;
  }
}

int main(void) {
  static int first[Rows + 1];
  static float lengths[Rows];
  for (int r = 0; r < Rows; r++)
    first[r + 1] = first[r] + (r % 100 ? r % 5 : 200);
  count(first, lengths, Rows);
  for (int r = 0; r < Rows; r++)
    EXPECT(lengths[r] == first[r + 1] - first[r]);
  return finish();
}
