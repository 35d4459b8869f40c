// A variable past the back end's frame limit stays off the stack, whatever `stack-limit` says and openmp-opt tries.
// REQUIRES: clang
// RUN: env OFFLOAD_PLUGIN_OPTIONS=stack-limit=1M %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: opt -S -passes='lto<O2>' %t.ll | FileCheck %s --implicit-check-not='alloca {{.*}}160000'
// CHECK-DAG: alloca [4000 x i8]
// CHECK-DAG: call {{.*}}@__kmpc_alloc_shared(
#pragma omp declare target
static void fill(int *array, int count) {
  for (int i = 0; i < count; i++) array[i] = i * i;
}
static int look_up(int at) {
  int wide[40000], narrow[1000];
  fill(wide, 40000);
  fill(narrow, 1000);
  return wide[at] + narrow[at];
}
#pragma omp end declare target

void run(int *out) {
#pragma omp target teams distribute parallel for map(out[:4])
  for (int i = 0; i < 4; i++) out[i] = look_up(out[i]);
}
