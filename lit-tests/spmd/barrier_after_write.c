// The others wait for a guarded write only if they may read it before the next region, which brings its own barriers.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes='offload-spmd<no-barrier-elimination>' -S | FileCheck %s --check-prefix=ALL

// CHECK-LABEL: define {{.*}}_write_then_read_l{{[0-9]+}}(
// CHECK: store i32 11
// CHECK: {{^guard.end[0-9]*}}:
// CHECK: call {{.*}}barrier
// CHECK: load i32, ptr %arrayidx
void write_then_read(int *a) {
#pragma omp target
  {
    a[0] = 11;
    int seen = a[1];
#pragma omp parallel
    a[2] = seen;
  }
}

// CHECK-LABEL: define {{.*}}_around_a_region_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 12
// CHECK: call void @__kmpc_parallel_{{51|60}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 13
// ALL-LABEL: define {{.*}}_around_a_region_l{{[0-9]+}}(
// ALL: call {{.*}}barrier
// ALL: store i32 12
// ALL: call {{.*}}barrier
// ALL: call void @__kmpc_parallel_{{51|60}}(
void around_a_region(int *a) {
#pragma omp target
  {
    a[0] = 12;
#pragma omp parallel
    a[1] = a[0];
    a[0] = 13;
  }
}

// Both writes are the first thread's, so they are in order already.
// CHECK-LABEL: define {{.*}}_write_then_write_l{{[0-9]+}}(
// CHECK: store i32 14
// CHECK: store i32 15
void write_then_write(int *a, int n) {
#pragma omp target
  {
    a[0] = 14;
    if (n) a[0] = 15;
#pragma omp parallel
    a[1] = a[0];
  }
}
