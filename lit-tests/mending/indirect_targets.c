// A function that writes team memory seems to unwind until the link's openmp-opt has run, if a pointer may reach it.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not='void asm' < %t.ll
// RUN: %opt -passes=offload-before-link -S %t.ll | FileCheck %s --implicit-check-not='void asm'
// RUN: %opt -passes=openmp-offload -S %t.ll | not grep 'void asm'
// RUN: opt -passes='lto<O2>' -S %t.ll | FileCheck %s --check-prefix=LINKED --implicit-check-not='void asm'
// RUN: env OFFLOAD_PLUGIN_OPTIONS=no-keep-generic %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | not grep 'void asm'
#pragma omp declare target
int elsewhere(int);

// CHECK: Function Attrs:
// CHECK-NOT: nounwind
// CHECK: define {{.*}} @writes(
// CHECK: call void asm "", ""() {{.*}}!offload.decoy
// LINKED: Function Attrs: {{.*}}nounwind
// LINKED-NEXT: define {{.*}} @writes(
void writes(int *cell) { *cell = 1; }

// CHECK: Function Attrs: {{.*}}nounwind
// CHECK-NEXT: define {{.*}} @writes_own(
int writes_own(int x) {
  int table[16];
  for (int i = 0; i < 16; i++) table[i] = i * i + x;
  return table[x & 15];
}

// CHECK: Function Attrs:
// CHECK-NOT: nounwind
// CHECK: define {{.*}} @in_doubt(
// CHECK: call i32 @elsewhere({{.*}}) [[MAY_UNWIND:#[0-9]+]]
// CHECK: attributes [[MAY_UNWIND]] = { convergent }
int in_doubt(int x) { return elsewhere(x) + 1; }
#pragma omp end declare target
