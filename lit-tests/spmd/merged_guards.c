// Neighbouring side effects share a guard, with the loads that only they use. Work that all threads need parts them.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s --implicit-check-not='{{call.*barrier}}'

// CHECK-LABEL: define {{.*}}_neighbours_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK-NOT: br
// CHECK: store i32 11
// CHECK-NOT: br
// CHECK: add nsw i32 %{{.*}}, 12
// CHECK-NOT: br
// CHECK: store i32 13
// CHECK-NEXT: br label %guard.end
// CHECK-NOT: br i1
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void neighbours(int *a) {
#pragma omp target
  {
    a[0] = 11;
    a[1] += 12;
    a[2] = 13;
#pragma omp parallel
    a[3] = 0;
  }
}

// CHECK-LABEL: define {{.*}}_parted_l{{[0-9]+}}(
// CHECK: store i32 21
// CHECK-NEXT: br label %guard.end
// CHECK: {{^guard.end[0-9]*}}:
// CHECK-NEXT: store i32 22
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 23
void parted(int *a) {
#pragma omp target
  {
    a[0] = 21;
    int own = 22;
    a[1] = 23;
#pragma omp parallel
    a[3] = own;
  }
}
