// One thread runs an atomic or volatile access. Its result goes through shared memory only if the others need it.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'

// CHECK-LABEL: define {{.*}}_ticket_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK: [[OLD:%.*]] = atomicrmw add
// CHECK-NEXT: store i32 [[OLD]], ptr addrspace(3) [[BUFFER:@[a-z_0-9]+]]
// CHECK: {{^guard.end[0-9]*}}:
// CHECK: call {{.*}}barrier
// CHECK: [[COPY:%.*]] = load i32, ptr addrspace(3) [[BUFFER]]
// CHECK: store i32 [[COPY]], ptr
void ticket(int *a) {
#pragma omp target
  {
    int mine;
#pragma omp atomic capture
    mine = a[0]++;
#pragma omp parallel
    a[1] = mine;
  }
}

// The buffer is not refilled while a thread may still read it.
// CHECK-LABEL: define {{.*}}_twice_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK: load volatile i32
// CHECK: call {{.*}}barrier
// CHECK: load i32, ptr addrspace(3) [[BUFFER]]
// CHECK: call {{.*}}barrier
// CHECK: {{^guard[0-9]*}}:
// CHECK: load volatile i32
// CHECK: call {{.*}}barrier
// CHECK: load i32, ptr addrspace(3) [[BUFFER]]
void twice(int *a, volatile int *port) {
#pragma omp target
  {
    int first = *port, second = *port;
#pragma omp parallel
    a[0] = first - second;
  }
}

// CHECK-LABEL: define {{.*}}_unused_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK: atomicrmw add
// CHECK-NOT: addrspace(3)
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void unused(int *a) {
#pragma omp target
  {
#pragma omp atomic
    a[0]++;
#pragma omp parallel
    a[1] = 0;
  }
}
