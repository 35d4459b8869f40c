// Each step of the sum needs a barrier, should the link convert this kernel. If the loop were unrolled, the link's
// openmp-opt would run out of iterations and guard nothing.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/add_element.c --config O2+lto,O2+no-openmp-opt --expect no-heap --keep %t | FileCheck %s
// RUN: grep -c 'call.*@__offload_barrier_if_spmd' %t/O2+lto/unit0.ll | FileCheck %s --check-prefix=FEW
// CHECK: {{^ok$}}
// FEW: {{^1?[0-9]$}}
#include <stdio.h>
enum { N = 100 };

#pragma omp declare target
void add_element(unsigned *sum, const unsigned *elements, unsigned at);
#pragma omp end declare target

int main(int argc, char **argv) {
  unsigned result = argc, expected = argc;
#pragma omp target map(result) thread_limit(128)
  {
    unsigned hash = result, elements[N];
#pragma omp parallel for
    for (int i = 0; i < N; i++) elements[i] = hash + i;
    for (int i = 0; i < N; i++) hash = hash * 31 + elements[i];
    if (hash % 7 != 9 * result) add_element(&result, elements, hash);
#pragma omp parallel for
    for (int i = 0; i < 1; i++) result += hash;
  }
  unsigned hash = argc;
  for (int i = 0; i < N; i++) hash = hash * 31 + argc + i;
  expected += argc + hash % 3 + hash;
  puts(result == expected ? "ok" : "wrong");
  return result != expected;
}
