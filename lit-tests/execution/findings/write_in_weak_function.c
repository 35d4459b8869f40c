// Only the link sees the body of `next`, and converts the kernel. Without a barrier before the guarded store, the other
// threads would read the new value.
//
// REQUIRES: executor
// RUN: %run %s --config O2+lto,O2+plugin-at-link --expect spmd | FileCheck %s
// RUN: %run %s --config O0,O2,O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
__attribute__((weak)) int next(int *counter) { return (*counter)++; }
#pragma omp end declare target
int main(int argc, char **argv) {
  int counter = 5, out[64];
#pragma omp target teams num_teams(1) thread_limit(128) map(counter, out)
  {
    int base = next(&counter);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) out[i] = base + i;
  }
  for (int i = 0; i < 64; i++)
    if (counter != 6 || out[i] != 5 + i) return printf("counter=%d, out[%d]=%d\n", counter, i, out[i]), 1;
  return puts("ok"), 0;
}
