// Each thread computes its own copy of captured scalars and small structures that regions only read.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S \
// RUN:   | FileCheck %s --implicit-check-not='addrspace(3)' --implicit-check-not='{{call.*barrier}}'
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S \
// RUN:   | FileCheck %s --implicit-check-not='addrspace(3)' --implicit-check-not='{{call.*barrier}}'

// CHECK-LABEL: define {{.*}}_read_only_l{{[0-9]+}}(
// CHECK-DAG: %scale = alloca
// CHECK-DAG: %range = alloca
// CHECK-NOT: {{guard|__kmpc_alloc_shared}}
// CHECK: call void @__kmpc_parallel_{{51|60}}(
// CHECK-NOT: {{guard|__kmpc_free_shared}}
// CHECK: call void @__kmpc_parallel_{{51|60}}(
void read_only(double *a, int n) {
#pragma omp target
  {
    double scale = a[0];
    struct {
      int from, to;
    } range = {1, n};
#pragma omp parallel for
    for (int i = range.from; i < range.to; i++) a[i] *= scale;
    scale += a[1];
#pragma omp parallel for
    for (int i = 2; i < n; i++) a[i] += scale;
  }
}
