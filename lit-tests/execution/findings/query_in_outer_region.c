// The link inlines the outer region of the second kernel into the runtime's fork, with its queries still calls. openmp-opt
// would move those to the entry of the fork, where the level is 0 and the team has one thread.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/ignore.c --config O2,O2+lto,O2+lto+no-openmp-opt,O2+plugin-at-link+no-lower-runtime --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include <omp.h>
#include <stdio.h>
#pragma omp declare target
int ignore(int *cells, int x);
static void fill(int *cells) {
#pragma omp parallel for
  for (int i = 0; i < 8; i++) cells[i] = ignore(cells, i);
}
#pragma omp end declare target
int main(void) {
  int seen[64], cells[64][8];
#pragma omp target teams num_teams(1) thread_limit(128) map(cells)
  {
    fill(cells[0]);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) fill(cells[i]);
  }
#pragma omp target parallel num_threads(64) map(seen)
  {
    int own[8], before = 100 * omp_get_level() + omp_get_num_threads();
#pragma omp parallel for
    for (int i = 0; i < 8; i++) own[i] = ignore(own, i);
#pragma omp parallel for reduction(+ : before)
    for (int i = 0; i < 8; i++) before += 0 * own[i];
    seen[omp_get_thread_num()] = before;
  }
  for (int i = 0; i < 64; i++)
    if (seen[i] != 164) return printf("seen[%d]=%d\n", i, seen[i]), 1;
  return puts("ok"), 0;
}
