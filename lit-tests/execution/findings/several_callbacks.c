// The link knows both targets of the call in `apply`, and openmp-opt judges it by the harmless one. All threads would
// then count. The other target writes by itself, or through a third file.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/apply.c --cflag='-DCOUNT=++calls' --config O2,O2+lto,O2+lto+no-openmp-opt --expect generic | FileCheck %s
// RUN: %run %s %S/Inputs/apply.c %S/Inputs/counter.c --cflag='-DCOUNT=bump(&calls)' --config O2+lto --expect generic | FileCheck %s
// RUN: %run %s %S/Inputs/apply.c --cflag='-DCOUNT=++calls' --cflag=-DOPTNONE --config O2+lto --expect generic | FileCheck %s
// RUN: %run %s %S/Inputs/apply.c --cflag='-DCOUNT=++calls' --config O2+plugin-at-link --expect converted | FileCheck %s
// RUN: %run %s %S/Inputs/apply.c --cflag='-DCOUNT=++calls' --cflag=-DWEAK --config O2+lto --expect generic | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
int apply(int (*function)(int), int x), bump(int *counter);
int calls;
static int twice(int x) { return 2 * x; }
#ifdef OPTNONE
__attribute__((optnone))
#endif
#ifdef WEAK
__attribute__((weak))
#else
static
#endif
int counted(int x) { return x + COUNT; }
#pragma omp end declare target
int main(int argc, char **argv) {
  int out[64];
#pragma omp target teams num_teams(1) thread_limit(128) map(from : out)
  {
    int base = apply(twice, argc + 2) + apply(counted, argc + 2);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) out[i] = base + i;
  }
#pragma omp target update from(calls)
  for (int i = 0; i < 64; i++)
    if (calls != 1 || out[i] != 10 + i) return printf("%d calls, out[%d]=%d\n", calls, i, out[i]), 1;
  return puts("ok"), 0;
}
