// Debug information stays valid, still describes the variables, and gets through the back ends.
// REQUIRES: clang
// RUN: %clang-device-amd -g -fpass-plugin=%plugin %s -o %t.amd.ll
// RUN: opt -passes=verify -S %t.amd.ll 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not='call {{.*}}_shared('
// RUN: llc -O0 %t.amd.ll -o /dev/null
// RUN: %clang-device-nvptx -g -fpass-plugin=%plugin %s -o %t.nvptx.ll
// RUN: opt -passes=verify -S %t.nvptx.ll 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not='call {{.*}}_shared('
// RUN: llc -O0 %t.nvptx.ll -o /dev/null
// CHECK: internal addrspace(3) global [64 x i8] undef
// CHECK-DAG: !DI{{Local|Global}}Variable(name: "row"
// CHECK-DAG: !DILocalVariable(name: "own"
#pragma omp declare target
static void set(int *to, int value) { *to = value; }
static int twice(int value) {
  int own;
  set(&own, 2 * value);
  return own;
}
static int pick(int at) {
  int row[16];
#pragma omp parallel for
  for (int i = 0; i < 16; i++) row[i] = twice(i);
  return row[at];
}
#pragma omp end declare target

int run(int at) {
#pragma omp target teams map(at)
  at = pick(at);
#pragma omp target teams distribute parallel for map(at)
  for (int i = 0; i < 1; i++) at = pick(at);
  return at;
}
