// What Clang would drop without a word.

// RUN: not simt-clang -fopenmp-version=60 -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not simt-clang -DTASK -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TASK

#ifdef TASK
void onlyInTask(void) {
  static int hits;
#pragma omp target map(hits)
#pragma omp task
  // TASK: :[[@LINE+1]]:3: error: {{.*}} add 'shared(hits)'
  hits = 7;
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
