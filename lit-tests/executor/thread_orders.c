// An order is repeatable, orders differ, and runs that print different text fail.
//
// RUN: not %run %s --config O0+stock --order ascending,descending 2>&1 | FileCheck %s --check-prefix=FIXED
// RUN: %run %s --config O0+stock --order 7,7,7
// RUN: not %run %s --config O0+stock --order 7,8 2>&1 | FileCheck %s --check-prefix=SEEDED
// FIXED: order descending: printed '76543210\n', but O0+stock printed '01234567\n'
// SEEDED: order 8: printed
#include <omp.h>
#include <stdio.h>
int main(void) {
  char arrivals[9] = "";
  int next = 0;
#pragma omp target parallel num_threads(8) map(arrivals, next)
  arrivals[__atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)] = '0' + omp_get_thread_num();
  return puts(arrivals), 0;
}
