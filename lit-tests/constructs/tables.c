// On NVIDIA a table that is only read becomes its constant, and any other copy names the constant's address space.
// AMD's code stays as it is.
//
// REQUIRES: llvm-ge-21
// RUN: %raw-nvptx > %t.ll && %opt -passes=openmp-offload -S %t.ll | FileCheck %s
// RUN: %opt -passes=openmp-offload %remarks %t.ll 2>&1 | grep -c 'Mended a constant array' | grep -x 1
// RUN: %clang-device-nvptx -O2 -fpass-plugin=%plugin %s -o - | FileCheck %s --check-prefix=O2
// RUN: %opt -passes='openmp-offload<no-mend-runtime>' -S %t.ll | FileCheck %s --check-prefix=SAME
// RUN: %raw-amd | %opt -passes=openmp-offload -S | FileCheck %s --check-prefix=SAME
// SAME-COUNT-3: call void @llvm.memcpy.p{{[05]}}.p{{[04]}}
#pragma omp declare target
// CHECK-LABEL: define {{.*}}@only_read(
// CHECK-NOT: memcpy
// CHECK: getelementptr {{.*}} ptr @{{__const|constinit}}
// O2-LABEL: define {{.*}}@only_read(
// O2-NOT: addrspace(5)
// O2: ret i32
int only_read(int i) {
  const int table[5] = {3, 1, 4, 15, 9};
  return table[i];
}

// CHECK-LABEL: define {{.*}}@written(
// CHECK: call void @llvm.memcpy.p0.p1.i64({{.*}}, ptr addrspace(1) align 4 @{{__const|constinit}}
int written(int i, int k) {
  int table[5] = {3, 1, 4, 15, 9};
  table[k] = 0;
  return table[i];
}

// O2-LABEL: define {{.*}}@folded(
// O2-NEXT: ret i32 15
int folded(void) {
  const int table[5] = {3, 1, 4, 15, 9};
  return table[3];
}
#pragma omp end declare target
