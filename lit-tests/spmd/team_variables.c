// What cannot be recomputed, or costs too much in every thread, has one copy for the team.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s

// CHECK-DAG: @written = internal addrspace(3) global [4 x i8]
// CHECK-DAG: @published = internal addrspace(3) global [4 x i8]
// CHECK-DAG: @compared = internal addrspace(3) global [4 x i8]
// CHECK-DAG: @numeric = internal addrspace(3) global [4 x i8]
// CHECK-DAG: @indexed = internal addrspace(3) global [16 x i8]
// CHECK-DAG: @large = internal addrspace(3) global [128 x i8]
// CHECK-DAG: @watched = internal addrspace(3) global [4 x i8]
// CHECK-LABEL: define {{.*}}_kernel_l{{[0-9]+}}(
// CHECK: %plain = alloca
void kernel(int *a, int **places, int n) {
#pragma omp target
  {
    int plain = 1, written = 2, published = 3, compared = 4, numeric = 5, indexed[4] = {n, n, n, n};
    volatile int watched = 6;
    struct {
      int first, rest[31];
    } large;
    large.first = 7;
    places[0] = &published;
#pragma omp parallel
    {
#pragma omp single
      written++;
      a[0] = plain + written + published + indexed[a[1]] + large.first + watched;
      a[2] = (places[1] == &compared) + compared + (long)&numeric % 64 + numeric;
    }
  }
}
