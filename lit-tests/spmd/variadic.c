// The arguments of a variadic function lie on each thread's stack, so one thread cannot start its list for all.
//
// REQUIRES: llvm-ge-19
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
#include <stdarg.h>
#pragma omp declare target
static int first(int count, ...) {
  va_list terms;
  va_start(terms, count);
  int term = va_arg(terms, int);
  va_end(terms);
  return term;
}
static void fill(int *a, ...) {
  va_list terms;
  va_start(terms, a);
  int term = va_arg(terms, int);
  va_end(terms);
#pragma omp parallel
  a[0] = term;
}
#pragma omp end declare target

// CHECK: _region_inside_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 1, i8 {{.}}, i8 1,
void region_inside(int *a) {
#pragma omp target
  fill(a, 11);
}

// CHECK: _region_outside_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
void region_outside(int *a) {
#pragma omp target
  {
    int term = first(1, 12);
#pragma omp parallel
    a[0] = term;
  }
}
