// A `simd` loop asks for the launch's size before its region. That never changes, so no barrier waits for the load.
//
// REQUIRES: llvm-ge-19
// RUN: %raw-amd | %opt -passes=openmp-offload -S | FileCheck %s --implicit-check-not=s.barrier
// CHECK: load i32, ptr addrspace(4) {{.*}} !invariant.load
void kernel(double *a, int n) {
#pragma omp target teams distribute parallel for simd
  for (int i = 0; i < n; i++) a[i] *= 2;
}
