// A structure in mapped memory is passed by value. Stock LLVM 21 to 23 read NVIDIA's stack at the original's address.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/total.c --without early-runtime --expect spmd | FileCheck %s
// CHECK: {{^ok$}}
#include "Inputs/check.h"
enum { N = 40 };

struct Parts { int first; short second; long third; };
#pragma omp declare target
int total(struct Parts parts, int *calls);
static int product(struct Parts parts) { return parts.first * parts.second * parts.third; }
#pragma omp end declare target

int main(void) {
  struct Parts all[N];
  int products[N], totals[N], copied[N], calls[N] = {0};
  for (int i = 0; i < N; i++) all[i] = (struct Parts){i, 2, 3};
#pragma omp target parallel for map(to : all) map(from : products, totals, copied) map(calls)
  for (int i = 0; i < N; i++) {
    products[i] = product(all[i]);
    totals[i] = total(all[i], &calls[i]);
    struct Parts own = all[N - 1 - i];
    copied[i] = total(own, &calls[i]);
  }
  for (int i = 0; i < N; i++) EXPECT(products[i] + totals[i] + copied[i] + calls[i], 6 * i + N + 11);
  return VERDICT();
}
