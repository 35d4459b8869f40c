// A kernel that was built without the plugin calls `climb`, whose array openmp-opt cannot put on the stack, as its
// address becomes a number. In shared memory each frame still needs its own copy.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/climb.c --stock-file %s --config O2+lto,O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include "../constructs/Inputs/check.h"

#pragma omp declare target
unsigned climb(unsigned *outer, unsigned depth);
unsigned turn_back(unsigned *outer, unsigned depth) { return climb(outer, depth); }
#pragma omp end declare target

int main(int argc, char **argv) {
  unsigned start[2] = {0, 5}, sum;
#pragma omp target map(to : start) map(from : sum)
  sum = climb(start, argc + 1);
  EXPECT(sum, (22 + 5) + (11 + 21) + (0 + 11));
  return VERDICT();
}
