// Only the first kernel arms the counting barrier. openmp-opt must not conclude from its store that the barriers of the
// second kernel's reduction always find the key.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/apply.c --arch gfx90a --config O2+lto,O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
enum { N = 64 };
#pragma omp declare target
int apply(int (*function)(int), int x);
static int same(int x) { return x; }
static int first(int *row) { return row[0]; }
static int total(int *row) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += row[i];
  return sum;
}
int (*summaries[2])(int *) = {first, total};
#pragma omp end declare target
int main(int argc, char **argv) {
  int row[N], sum = 0, size = N * argc, last;
#pragma omp target teams distribute parallel for thread_limit(128) num_threads(size) lastprivate(last) map(row, last)
  for (int i = 0; i < N; i++) row[i] = last = apply(same, i);
#pragma omp target thread_limit(192) map(row, sum)
  sum = summaries[argc](row);
  if (sum != 2016 || last != N - 1) return printf("sum %d, last %d\n", sum, last), 1;
  return puts("ok"), 0;
}
