// An indirect call in sequential code gets a decoy for the link's openmp-opt. One in a region gets none.
// A later run of ours takes it out, and so does the link's optimization.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not='call ptr %' < %t.ll
// RUN: %opt -passes=offload-before-link -S %t.ll | grep offload.decoy | count 2
// RUN: %opt -passes=openmp-offload -S %t.ll | not grep offload.decoy
// RUN: opt -passes='lto<O2>' -S %t.ll | not grep offload.decoy
// RUN: env OFFLOAD_PLUGIN_OPTIONS=no-keep-generic %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | not grep offload.decoy
#pragma omp declare target
extern int (*step)(int *);
#pragma omp end declare target

// CHECK-LABEL: define {{.*}}_sequential_l{{[0-9]+}}(
// CHECK: [[IS_NULL:%.*]] = icmp eq ptr [[POINTER:%.*]], null
// CHECK-NEXT: [[SEVERAL:%.*]] = icmp ne ptr [[POINTER]], [[POINTER]]
// CHECK-NEXT: [[NEVER:%.*]] = or i1 [[IS_NULL]], [[SEVERAL]]
// CHECK-NEXT: br i1 [[NEVER]], label
// CHECK: [[HIDDEN:%.*]] = call ptr @llvm.launder.invariant.group.p0(ptr [[POINTER]])
// CHECK-NEXT: [[UNKNOWN:%.*]] = call ptr [[HIDDEN]]() [[ALLOCATES:#[0-9]+]], !offload.decoy
// CHECK-NEXT: [[TARGET:%.*]] = select i1 [[IS_NULL]], ptr [[UNKNOWN]], ptr [[POINTER]]
// CHECK-NEXT: call i32 [[TARGET]]({{.*}}) [[MAY_UNWIND:#[0-9]+]], {{.*}}!offload.decoy
// CHECK: call i32 [[POINTER]](
// CHECK-DAG: attributes [[ALLOCATES]] = { allockind("alloc") }
// CHECK-DAG: attributes [[MAY_UNWIND]] = { convergent memory(none) }
void sequential(int *a) {
#pragma omp target map(a[:64])
  {
    step(a);
#pragma omp parallel for
    for (int i = 1; i < 64; i++) step(a + i);
  }
}
