// A recursion that opens regions stays out of line once its indirect call is direct.
//
// RUN: %raw-amd | %opt -passes=openmp-offload -S | FileCheck %s
// RUN: %raw-amd -DNEXT=leaf | %opt -passes=openmp-offload -S | not grep noinline
// CHECK: Function Attrs: {{.*}}noinline
// CHECK-NEXT: define {{.*}}@descend
#ifndef NEXT
#define NEXT descend
#endif
#pragma omp declare target
static void leaf(int *a, int depth) { a[0] = depth; }
static void descend(int *a, int depth) {
  void (*next)(int *, int) = depth ? NEXT : leaf;
#pragma omp parallel for
  for (int i = 0; i < 64; i++) a[i]++;
  next(a, depth - 1);
}
#pragma omp end declare target

void start(int *a, int depth) {
#pragma omp target map(a[:64])
  descend(a, depth);
}
