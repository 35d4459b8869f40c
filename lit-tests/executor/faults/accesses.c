// Bad accesses, one for each argument.
//
// DEFINE: %{fails} = not %run %s --config O0+stock --cflag=-fopenmp-extensions --cflag=-fopenmp-cuda-mode
// RUN: %{fails} --arg=b 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: %{fails} --arg=d 2>&1 | FileCheck %s --check-prefix=DEAD
// RUN: %{fails} --arg=m 2>&1 | FileCheck %s --check-prefix=MISALIGNED
// RUN: %{fails} --arg=a 2>&1 | FileCheck %s --check-prefix=SPACE
// RUN: %{fails} --arg=n 2>&1 | FileCheck %s --check-prefix=NULL
// RUN: %{fails} --arg=t 2>&1 | FileCheck %s --check-prefix=TRAP
#include "../Inputs/nvptx.h"
#pragma omp declare target
static void leak(int **out) {
  int frame[1000];
  *out = (int *)(unsigned long)&frame[0];
}
#pragma omp end declare target
int main(int argc, char **argv) {
  char fault = argv[1][0];
  int out[2];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1) map(from : out)
  {
    int *pointer = 0;
    // BOUNDS: shared-bounds: write to shared memory outside any variable
    if (fault == 'b') tile[64 + thread_id()] = 1;
    // DEAD: dead-frame: read of the frame of a function that has returned
    if (fault == 'd') leak(&pointer), out[0] = *pointer;
    // MISALIGNED: misaligned: read of byte 2 of shared variable tile, which is not aligned to 4
    if (fault == 'm') out[0] = *(int *)((char *)tile + 2 + thread_id());
    // SPACE: address-space: write to global memory through a pointer of another address space
    if (fault == 'a') *(__attribute__((address_space(3))) int *)out = 1;
    // NULL: crash: Segmentation fault at address (nil)
    if (fault == 'n') *pointer = 1;
    // TRAP: trap: the device code trapped
    if (fault == 't') __builtin_trap();
  }
  return 0;
}
