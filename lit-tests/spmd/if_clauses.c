// With `if` false each arriving thread would run the region alone, so the condition becomes a team of one.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s

// CHECK-LABEL: define {{.*}}_kernel_l{{[0-9]+}}(
// CHECK: call void @__kmpc_parallel_{{51|60}}(ptr {{.*}}, i32 %{{[0-9]+}}, i32 1, i32 1, i32 -1,
// CHECK: [[SERIAL:%.*]] = icmp eq i32 %{{.*}}, 0
// CHECK: [[SIZE:%.*]] = select i1 [[SERIAL]], i32 1, i32 64
// CHECK: call void @__kmpc_parallel_{{51|60}}(ptr {{.*}}, i32 %{{[0-9]+}}, i32 1, i32 [[SIZE]], i32 -1,
// CHECK-NOT: select
// CHECK: call void @__kmpc_parallel_{{51|60}}(ptr {{.*}}, i32 %{{[0-9]+}}, i32 1, i32 -1, i32 -1,
void kernel(int *a, int n) {
#pragma omp target
  {
#pragma omp parallel if (0)
    a[0]++;
#pragma omp parallel if (n) num_threads(64)
    a[1] = 0;
#pragma omp parallel
    a[2] = 0;
  }
}
