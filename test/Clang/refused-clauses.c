// What Clang would drop without a word, or crash on.

// RUN: not simt-clang -fopenmp-version=60 -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not simt-clang -DTURNS -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TURNS
// RUN: not simt-clang -DCRASH -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CRASH
// RUN: not simt-clang++ -x c++ -DSHARING=firstprivate -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: not simt-clang++ -x c++ -DSHARING=private -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MEMBER
// RUN: not simt-clang -DARRAY -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=ARRAY
// RUN: not simt-clang -DWIDE -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: not simt-clang -DADDRESS -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=ADDRESS
// RUN: not simt-clang -DTASK -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TASK

#ifdef TASK
void onlyInTask(void) {
  static int hits;
#pragma omp target map(hits)
#pragma omp task
  // TASK: :[[@LINE+1]]:3: error: {{.*}} add 'shared(hits)'
  hits = 7;
}
#elif defined(TURNS)
void conditional(int x, int sum) {
  // TURNS-DAG: :[[@LINE+1]]:1: error: {{.*}} with a scan
#pragma omp parallel for lastprivate(conditional : x) reduction(inscan, + : sum)
  for (int i = 0; i < 9; i++) {
    sum += i;
#pragma omp scan inclusive(sum)
    x = sum;
  }
  // TURNS-DAG: :[[@LINE+1]]:1: error: {{.*}} with 'firstprivate' and a static schedule
#pragma omp parallel for lastprivate(conditional : x) firstprivate(x) schedule(static)
  for (int i = 0; i < 9; i++)
    x = i;
  // TURNS-DAG: :[[@LINE+1]]:1: error: {{.*}} with 'cancel'
#pragma omp parallel for lastprivate(conditional : x)
  for (int i = 0; i < 9; i++) {
    x = i;
#pragma omp cancel for
  }
}
#elif defined(__cplusplus)
struct Object {
  void use();
  int member;
};

void Object::use() {
  // MEMBER: :[[@LINE+2]]:3: error: on a target, Clang's 'default' would not make this private; name 'member'
#pragma omp target parallel default(SHARING)
  member++;
}
#elif defined(ARRAY)
void array(void) {
  int each[2];
#pragma omp target parallel default(private)
  // ARRAY: :[[@LINE+1]]:3: error: {{.*}} would not make this private; name 'each'
  each[0] = 1;
}
#elif defined(WIDE)
void wide(double _Complex sum) {
#pragma omp target parallel
#pragma omp critical
  // WIDE: :[[@LINE+1]]:3: error: {{.*}} would not let the threads share this; name 'sum'
  sum += 1;
}
#elif defined(ADDRESS)
void look(const __int128 *), change(__int128 *);

void address(__int128 fixed, __int128 sum) {
#pragma omp target parallel
  {
    look(&fixed);
    // ADDRESS: :[[@LINE+1]]:13: error: {{.*}} would not let the threads share this; name 'sum'
    change(&sum);
  }
}
#elif defined(CRASH)
int own;
#pragma omp threadprivate(own)

void crashing(int sum) {
  // CRASH-DAG: :[[@LINE+1]]:29: error: Clang cannot compile a task reduction on 'parallel masked'
#pragma omp parallel masked reduction(task, + : sum)
  ;
  // CRASH-DAG: :[[@LINE+1]]:31: error: Clang cannot compile a task reduction on 'target teams loop'
#pragma omp target teams loop reduction(task, + : sum)
  for (int i = 0; i < 9; i++)
    ;
#pragma omp target parallel
  // CRASH-DAG: :[[@LINE+1]]:22: error: the clause 'copyin' is not supported
#pragma omp parallel copyin(own)
  ;
}
#else
void deferred(int later) {
#pragma omp target nowait(1)
  ;
  // CHECK: :[[@LINE+1]]:20: error: Clang ignores the condition of 'nowait'
#pragma omp target nowait(later)
  ;
}

void selected(void) {
  // CHECK: :[[@LINE+1]]:32: error: Clang never matches this selector
#pragma omp metadirective when(construct = {parallel} : single) otherwise(nothing)
  ;
}
#endif
