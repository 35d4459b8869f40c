// A store that may reach mapped memory is guarded, so a local that it may also reach becomes the team's.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s

// CHECK: @either = internal addrspace(3) global [4 x i8]
// CHECK-LABEL: define {{.*}}_mixed_l{{[0-9]+}}(
// CHECK: cond.end:
// CHECK: {{^guard[0-9]*}}:
// CHECK-NOT: br
// CHECK: store i32 11
void mixed(int *a, int n) {
#pragma omp target
  {
    int either = 0, *p = n ? &either : a;
    *p = 11;
#pragma omp parallel
    a[1] = either;
  }
}

// CHECK-LABEL: define {{.*}}_both_local_l{{[0-9]+}}(
// CHECK-DAG: %left = alloca
// CHECK-DAG: %right = alloca
// CHECK-NOT: guard
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void both_local(int *a, int n) {
#pragma omp target
  {
    int left = 0, right = 0, *p = n ? &left : &right;
    *p = 12;
#pragma omp parallel
    a[1] = left - right;
  }
}
