// A nested region gets a false condition, as openmp-opt may overlook it. The outer one stays as it is.
//
// RUN: %raw-amd -DCALLEE='(a[0] ? inner : other)' | %opt -passes='offload-globalization<no-specialize>' -S | FileCheck %s
// RUN: %raw-amd -DCALLEE=inner | %opt -passes=offload-globalization -S | FileCheck %s
// CHECK-DAG: call void @__kmpc_parallel_{{.*}}, i32 0, i32 -1, i32 -1, ptr @inner_omp_outlined,
// CHECK-DAG: call void @__kmpc_parallel_{{.*}}, i32 1, i32 -1, i32 -1, ptr @__omp_offloading_
#pragma omp declare target
static void inner(int *a) {
#pragma omp parallel
  a[1] = 1;
}
static void other(int *a) { a[2] = 1; }
#pragma omp end declare target

void kernel(int *a) {
#pragma omp target teams
  {
    a[3] = 1;
#pragma omp parallel
    CALLEE(a);
  }
}
