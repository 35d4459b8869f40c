// Outside regions the runtime gives every thread the same answers, so queries need no guard and no broadcast.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
#include <omp.h>

// CHECK: _kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECK-NOT: guard
// CHECK: call i32 @omp_get_thread_num()
// CHECK-NOT: guard
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void kernel(int *a) {
#pragma omp target
  {
    int sum = omp_get_thread_num() + omp_get_num_threads() + omp_get_level() + omp_get_team_num();
#pragma omp parallel
    a[0] = sum;
  }
}
