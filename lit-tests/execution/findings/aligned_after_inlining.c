// Once the link has inlined the allocator, openmp-opt may move the `malloc` in there to the stack. The array's accesses
// count on 16 bytes of alignment.
//
// REQUIRES: executor
// DEFINE: %{run} = %run %s %S/Inputs/borrow.c --stock-file %S/Inputs/borrow.c
// RUN: %{run} --config O2+lto,O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// RUN: %{run} --config O2+lto --arch sm_80 --expect no-heap --keep %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=STACK < %t/O2+lto/device.ll
//
// Where we compile `peek` too, its volatile load does not count as an escape, and the first openmp-opt moves the array.
// RUN: %run %s %S/Inputs/borrow.c --config O2+lto --arch gfx90a --expect no-heap --no-allocations | FileCheck %s
// CHECK: {{^ok$}}
// STACK: alloca {{.*}}32
// STACK: call {{.*}}@__offload_padding(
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
