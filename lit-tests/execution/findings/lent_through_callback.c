// The link only sees that `cells` stays with its thread once it has inlined `visit`. On NVIDIA it would by then have
// inlined the allocator too, and give the array an alignment of 1.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/visit.c --arch sm_80 --config O2+lto --expect no-heap --no-allocations --keep %t | FileCheck %s
// RUN: not grep 'alloca .*align 1\b' %t/O2+lto/device.ll
// RUN: %run %s %S/Inputs/visit.c --config O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
void visit(void (*function)(int *), int *cells);
static void bump(int *cells) {
  cells[cells[0] % 8] += 100;
#pragma omp flush
}
static int bumped(int start) {
  int cells[8];
  for (int i = 0; i < 8; i++) cells[i] = start + i;
  visit(bump, cells);
  return cells[start % 8];
}
#pragma omp end declare target
int main(void) {
  int out[128];
#pragma omp target parallel for map(from : out)
  for (int i = 0; i < 128; i++) out[i] = bumped(i);
  for (int i = 0; i < 128; i++)
    if (out[i] != i + i % 8 + 100) return printf("out[%d]=%d\n", i, out[i]), 1;
  return puts("ok"), 0;
}
