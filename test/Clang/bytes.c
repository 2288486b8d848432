// Copies of bytes, which need no alignment and have no padding.
// RUN: %run-c %s --prints='^ok$'

#include "Inputs/expect.h"
#include <stdint.h>
#include <string.h>

enum { kCount = 9 };

struct __attribute__((packed)) Packed {
  char tag;
  struct Linked {
    void *next;
    int value;
  } inner;
};

union Padded {
  struct {
    char tag;
    double value;
  } parts;
  char bytes[16];
};

static void scalars(void) {
  unsigned char in[32], out[8 * kCount + 1] = {0};
  uint32_t words[kCount];
  for (int i = 0; i < 32; i++)
    in[i] = i;
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < kCount; i++) {
    uint32_t word;
    double real = i;
    memcpy(&word, in + i, sizeof word);
    memmove(out + 1 + 8 * i, &real, sizeof real);
    words[i] = word;
  }
  for (int i = 0; i < kCount; i++) {
    double real = i;
    EXPECT(!memcmp(words + i, in + i, 4) && !memcmp(out + 1 + 8 * i, &real, 8));
  }
}

static void aggregates(void) {
  struct Packed packed[kCount];
  union Padded from[kCount], to[kCount];
  for (int i = 0; i < kCount; i++) {
    packed[i] = (struct Packed){1, {packed, i}};
    memset(from + i, i, sizeof *from);
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < kCount; i++) {
    struct Linked linked = packed[i].inner;
    linked.value++;
    packed[i].inner = linked;
    union Padded copy = from[i];
    to[i] = copy;
  }
  for (int i = 0; i < kCount; i++)
    EXPECT(packed[i].inner.value == i + 1 && packed[i].inner.next == packed);
  EXPECT(!memcmp(from, to, sizeof from));
}

int main(void) {
  scalars();
  aggregates();
  return finish();
}
