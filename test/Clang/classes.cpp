// Constructors, destructors, members and virtual functions on the device.

// RUN: %run-c %s --lanes=1,32 --prints='^ok$' --prints='^destroyed 42$'

#include "Inputs/expect.h"
#include <omp.h>
#include <vector>

#pragma omp begin declare target
int alive, made;

static void count(int change) {
#pragma omp atomic
  alive += change;
#pragma omp atomic
  made += change > 0;
}

/// It notices if it is moved as bytes.
struct Counted {
  Counted(int value = 1) : value(value) { count(1); }
  Counted(const Counted &other) : Counted(other.get() + 10) {}
  Counted &operator=(const Counted &other) {
    if (this != &other)
      value = other.value + 100;
    return *this;
  }
  ~Counted() { count(-1); }
  int get() const { return self == this ? value : -1000; }
  int value;
  const Counted *self = this;
};

struct Global {
  explicit Global(int half) : value(omp_is_initial_device() ? 0 : 2 * half) {}
  ~Global() {
    if (value)
      printf("destroyed %d\n", value);
  }
  int value;
};
Global global(21);

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};
struct Square : Shape {
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
  int side;
};

static int firstCaller(int id) {
  static const Counted *const first = new Counted(id + 5);
  return first->get();
}
#pragma omp end declare target

#pragma omp declare reduction(+ : Counted : omp_out.value += omp_in.get())     \
    initializer(omp_priv(0))

static void copies() {
  int out[4], sum = 0;
#pragma omp target map(out, sum)
  {
    Counted fresh(5), copied(5), last, pair[2], total(7);
#pragma omp parallel num_threads(4) private(fresh) firstprivate(copied, pair)  \
    reduction(+ : total)
    {
      out[omp_get_thread_num()] = fresh.get() + copied.get() + pair[1].get();
      total.value += 2;
#pragma omp for lastprivate(last)
      for (int i = 0; i < 9; i++) {
        Counted passed(i);
        if (i % 2)
          continue;
        last.value = passed.get();
      }
    }
#pragma omp simd private(fresh) reduction(+ : sum)
    for (int i = 0; i < 40; i++) {
      Counted passed;
      if (i % 2)
        continue;
      sum += fresh.get() + passed.get();
    }
    sum += 1000 * last.get() + 100 * total.get();
  }
#pragma omp target update from(alive, made)
  EXPECT(out[0] == 27 && out[3] == 27 && sum == 40 + 108000 + 1500);
  EXPECT(alive == 0 && made > 40);
}

static void objects() {
  int value = 0, areas = 0, seen[8];
#pragma omp target teams distribute parallel for reduction(+ : areas)          \
    map(value, seen)
  for (int i = 0; i < 8; i++) {
    Shape *shape = new Square(i);
    areas += shape->area();
    delete shape;
    seen[i] = firstCaller(i);
    if (i == 0)
      value = global.value;
  }
  EXPECT(value == 42 && areas == 140);
  for (int each : seen)
    EXPECT(each == seen[0] && each >= 5);
}

template <typename T> class Series {
public:
  Series(T *data, int size) : data(data), size(size) {}

  T scaleAndSum() {
#pragma omp target teams distribute parallel for simd map(data[ : size])       \
    firstprivate(factor) private(scratch) reduction(+ : total)
    for (int i = 0; i < size; i++) {
      scratch = factor * data[i];
      total += data[i] = scratch;
    }
    return total;
  }

private:
  T *data, factor = 3, scratch = 0, total = 1;
  int size;
};

struct Inline {
  int buffer[2] = {1, 2}, *data = buffer;
  Inline() = default;
  Inline(const Inline &other) { data[0] = other.data[0]; }
};
struct Plain {
  int values[9];
};

static int bump(Inline copy, Plain plain) {
  copy.buffer[0] += ++plain.values[0];
  return copy.data[0];
}

[[gnu::noinline]] static int grow(std::vector<int> copy) {
  copy.push_back(10);
  return copy[0] + copy[1];
}

static void byValue() {
  int results[4];
#pragma omp target parallel for
  for (int i = 0; i < 4; i++) {
    Inline object;
    Plain plain{{i}};
    int (*volatile function)(Inline, Plain) = bump;
    results[i] = bump(object, plain) + function(object, plain) +
                 grow(std::vector<int>(1, i)) + object.data[0];
  }
  EXPECT(results[0] == 15 && results[3] == 24);
}

struct Tally {
  void inTasks(int n) {
#pragma omp target parallel num_threads(2) map(total)
#pragma omp single
#pragma omp taskgroup task_reduction(+ : total)
    for (int i = 0; i < n; i++)
#pragma omp task in_reduction(+ : total)
      total += i;
  }
  int total = 3;
};

int main() {
  Tally tally;
  tally.inTasks(5);
  EXPECT(tally.total == 13);
  byValue();
  copies();
  objects();
  float data[] = {1, 2, 3};
  EXPECT(Series<float>(data, 3).scaleAndSum() == 19 && data[2] == 9);
  return finish();
}
