// On SPIR-V, generic pointers are in address space 4 and functions in 9.
// REQUIRES: clang, llvm-ge-22
// RUN: clang -fopenmp -fopenmp-targets=spirv64-intel -nogpulib --offload-device-only -S -emit-llvm \
// RUN:   -fno-discard-value-names -fpass-plugin=%plugin %s -o - | opt -passes=verify -S | FileCheck %s --implicit-check-not='call {{.*}}_shared('
// CHECK: @row = internal addrspace(3) global [64 x i8] undef
// CHECK-DAG: addrspacecast (ptr addrspace(3) @row to ptr addrspace(4))
// CHECK-DAG: call {{.*}}@llvm.memset.p4.
// CHECK-DAG: %own = alloca [4 x i8]
// CHECK-DAG: addrspacecast ptr %own to ptr addrspace(4)
#pragma omp declare target
static void set(int *to, int value) { *to = value; }
static int twice(int value) {
  int own;
  set(&own, 2 * value);
  return own;
}
#pragma omp end declare target

void run(int *out) {
#pragma omp target teams map(out[:1])
  {
    int row[16] = {0};
#pragma omp parallel for
    for (int i = 0; i < 16; i++) row[i] = twice(i);
    *out = row[*out];
  }
}
