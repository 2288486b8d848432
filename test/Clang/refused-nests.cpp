// The host's compiler refuses what it would count wrongly.
// RUN: not simt-clang++ -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: not simt-clang++ -c %s -o %t.o -DLOST 2>&1 | FileCheck %s --check-prefix=LOST

#ifdef LOST
void usesInnerVariable(int n) {
  int i, j = n;
#pragma omp target parallel for collapse(2)
  // LOST: :[[@LINE+1]]:{{.*}} error: Clang would leave this loop out
  for (i = 0; i < j; i++)
    for (j = i; j < n; j++)
      ;
}
#endif

struct Grid {
  int row, column;

  void clear(int n, int (&cells)[8]) {
    int k = 0;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} not rectangular cannot have a member
#pragma omp parallel for collapse(2)
    for (row = 0; row < n; row++)
      for (column = 0; column < row; column++)
        ;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} not rectangular cannot have a range loop
#pragma omp target parallel for collapse(3)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < i; j++)
        for (int cell : cells)
          ;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} not rectangular cannot have 'linear'
#pragma omp simd collapse(2) linear(k)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < i; j++)
        k++;
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} not rectangular cannot have 'ordered'
#pragma omp parallel for collapse(2) ordered
    for (int i = 0; i < n; i++)
      for (int j = 0; j < i; j++)
        ;
  }
};
