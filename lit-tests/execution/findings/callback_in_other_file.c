// The link knows all targets of the call in `apply`, so its decoy must not keep the kernel from SPMD mode. They write only
// their own variables, also where they call other files.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/apply.c %S/Inputs/counter.c --config O2+lto,O2+plugin-at-link --expect spmd | FileCheck %s
// RUN: %run %s %S/Inputs/apply.c %S/Inputs/counter.c --cflag=-DWEAK --config O2+lto --expect spmd | FileCheck %s
// RUN: %run %s %S/Inputs/apply.c %S/Inputs/counter.c --cflag=-DWEAK --config O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
int apply(int (*function)(int), int x), cube(int x);
static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }
#ifdef WEAK
__attribute__((weak))
#else
static
#endif
int from_table(int x) {
  int table[16];
  for (int i = 0; i < 16; i++) table[i] = i * x;
  return table[x & 15];
}
static int cubed(int x) { return cube(x) - 1; }
static int passed_on(int x) { return apply(twice, x); }
#pragma omp end declare target
int main(int argc, char **argv) {
  int out[64];
#pragma omp target teams num_teams(1) thread_limit(128) map(from : out)
  {
    int base = apply(twice, argc + 2) + apply(square, argc + 2) + apply(from_table, argc + 2) + apply(cubed, argc + 2);
    base += apply(passed_on, argc + 2);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) out[i] = base + i;
  }
  for (int i = 0; i < 64; i++)
    if (out[i] != 56 + i) return printf("out[%d]=%d\n", i, out[i]), 1;
  return puts("ok"), 0;
}
