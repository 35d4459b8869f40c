// The runtime serializes a nested region, so what only it captures stays on the stack.
// REQUIRES: clang
// RUN: %clang-device-nvptx -fno-discard-value-names -fpass-plugin=%plugin %s -o - | FileCheck %s --implicit-check-not='call {{.*}}_shared('
// CHECK: @outer = internal addrspace(3) global [128 x i8] undef
// CHECK: %inner = alloca [64 x i8]
#pragma omp declare target
static int nested(int at) {
  int inner[16];
#pragma omp parallel for
  for (int i = 0; i < 16; i++) inner[i] = i;
  return inner[at & 15];
}
#pragma omp end declare target

void run(int *out) {
#pragma omp target teams map(out[:1])
  {
    int outer[32];
#pragma omp parallel for
    for (int i = 0; i < 32; i++) outer[i] = nested(i);
    *out = outer[*out];
  }
}
