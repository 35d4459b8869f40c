// A callee is run by all if it has no side effects, guarded whole if it has only those, and else guarded inside.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s
#pragma omp declare target
static int twice(int x) { return 2 * x; }
static void set(int *p) { *p = 11; }
static void both(int *own, int *team) {
  *own = 12;
  *team = 13;
}
#pragma omp end declare target

// CHECK-LABEL: define {{.*}}_kernel_l{{[0-9]+}}(
// CHECK-NOT: guard
// CHECK: call i32 @twice(
// CHECK-NOT: guard
// CHECK: call void @set(ptr noundef %{{.*}})
// CHECK: {{^guard[0-9]*}}:
// CHECK-NOT: br
// CHECK: call void @set(
// CHECK-NEXT: br label %guard.end
// CHECK: {{^guard.end[0-9]*}}:
// CHECK-NOT: br i1
// CHECK: call void @both(

// CHECK-LABEL: define internal void @set(
// CHECK-NOT: guard
// CHECK-LABEL: define internal void @both(
// CHECK-NOT: guard
// CHECK: store i32 12
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 13
void kernel(int *a, int n) {
#pragma omp target
  {
    int own = twice(n), other;
    set(&own);
    set(a);
    both(&other, a);
#pragma omp parallel
    a[1] = own + other;
  }
}
