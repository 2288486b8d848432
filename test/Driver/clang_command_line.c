// simt-clang does what Clang does with its command line.

// RUN: rm -rf %t && mkdir %t && cd %t

// A file without OpenMP gives Clang's object, and a program without our runtime.
// RUN: simt-clang -O2 -c -DPLAIN %s -o ours.o && clang -O2 -c -DPLAIN %s -o clang.o
// RUN: cmp ours.o clang.o
// RUN: simt-clang ours.o -o plain && ./plain && not grep -q libomptarget plain

// RUN: echo '-c -MD -MF kernel.d -MT goal -o kernel.o' > arguments
// RUN: simt-clang @arguments %s -Wall -Werror -fopenmp=libomp -g -fsanitize=undefined
// RUN: grep 'goal: .*clang_command_line.c' kernel.d
// RUN: simt-clang -c %s -MMD -MF own.d && not grep openmp_wrappers own.d
// RUN: simt-clang -E %s | grep 'omp target simd'
// RUN: simt-clang -x c - < %s && simt-sim -- ./a.out
// RUN: env OMP_TARGET_OFFLOAD=disabled ./a.out

// RUN: simt-clang %s -fcf-protection -Xarch_host -fveclib=libmvec -fzero-call-used-regs=all -fopenmp-offload-mandatory
// RUN: simt-sim -- ./a.out
// RUN: not simt-clang %s -Xarch_device -fsanitize=bogus 2>&1 | grep "unsupported argument 'bogus'"

// RUN: simt-clang %s --remarks -DSAFE=6 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: simt-clang -c %s --print-mlir | grep omp.simd
// RUN: simt-clang -c %s --print-ptx | grep redux
// RUN: simt-clang -c %s -save-temps
// RUN: simt-translate --mlir-to-ptx clang_command_line.device.mlir | grep redux
// RUN: simt-clang++ --help | grep 'USAGE: simt-clang++'

// Both sides read the source of a precompiled header.
// RUN: simt-clang -x c-header %s -o all.pch && echo > empty.c
// RUN: simt-clang -include-pch all.pch empty.c && simt-sim -- ./a.out

// A warning is given once, although two sides are compiled.
// RUN: simt-clang -c %s -DWARN 2>&1 | grep -c 'warning: careful' | grep -x 1

// A program that only counts its devices finds them.
// RUN: simt-clang -DPLAIN -DCOUNT %s -o count && simt-sim -- ./count

#ifdef WARN
#warning careful
#endif
int omp_get_num_devices(void);

#ifndef SAFE
#define SAFE 32
#endif

int main(int argc, char **argv) {
  int sum = 0;
#ifndef PLAIN
  // REMARK: clang_command_line.c:[[@LINE+1]]:{{.*}}remark: {{.*}}6 lanes
#pragma omp target simd safelen(SAFE) reduction(+ : sum)
#endif
  for (int i = 0; i < 99 + argc; i++)
    sum += i;
#ifdef COUNT
  sum *= omp_get_num_devices();
#endif
  return sum != 4950;
}
