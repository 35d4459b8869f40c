// The target of a parallel reduction is the team's. A teams reduction converts where the runtime has been checked.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S \
// RUN:   | FileCheck %s --check-prefixes=CHECK,%if llvm19 %{CHECKED%} %else %{OTHER%}
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S \
// RUN:   | FileCheck %s --check-prefixes=CHECK,%if llvm19 %{CHECKED%} %else %{OTHER%}
// RUN: %raw-amd | %opt -passes=offload-spmd %remarks 2>&1 \
// RUN:   | FileCheck %s --check-prefix=%if llvm19 %{CONVERTED%} %else %{BLOCKED%}

// CHECK: _in_region_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECKED: _across_teams_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// OTHER: _across_teams_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 1, i8 {{.}}, i8 1,
// CHECK: @sum = internal addrspace(3) global [4 x i8]
void in_region(int *a, int n) {
#pragma omp target
  {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) sum += a[i];
    a[0] = sum;
  }
}

// The runtime's barrier needs every thread, and only the first thread's result counts.
// CHECKED: {{^guard.end[0-9]*}}:
// CHECKED: [[IS_LAST:%.*]] = call i32 @__kmpc_nvptx_teams_reduce_nowait_v2(
// CHECKED: {{^guard[0-9]*}}:
// CHECKED-NEXT: store i32 [[IS_LAST]], ptr addrspace(3)
// CONVERTED: Transformed generic-mode kernel 'across_teams:{{[0-9]+}}' to SPMD mode.
// BLOCKED: Kernel 'across_teams:{{[0-9]+}}' is not converted to SPMD mode: it has a teams reduction
int across_teams(int *a, int n) {
  int total = 0;
#pragma omp target teams distribute reduction(+ : total)
  for (int t = 0; t < n; t++) {
#pragma omp parallel
    a[t] = 1;
    total += a[t];
  }
  return total;
}
