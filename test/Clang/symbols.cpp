// Variables, functions and kernels that Clang's own offloading loses.
// RUN: %run-c %s -std=c++20 -w --prints='^ok$'
// RUN: not simt-clang++ -std=c++20 -w -c %s -DOUTSIDE -o %t.o 2>&1 | FileCheck %s

#include "Inputs/expect.h"
#include <algorithm>
#include <complex>
#include <cstdint>
#include <math.h>
#include <memory>

#pragma omp begin declare target
double weights[100] = {1, 2, 3};
struct Defaults {
  char *name = nullptr;
  int width = 79;
} defaults;

static int nextNumber() {
  static struct Counter {
    int value = 3;
    ~Counter() { value = 0; }
  } counter;
  return counter.value++;
}
#pragma omp end declare target

static void variables(int one) {
  double sum;
#pragma omp target map(from : sum)
  sum = weights[one] + weights[99 * one] + defaults.width +
        nextNumber() * nextNumber();
  EXPECT(sum == 2 + 79 + 12);
}

int triple(int x) { return 3 * x; }
static int negate(int x) { return -x; }
#pragma omp declare target to(triple, negate) indirect

static void functions(int one) {
  int (*onHost[])(int) = {triple, negate}, result;
  double root;
#pragma omp target map(from : result, root)
  {
    double (*inLibrary[])(double) = {fabs, sqrt};
    root = inLibrary[one](16);
    result = onHost[one - 1](onHost[one](2));
  }
  EXPECT(result == -6 && root == 4);
}

static void library(int one) {
  struct alignas(64) Line {
    int value;
  };
  int sum;
#pragma omp target map(from : sum)
  {
    int values[3] = {3, one, 2};
    std::stable_sort(values, values + 3);
    std::shared_ptr<int> first = std::make_shared<int>(10), second = first;
    first.reset();
    auto line = std::make_unique<Line>(100);
    sum = values[0] + *second + line->value + uintptr_t(line.get()) % 64;
  }
  EXPECT(sum == 111);
}

static void specialValues(int one) {
  using Complex = std::complex<double>;
  Complex far(-1e8, one), tiny(1e-20 * one), results[4];
  double reals[2];
#pragma omp target
  {
    results[0] = std::acos(far);
    results[1] = std::asinh(tiny);
    results[2] = std::sqrt(Complex(-4 * one));
    results[3] = std::atanh(Complex(one));
    reals[0] = nan("");
    reals[1] = scalbln(INFINITY * double(one), -30000000000L * one);
  }
  EXPECT(std::abs(results[0] - std::acos(far)) < 1e-13);
  EXPECT(std::abs(results[1] - tiny) < 1e-35 && results[2] == Complex(0, 2));
  EXPECT(isinf(results[3].real()) && isnan(reals[0]) && isinf(reals[1]));
}

static void memberPointers(int one) {
  struct Pair {
    int a, b;
    int first() { return a; }
    int second() { return b; }
  } pair{3, 4};
#pragma omp target
  pair.a = (pair.*(one ? &Pair::second : &Pair::first))() +
           (pair.*(one ? &Pair::first : &Pair::second))();
  EXPECT(pair.a == 7);
}

inline void genericLambdas() {
  auto scale = [](auto value) -> double {
#pragma omp target map(value)
    value *= 1.5;
    auto inner = [&] {
#pragma omp parallel num_threads(1)
#pragma omp target map(value) nowait
      value += sizeof value;
    };
    inner();
    return value;
  };
  EXPECT(scale(3) == 8 && scale(3.0) == 12.5);
}

struct Base {
  int value = 0;
};
/// Its constructor has two versions.
struct Middle : virtual Base {
  Middle() {
    int result;
#pragma omp target map(from : result)
    result = 4;
    value = result;
  }
};
struct Derived : Middle {};

/// Clang would emit the body of such a construct twice.
static void twoBodies(int one) {
  int value = 0, *pointer = &value;
#pragma omp target data map(value) use_device_ptr(pointer) if (one)
  {
    int step = 5;
#pragma omp target is_device_ptr(pointer) if (one)
    *pointer += step;
  }
  EXPECT(value == 5);
}

#ifdef OUTSIDE
auto outside = [](int value) {
// CHECK: :[[@LINE+1]]:{{.*}} error: a lambda with a target region must be in a
#pragma omp target map(value)
  value++;
};
#endif

int main(int argc, char **argv) {
  variables(argc);
  functions(argc);
  library(argc);
  specialValues(argc);
  memberPointers(argc);
  genericLambdas();
  auto local = [](auto value) {
#pragma omp target map(value)
    value /= 2;
    return value;
  };
  EXPECT(local(3) == 1 && local(3.0) == 1.5);
  EXPECT(Middle().value == 4 && Derived().value == 4);
  twoBodies(1);
  twoBodies(0);
  return finish();
}
