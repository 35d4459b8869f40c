// A query of the level is inlined at once in a function that may open a region, and left alone in any other.
//
// REQUIRES: llvm-ge-19
// RUN: %raw-amd | %opt -passes=openmp-offload -S | FileCheck %s
// RUN: %raw-amd | %opt -passes='openmp-offload<no-shield>' -S | not grep 'alwaysinline convergent'
// RUN: %if llvm-ge-23 %{ %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | FileCheck %s --check-prefix=WRAPPED %}
#pragma omp declare target
int omp_get_level(void), elsewhere(int);

// CHECK-LABEL: define {{.*}}@calls(
// CHECK: call i32 @omp_get_level() [[INLINED:#[0-9]+]]
// WRAPPED-LABEL: define {{.*}}@calls(
// WRAPPED: call i32 @__offload_inlined_omp_get_level()
int calls(void) { return elsewhere(omp_get_level()); }

// CHECK-LABEL: define {{.*}}@leaf(
// CHECK: call i32 @omp_get_level() [[PLAIN:#[0-9]+]]
// WRAPPED-LABEL: define {{.*}}@leaf(
// WRAPPED-NEXT: call i32 @omp_get_level()
int leaf(void) { return omp_get_level(); }
#pragma omp end declare target
// CHECK-DAG: attributes [[INLINED]] = { alwaysinline convergent
// CHECK-DAG: attributes [[PLAIN]] = { convergent
