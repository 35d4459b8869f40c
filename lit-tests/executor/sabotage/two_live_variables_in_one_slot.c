// Two arrays that are live together are put in one slot. Barriers separate all accesses, so only the answer shows it.
//
// RUN: %run %s --config O0+stock | FileCheck %s --check-prefix=RIGHT
// RUN: not %run %s --config O0+stock --device-filter \
// RUN:   "sed -E -e '$a@slot = internal addrspace(3) global [256 x i8] undef, align 4' \
// RUN:     -e 's/call align 16 ptr @__kmpc_alloc_shared.i64 256./addrspacecast ptr addrspace(3) @slot to ptr/' \
// RUN:     -e '/call void @__kmpc_free_shared/d'" 2>&1 | FileCheck %s
// RIGHT: got 505
// CHECK:      FAIL O0+stock, order ascending: exit status 1
// CHECK-NEXT: stdout: got 1000
#include <stdio.h>
int main(void) {
  int got = 0;
#pragma omp target teams num_teams(1) thread_limit(96) map(got)
  {
    int small[64], large[64];
#pragma omp parallel for
    for (int i = 0; i < 64; i++) small[i] = i;
#pragma omp parallel for
    for (int i = 0; i < 64; i++) large[i] = 100 * i;
    got = small[5] + large[5];
  }
  printf("got %d\n", got);
  return got != 505;
}
