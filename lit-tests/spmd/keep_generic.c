// openmp-opt puts no barrier before a guarded write. Where we do not convert such a kernel, a marker stops it too.
//
// RUN: %raw-amd > %t.amd.ll
// RUN: %raw-nvptx > %t.nvptx.ll
// RUN: %opt -passes='openmp-offload<no-spmd>' -S %t.amd.ll | FileCheck %s --check-prefix=MARKER
// RUN: %opt -passes='openmp-offload<no-spmd>' %remarks %t.amd.ll 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %opt -passes='openmp-offload<no-spmd>,openmp-opt' -S %t.amd.ll | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %opt -passes='openmp-offload<no-spmd>,openmp-opt' -S %t.nvptx.ll | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %opt -passes='openmp-offload<no-spmd;no-keep-generic>,openmp-opt' -S %t.amd.ll \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FREE

// KEPT: _hazard_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 1,
// FREE: _hazard_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 3,
// MARKER-LABEL: define {{.*}}_hazard_l{{[0-9]+}}(
// MARKER: user_code.entry:
// MARKER-NEXT: call void @__kmpc_syncwarp(i64 1)
// REMARK: Kept openmp-opt from converting kernel 'hazard:{{[0-9]+}}' to SPMD mode, which could break it at a 'store'
void hazard(int *a) {
#pragma omp target
  {
    if (a[0]) {
      a[0] = 0;
#pragma omp parallel
      a[1] = 0;
    }
  }
}

// CHECK: _harmless_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 3,
// MARKER-LABEL: define {{.*}}_harmless_l{{[0-9]+}}(
// MARKER-NOT: call void @__kmpc_syncwarp
// REMARK-NOT: Kept openmp-opt
void harmless(int *a) {
#pragma omp target
  {
    a[0] = 0;
#pragma omp parallel
    a[1] = 0;
  }
}
