// Both sides agree on sizes that depend on the host's processor.
// RUN: simt-clang -msse4.2 %s -o %t && simt-sim --check -- %t | grep '^ok$'

#include "Inputs/expect.h"

#ifdef __SSE4_2__
#define WIDTH 8
#else
#define WIDTH 4
#endif

struct Record {
  char first;
  _Atomic(_Complex double) total;
  char second;
  _Alignas(__BIGGEST_ALIGNMENT__) char third;
  int values[WIDTH], last;
};

int main(void) {
  static struct Record record;
#pragma omp target map(record)
  record.last = WIDTH;
  EXPECT(record.last == 8);
  return finish();
}
