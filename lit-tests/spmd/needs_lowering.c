// In SPMD mode the runtime's barrier waits for the whole block, and a nested region serializes all later ones. Such
// kernels convert only if the runtime is lowered too.
//
// RUN: %raw-amd | %opt -passes=offload-spmd %remarks 2>&1 | grep 'SPMD mode[.:]' | FileCheck %s
// RUN: %raw-nvptx | %opt -passes='openmp-offload<no-lower-runtime>' %remarks 2>&1 | grep 'SPMD mode[.:]' | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=openmp-offload %remarks 2>&1 | grep 'SPMD mode[.:]' \
// RUN:   | FileCheck %s %if llvm19 %{--check-prefix=LOWERED%}

// CHECK: Kernel 'partial:{{[0-9]+}}' is not converted {{.*}} synchronizes only some threads
// LOWERED: Transformed generic-mode kernel 'partial:
void partial(int *a) {
#pragma omp target
  {
    a[0] = 0;
#pragma omp parallel num_threads(64)
    {
#pragma omp barrier
    }
  }
}

// CHECK: Kernel 'nested:{{[0-9]+}}' is not converted {{.*}} opens a region that nests another
// LOWERED: Transformed generic-mode kernel 'nested:
void nested(int *a, int n) {
#pragma omp target
  for (int i = 0; i < n; i++) {
#pragma omp parallel
#pragma omp parallel
    a[i] = 0;
  }
}

// CHECK: Transformed generic-mode kernel 'partial_without_barrier:
// LOWERED: Transformed generic-mode kernel 'partial_without_barrier:
void partial_without_barrier(int *a) {
#pragma omp target
  {
    a[0] = 0;
#pragma omp parallel num_threads(64)
    a[1] = 0;
  }
}
