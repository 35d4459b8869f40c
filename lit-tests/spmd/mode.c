// A generic kernel becomes generic-SPMD and loses its state machine. A kernel that clang made SPMD stays as it is.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-amd -g | %opt -passes=offload-spmd -S | FileCheck %s --check-prefix=DEBUG
// RUN: %raw-nvptx | %opt -passes=offload-spmd %remarks 2>&1 | FileCheck %s --check-prefix=REMARK

// CHECK: _generic_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECK: _combined_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 2,
// DEBUG: _generic_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// REMARK: Transformed generic-mode kernel 'generic:{{[0-9]+}}' to SPMD mode.{{$}}
// REMARK-NOT: combined

// openmp-opt would take the test of what initialization returned for a single-thread condition.
// CHECK-LABEL: define {{.*}}_generic_l{{[0-9]+}}(
// CHECK: call i32 @__kmpc_target_init(
// CHECK-NEXT: br i1 true, label %user_code.entry
void generic(int *a, int n) {
#pragma omp target teams distribute
  for (int t = 0; t < n; t++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[t * n + i] = i;
  }
}

// CHECK-LABEL: define {{.*}}_combined_l{{[0-9]+}}(
// CHECK: [[INIT:%.*]] = call i32 @__kmpc_target_init(
// CHECK-NEXT: icmp eq i32 [[INIT]], -1
void combined(int *a, int n) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) a[i] = i;
}
