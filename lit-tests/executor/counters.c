// Counters, and the limits that a test can set on them.
//
// RUN: %run %s --config O0+stock,O2+stock,O2+stock+lto --counters | FileCheck %s
// CHECK:      O0+stock: mode=generic teams=2 threads=64 bound=64 shared=0 runtime_shared=2{{...}} allocations=2 mallocs=2 frees=2 barriers=6
// CHECK-NEXT: O2+stock: {{.*}} shared=200 runtime_shared=2{{...}} allocations=0 mallocs=0
// CHECK-NEXT: O2+stock+lto: mode=generic-spmd {{.*}} shared=200 runtime_shared={{[0-9][0-9]?}} allocations=0 mallocs=0
//
// RUN: %run %s --config O2+stock --max-shared 200 --no-allocations
// RUN: not %run %s --config O0+stock,O2+stock --max-shared 199 --no-allocations 2>&1 | FileCheck %s --check-prefix=OVER
// OVER: FAIL O0+stock, order ascending: runtime allocations are left
// OVER: FAIL O2+stock, order ascending: more than 199 bytes of shared memory
#include <omp.h>
int main(void) {
  int out[2];
#pragma omp target teams num_teams(2) thread_limit(64) map(from : out)
  {
    int tile[50];
#pragma omp parallel for
    for (int i = 0; i < 50; i++) tile[i] = i;
    out[omp_get_team_num()] = tile[49 - omp_get_team_num()];
  }
  return out[0] + out[1] != 97;
}
