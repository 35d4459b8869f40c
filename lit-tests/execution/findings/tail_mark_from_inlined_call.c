// `cells` stays a site, as another file sees it, and the link moves it to the stack. Inlining `again` has brought in a
// `tail` call by then, which would let LLVM drop the stores that only the next frame reads.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/ignore.c --config O2,O2+lto,O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
int ignore(int *cells, int x);
static int descend(int *outer, int depth);
int again(int *outer, int depth) { return descend(outer, depth) + 1; }
__attribute__((noinline)) static int descend(int *outer, int depth) {
  int sum = outer[0]++, cells[4];
  for (int i = 0; i < 4; i++) cells[i] = 10 * depth + i;
  sum += ignore(cells, depth);
  return depth ? sum + 2 * again(cells, depth - 1) : sum;
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int out[32];
#pragma omp target parallel for map(from : out)
  for (int i = 0; i < 32; i++) {
    int start = i;
    out[i] = descend(&start, argc + 1);
  }
  for (int i = 0; i < 32; i++)
    if (out[i] != i + 90) return printf("out[%d]=%d\n", i, out[i]), 1;
  return puts("ok"), 0;
}
