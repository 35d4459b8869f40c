// A region that gets only some threads calls another file, which waits at barriers or asks whether it is active. The
// runtime gets both wrong in SPMD mode.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/mirror.c --config O0,O2+lto,O2+plugin-at-link | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
#pragma omp declare target
void mirror(int *row, int *out);
int is_active(void);
#pragma omp end declare target
enum { N = 32 };
int main(int argc, char **argv) {
  int row[N] = {0}, out[N] = {0}, size = N * argc, sum = 0, active = -1;
#pragma omp target teams num_teams(1) thread_limit(96) map(row, out, sum)
  {
    row[0] = -1;
#pragma omp parallel num_threads(size)
    mirror(row, out);
    for (int i = 0; i < N; i++) sum += out[i];
  }
  if (sum != N * (N + 1) / 2) return printf("sum=%d\n", sum), 1;
#pragma omp target teams num_teams(1) thread_limit(64) map(active)
  {
    active = 2;
#pragma omp parallel if (argc > 1)
    active = is_active();
  }
  if (active != 0) return printf("active=%d\n", active), 1;
  return puts("ok"), 0;
}
