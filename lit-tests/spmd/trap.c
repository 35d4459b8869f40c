// No thread stops the kernel before the first thread has said why.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s

// CHECK: {{^guard[0-9]*}}:
// CHECK: store i32 11
// CHECK: {{^guard.end[0-9]*}}:
// CHECK: call {{.*}}barrier
// CHECK: call void @llvm.trap()
void kernel(int *a, int n) {
#pragma omp target
  {
    if (n < 0) {
      a[0] = 11;
      __builtin_trap();
    }
#pragma omp parallel
    a[1] = 0;
  }
}
