// The copy of a section gets its bytes where clang has mistaken the pointer's allocation for it, and only there.
//
// REQUIRES: llvm19
// RUN: %raw-amd | %opt -passes='openmp-offload<no-globalization;no-spmd>' -S | FileCheck %s
// RUN: %raw-amd | %opt -passes=openmp-offload %remarks 2>&1 | grep -c 'Mended the reduction of an array section' | grep -x 1
// CHECK-LABEL: define {{.*}}_taken_l{{[0-9]+}}_omp_outlined(
// CHECK-NOT: @__kmpc_alloc_shared(i64 8)
// CHECK-COUNT-2: @__kmpc_alloc_shared(i64 48)
#pragma omp declare target
void add(long *to, int value);
#pragma omp end declare target

void taken(long *p) {
#pragma omp target teams reduction(+ : p[0 : 6])
#pragma omp distribute simd reduction(+ : p[0 : 6])
  for (int i = 0; i < 60; i++) add(&p[i % 6], i);
}

void plain(long *p) {
#pragma omp target teams reduction(+ : p[0 : 6])
#pragma omp distribute simd reduction(+ : p[0 : 6])
  for (int i = 0; i < 60; i++) p[i % 6] += i;
}
