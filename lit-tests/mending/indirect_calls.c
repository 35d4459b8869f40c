// An indirect call in sequential code gets a decoy for the link's openmp-opt. One in a region gets none.
// A later run of ours takes it out, and so does the link's optimization.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not='call void %' < %t.ll
// RUN: %opt -passes=offload-before-link -S %t.ll | FileCheck %s --implicit-check-not='call void %'
// RUN: %opt -passes=openmp-offload -S %t.ll | not grep offload.decoy
// RUN: opt -passes='lto<O2>' -S %t.ll | not grep offload.decoy
// RUN: env OFFLOAD_PLUGIN_OPTIONS=no-keep-generic %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | not grep offload.decoy
#pragma omp declare target
extern int (*step)(int *);
#pragma omp end declare target

// CHECK-LABEL: define {{.*}}_sequential_l{{[0-9]+}}(
// CHECK: [[IS_NULL:%.*]] = icmp eq ptr [[POINTER:%.*]], null
// CHECK-NEXT: br i1 [[IS_NULL]], label
// CHECK: [[HIDDEN:%.*]] = call ptr @llvm.launder.invariant.group.p0(ptr [[POINTER]])
// CHECK-NEXT: call void [[HIDDEN]](), !offload.decoy
// CHECK: call i32 [[POINTER]](
void sequential(int *a) {
#pragma omp target map(a[:64])
  {
    step(a);
#pragma omp parallel for
    for (int i = 1; i < 64; i++) step(a + i);
  }
}
