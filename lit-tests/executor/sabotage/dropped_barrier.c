// One of two barriers is deleted: the one that puts a write before the reads, or the one that puts the reads before
// the next write. In the second case the program's own check passes in every order.
//
// RUN: %run %s --config O2+stock
// RUN: not %run %s --config O2+stock --cflag=-gline-tables-only \
// RUN:   --device-filter "awk '!(/call void @__kmpc_barrier\(/ && ++seen == 1)'" 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: not %run %s --config O2+stock --cflag=-gline-tables-only \
// RUN:   --device-filter "awk '!(/call void @__kmpc_barrier\(/ && ++seen == 2)'" 2>&1 | FileCheck %s --check-prefix=SECOND
#include <omp.h>
int main(void) {
  int cell = 0, out[64];
#pragma omp target parallel num_threads(64) map(cell, out)
  {
    int id = omp_get_thread_num();
    if (id == 0) cell = 1;
    // FIRST: order ascending: race: use of global memory, which thread 0 wrote with no barrier between
    // FIRST: written in {{.*}}dropped_barrier.c:[[@LINE-2]]
#pragma omp barrier
    out[id] = cell;
#pragma omp barrier
    if (id == 63) cell = 2;
    // SECOND:      order descending: race: use of global memory, which thread 63 wrote with no barrier between
    // SECOND:      written in {{.*}}dropped_barrier.c:[[@LINE-2]]
    // SECOND-NEXT: loaded in {{.*}}dropped_barrier.c:[[@LINE-5]]
  }
  for (int i = 0; i < 64; i++)
    if (out[i] < 1) return 1;
  return 0;
}
