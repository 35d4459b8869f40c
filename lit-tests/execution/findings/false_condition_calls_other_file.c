// A region whose `if` clause is false gives no thread a state on the heap, though it calls another file.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/add_element.c --config O0,O2+no-openmp-opt,O2+lto,O2+plugin-at-link --expect spmd,no-heap | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>

#pragma omp declare target
void add_element(unsigned *sum, const unsigned *elements, unsigned at);
#pragma omp end declare target

int main(int argc, char **argv) {
  unsigned sums[40] = {0}, elements[3] = {1, 20, 300}, wrong = 0;
  for (int is_wide = 0; is_wide <= argc; is_wide++) {
#pragma omp target parallel for if (parallel : is_wide) map(sums) map(to : elements)
    for (int i = 0; i < 40; i++) add_element(&sums[i], elements, i);
  }
  for (int i = 0; i < 40; i++) wrong += sums[i] != 2 * elements[i % 3];
  puts(wrong ? "wrong" : "ok");
  return wrong != 0;
}
