// An array that is only lent to another file stays with the runtime, and the link moves it to the stack. Neither its
// clearing nor the call may by then be marked as leaving the stack alone.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/add_element.c --config O2+lto,O2+plugin-at-link,O2+no-openmp-opt --expect spmd | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>

#pragma omp declare target
void add_element(unsigned *sum, const unsigned *elements, unsigned at);

__attribute__((noinline)) void clear_and_add(unsigned *sum, unsigned byte) {
  unsigned elements[3];
  __builtin_memset(elements, byte, sizeof elements);
  add_element(sum, elements, *sum);
}
#pragma omp end declare target

int main(int argc, char **argv) {
  unsigned sums[40], wrong = 0;
  for (int i = 0; i < 40; i++) sums[i] = i;
#pragma omp target parallel for map(sums)
  for (int i = 0; i < 40; i++) clear_and_add(&sums[i], argc);
  for (int i = 0; i < 40; i++) wrong += sums[i] != i + 0x01010101;
  puts(wrong ? "wrong" : "ok");
  return wrong != 0;
}
