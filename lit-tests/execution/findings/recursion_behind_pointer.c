// A recursion that opens regions through a pointer. The plugin makes that call direct, and keeps the function out of line.
//
// REQUIRES: executor
// RUN: %run %s --expect converted,no-heap | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
static void leaf(int *cells, int depth) { cells[64] = depth; }
static void descend(int *cells, int depth) {
  void (*next)(int *, int) = depth ? descend : leaf;
#pragma omp parallel for
  for (int i = 0; i < 64; i++) cells[i] = 2 * cells[i] + i;
  next(cells, depth - 1);
}
#pragma omp end declare target
int main(int argc, char **argv) {
  int cells[65] = {0};
#pragma omp target teams num_teams(1) thread_limit(128) map(cells)
  descend(cells, argc + 1);
  for (int i = 0; i < 65; i++)
    if (cells[i] != (i < 64 ? 7 * i : -1)) return printf("cells[%d]=%d\n", i, cells[i]), 1;
  return puts("ok"), 0;
}
