// openmp-opt has yet to settle the value of `first` when it meets the call, and so takes that for one without targets.
// It would let all threads run `count`. If the kernel stays generic, the workers would not know the region of `spread`.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/steps.c --config O2,O2+lto,O2+lto+no-openmp-opt,O2+lto+no-stock-spmd --expect generic | FileCheck %s
// RUN: %run %s %S/Inputs/steps.c --config O2+plugin-at-link --expect converted | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
extern int (*const steps[2])(int *);
#pragma omp end declare target
int main(int argc, char **argv) {
  int cells[4][9] = {0}, filled[64], picks[5] = {0, 0, 1, 1, 0};
  float start = argc;
#pragma omp target teams distribute num_teams(1) thread_limit(192) map(cells, filled, picks)
  for (int row = 0; row < 4; row++) {
    unsigned first = start;
#pragma omp parallel for
    for (int i = 0; i < 64; i++) filled[i] = start;
    cells[row][8] = 10 * first + steps[picks[first + row]](cells[row]);
  }
  for (int row = 0; row < 4; row++) {
    int pick = picks[1 + row], *got = cells[row];
    if (got[0] != 1 + pick || got[7] != 2 * pick || got[8] != 11 + pick)
      return printf("row %d: %d %d %d\n", row, got[0], got[7], got[8]), 1;
  }
  return puts("ok"), 0;
}
