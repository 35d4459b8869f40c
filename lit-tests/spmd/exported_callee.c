// Guards go into a copy of a function that other files may call too. Without copies the kernel stays generic.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-amd | %opt -passes='offload-spmd<no-specialize>' %remarks 2>&1 | FileCheck %s --check-prefix=REMARK
#pragma omp declare target
void step(int *a) {
  a[0] = 11;
#pragma omp parallel
  a[1] = 0;
}
#pragma omp end declare target

// CHECK: _kernel_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECK-LABEL: define {{.*}}_kernel_l{{[0-9]+}}(
// CHECK: call void @[[COPY:step\.[a-z]+]](
// CHECK: define {{.*}}void @step(
// CHECK-NOT: guard
// CHECK: ret void
// CHECK: define internal void @[[COPY]](
// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 11
// REMARK: Kernel 'kernel:{{[0-9]+}}' is not converted to SPMD mode: {{.*}}'step'
void kernel(int *a) {
#pragma omp target
  step(a);
}
