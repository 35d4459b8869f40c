// The link knows both targets of the call in `apply`, so its decoy must not keep the kernel from SPMD mode.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/apply.c --config O2+lto,O2+plugin-at-link --expect spmd | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
int apply(int (*function)(int), int x);
static int twice(int x) { return 2 * x; }
static int square(int x) { return x * x; }
#pragma omp end declare target
int main(int argc, char **argv) {
  int out[64];
#pragma omp target teams num_teams(1) thread_limit(128) map(from : out)
  {
    int base = apply(twice, argc + 2) + apply(square, argc + 2);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) out[i] = base + i;
  }
  for (int i = 0; i < 64; i++)
    if (out[i] != 15 + i) return printf("out[%d]=%d\n", i, out[i]), 1;
  return puts("ok"), 0;
}
