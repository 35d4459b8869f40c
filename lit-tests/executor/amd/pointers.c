// A pointer to shared or private memory has 32 bits, and its null has all of them set.
//
// DEFINE: %{run} = %run %s --arch gfx90a --cflag=-fopenmp-extensions --cflag=-fopenmp-cuda-mode --cflag=-fno-strict-overflow
// RUN: %{run} --config O0+stock,O2+stock | FileCheck %s
// CHECK: failed at line 0
//
// RUN: not %{run} --config O0+stock --arg=mix 2>&1 | FileCheck %s --check-prefix=SPACE
// SPACE: address-space: write to the stack of thread 0 through a pointer of another address space
//
// A use of its width that the executor cannot translate is an error.
// RUN: not %{run} --config O0+stock --device-filter \
// RUN:   "sed -E 's/^  ret void/  %%old = atomicrmw xchg ptr null, ptr addrspace(5) undef monotonic\n&/'" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// REFUSED: the executor cannot keep this pointer 32 bits wide: %old = atomicrmw
#include "../Inputs/amdgpu.h"
#include <stdio.h>
typedef int IN_SPACE(3) * Shared;
typedef int IN_SPACE(5) * Private;
typedef union {
  struct {
    Shared shared[2];
    Private private;
    int after;
  };
  unsigned words[4];
} Record;
__attribute__((noinline)) static void fill(volatile Record *record, int *shared, int *private) {
  record->after = 42;
  record->shared[0] = (Shared)shared;
  record->shared[1] = (Shared)(shared ? shared + 3 : shared);
  record->private = (Private)private;
}
typedef char IN_SPACE(5) * Bytes;
__attribute__((noinline)) static Bytes step(Bytes from, int distance) { return from + distance; }
int main(int argc, char **argv) {
  int failed = 0;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(1) map(failed)
  {
    int local[2] = {0};
    volatile Record record;
    REQUIRE(is_shared(tile) && !is_shared(local) && !is_shared(&failed) && !is_shared(0));
    REQUIRE(is_private(local) && !is_private(tile) && !is_private(&failed) && !is_private(0));

    fill(&record, tile, local);
    REQUIRE(record.words[1] - record.words[0] == 12 && record.words[3] == 42);
    REQUIRE((int *)record.shared[1] == tile + 3 && (int *)record.private == local);
    REQUIRE((unsigned long)record.private == record.words[2]);
    record.words[0] += 4;
    *record.shared[0] = 5;
    *(Private)(unsigned long)(record.words[2] + 4) = 6;
    REQUIRE(tile[1] == 5 && local[1] == 6);

    volatile int quarter = 1 << 30;
    REQUIRE(*(Private)step(step(step(step((Bytes)record.private, quarter), quarter), quarter), quarter + 4) == 6);

    fill(&record, 0, 0);
    REQUIRE(record.words[0] == ~0u && record.words[2] == ~0u);
    REQUIRE(!(int *)record.shared[0] && !(int *)record.private);
#ifndef __OPTIMIZE__ // LLVM 19's optimizer takes a segment's address 0 for null.
    record.words[0] = 0;
    REQUIRE((int *)record.shared[0]);
#endif

    if (argc > 1) *(Shared)(int *volatile){local} = 1;
  }
  printf("failed at line %d\n", failed);
}
