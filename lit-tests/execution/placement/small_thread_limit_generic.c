// HAZARD: thread_limit(4) on a kernel that must stay generic (it makes an indirect call).
// Right: the block holds the workers AND the main thread's warp: bound at least 4+64 on gfx90a, 4+32 on
// sm_80; a bound of 4 makes the team size (block - warp) wrap. cell -> shared. Max shared 64 B, and 4 for the check of the mode,
// which only an optimizing link removes.
//
// REQUIRES: executor
// RUN: %run %s --max-shared 68 --expect no-heap | FileCheck %s
// CHECK: {{^ok$}}
#include <omp.h>
#include <stdio.h>
#pragma omp declare target
static int next(int x) { return x + 1; }
static int (*volatile opaque)(int);
#pragma omp end declare target
int main(void) {
  int sum = 0, width = 0;
#pragma omp target teams num_teams(1) thread_limit(4) map(sum, width)
  {
    int cell[16];
    opaque = next;
    for (int i = 0; i < 16; i++) cell[i] = opaque(i);
#pragma omp parallel for
    for (int i = 0; i < 16; i++) {
      cell[i] *= 2;
      if (i == 0) width = omp_get_num_threads();
    }
    for (int i = 0; i < 16; i++) sum += cell[i];
  }
  if (sum != 272 || width < 1 || width > 4) return printf("sum=%d width=%d\n", sum, width), 1;
  return puts("ok"), 0;
}
