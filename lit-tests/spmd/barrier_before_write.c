// The first thread may not overwrite what the others may still be reading.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'

// CHECK-LABEL: define {{.*}}_read_then_write_l{{[0-9]+}}(
// CHECK: load i32, ptr %arrayidx
// CHECK: call {{.*}}barrier
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 11
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void read_then_write(int *a) {
#pragma omp target
  {
    int seen = a[0];
    a[0] = 11;
#pragma omp parallel
    a[1] = seen;
  }
}

// The read is in the previous iteration.
// CHECK-LABEL: define {{.*}}_around_a_loop_l{{[0-9]+}}(
// CHECK: call {{.*}}barrier
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 12
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void around_a_loop(int *a) {
#pragma omp target
  do {
    a[0] = 12;
#pragma omp parallel
    a[1]++;
  } while (a[0] < a[1]);
}

// A variable of the team is not the mapped memory that was read.
// CHECK-LABEL: define {{.*}}_other_memory_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 13
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void other_memory(int *a) {
#pragma omp target
  {
    int seen = a[0], count = 13;
#pragma omp parallel
    count = seen;
  }
}
