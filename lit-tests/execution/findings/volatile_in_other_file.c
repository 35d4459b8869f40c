// LLVM takes the volatile load in `peek` for an escape. The array would stay on the heap, or on NVIDIA move to the stack
// with an alignment of 1.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/borrow.c --config O2+lto --expect no-heap --no-allocations --keep %t | FileCheck %s
// RUN: not grep 'alloca .*align 1\b' %t/O2+lto/device.ll
// RUN: %run %s %S/Inputs/borrow.c --config O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include "../constructs/Inputs/check.h"

#pragma omp declare target
unsigned peek(unsigned *cells, unsigned at);
unsigned walk(unsigned depth) {
  unsigned cells[4];
  for (unsigned i = 0; i < 4; i++) cells[i] = 7 * i + 1;
  unsigned sum = peek(cells, depth);
  if (depth) sum += walk(depth - 1);
  return sum + cells[sum % 4];
}
#pragma omp end declare target

int main(int argc, char **argv) {
  unsigned sums[64];
#pragma omp target parallel for map(from : sums)
  for (int i = 0; i < 64; i++) sums[i] = walk(argc);
  for (int i = 0; i < 64; i++) EXPECT(sums[i], 8 + 9 + 8);
  return VERDICT();
}
