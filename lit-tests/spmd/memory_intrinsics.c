// A memset or memcpy is guarded if it writes the team's memory, and run by all if it writes their own.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'

// CHECK-LABEL: define {{.*}}_to_team_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK-NOT: br
// CHECK: call void @llvm.memset
// CHECK-NOT: br
// CHECK: store i32 11
void to_team(int *a) {
#pragma omp target
  {
    __builtin_memset(a, 0, 256);
    a[0] = 11;
#pragma omp parallel
    a[1] = a[0];
  }
}

// CHECK-LABEL: define {{.*}}_to_own_l{{[0-9]+}}(
// CHECK-NOT: guard
// CHECK: call void @llvm.memcpy
// CHECK-NOT: guard
// CHECK: call void @__kmpc_parallel_{{51|60}}(
struct pair {
  int x, y;
};
void to_own(int *a, struct pair *pairs) {
#pragma omp target
  {
    struct pair copy = pairs[0];
#pragma omp parallel
    a[0] = copy.x + copy.y;
  }
}
