// Launch bounds and slot reuse follow the mode that the kernel ends with.
//
// RUN: %raw-nvptx > %t.ll
// RUN: %opt -passes='openmp-offload<no-lower-runtime>' -S %t.ll | FileCheck %s
// RUN: %opt -passes='openmp-offload<no-spmd>' -S %t.ll | FileCheck %s --check-prefix=GENERIC

// Only a generic kernel has a main warp.
// CHECK: _kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3, i32 1, i32 64,
// GENERIC: _kernel_environment = {{.*}} { i8 1, i8 {{.}}, i8 1, i32 1, i32 96,

// The second array takes the bytes of the first, once every thread has read that.
// CHECK: [[SLOT:@[a-z.]+]] = internal addrspace(3) global [256 x i8]
// CHECK-NOT: addrspace(3) global
// CHECK: call void @__kmpc_parallel_{{51|60}}(
// CHECK: load i32, ptr
// CHECK: call {{.*}}barrier
// CHECK: {{^guard[0-9]*}}:
// CHECK: call void @llvm.memset{{.*}}[[SLOT]]
void kernel(int *a) {
#pragma omp target
  {
    int seen;
    {
      int early[64];
#pragma omp parallel for num_threads(64)
      for (int i = 0; i < 64; i++) early[i] = a[i];
      seen = early[0];
    }
    {
      int late[64] = {0};
#pragma omp parallel for num_threads(64)
      for (int i = 0; i < 64; i++) a[i] = late[i] + seen;
    }
  }
}
