// Each write of a weak function gets a store of no bytes, for the link's openmp-opt to guard. Other functions get none.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not='[0 x i8]' < %t.ll
// RUN: %opt -passes=offload-before-link -S %t.ll | FileCheck %s --implicit-check-not='[0 x i8]'
// RUN: %opt -passes=openmp-offload -S %t.ll | not grep -F '[0 x i8]'
// RUN: opt -passes='lto<O2>' -S %t.ll | not grep -F '[0 x i8]'
// RUN: env OFFLOAD_PLUGIN_OPTIONS=no-keep-generic %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | not grep -F '[0 x i8]'
#pragma omp declare target
// CHECK-LABEL: define {{.*}} @weak(
// CHECK: store [0 x i8] undef, ptr [[CELL:%.*]], align 1, !offload.decoy
// CHECK-NEXT: load [0 x i8], ptr [[CELL]], align 1, !offload.decoy
// CHECK-NEXT: store i32 {{.*}}, ptr [[CELL]]
// CHECK: store [0 x i8] undef, ptr [[TOTAL:%.*]], align 1, !offload.decoy
// CHECK-NEXT: load [0 x i8], ptr [[TOTAL]], align 1, !offload.decoy
// CHECK-NEXT: atomicrmw add ptr [[TOTAL]]
__attribute__((weak)) int weak(int *cell, int *total) {
  int old = (*cell)++;
#pragma omp atomic
  *total += old;
  return old;
}

// CHECK-LABEL: define {{.*}} @strong(
int strong(int *cell) { return (*cell)++; }
#pragma omp end declare target
