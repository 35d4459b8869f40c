// The default stack has no room for this recursion's array, so it stays with the runtime. If the link then moves it to
// the stack all the same, it must be aligned.
//
// REQUIRES: executor
// RUN: %run %s --config O2+lto,O2+plugin-at-link,O2+no-openmp-opt --expect spmd --keep %t | FileCheck %s
// RUN: not grep 'alloca \[16 x i8\], align 1\b' %t/O2+lto/device.ll
// CHECK: {{^ok$}}
#include <stdio.h>

#pragma omp declare target
static __attribute__((noinline)) unsigned descend(unsigned *sum, unsigned depth) {
  unsigned seed = depth + 1, own[4];
#pragma omp parallel for num_threads(32)
  for (unsigned i = 0; i < 4; i++) own[i] = 7 * i + seed;
  *sum += own[0] + own[seed % 4];
  return depth ? seed + descend(own + 3, depth - 1) + own[3] : seed;
}
#pragma omp end declare target

int main(int argc, char **argv) {
  unsigned results[20], wrong = 0;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(64) map(from : results)
  for (int i = 0; i < 20; i++) {
    results[i] = 0;
    unsigned below = descend(&results[i], i % 3);
    results[i] += below;
  }
  const unsigned expected[3] = {10, 53, 107};
  for (int i = 0; i < 20; i++) wrong += results[i] != expected[i % 3];
  puts(wrong ? "wrong" : "ok");
  return wrong != 0;
}
