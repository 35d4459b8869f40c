// openmp-opt gives a recursive function one slot for all frames. After us it does not, at compile time or link time.
// REQUIRES: clang
// RUN: %clang-device-amd -O2 -fno-discard-value-names -Xclang -disable-llvm-passes %s -o %t.ll
// RUN: %opt -S -passes=offload-globalization,openmp-opt %t.ll | FileCheck %s
// RUN: %opt -S -passes='default<O2>' %t.ll | FileCheck %s
// RUN: %opt -passes='lto-pre-link<O2>' %t.ll | opt -S -passes='lto<O2>' | FileCheck %s
// RUN: %opt -S -passes='lto<O2>' %t.ll | FileCheck %s
// CHECK-NOT: addrspace(3) global [{{40|56}} x i8]
// CHECK: %direct_frame{{.*}} = {{.*}}call {{.*}}@__kmpc_alloc_shared(
// CHECK: %mutual_frame{{.*}} = {{.*}}call {{.*}}@__kmpc_alloc_shared(
//
// Without the shield it does.
// RUN: %if llvm19 %{ %opt -S -passes='offload-globalization<no-shield>,openmp-opt' %t.ll \
// RUN:   | FileCheck %s --check-prefix=UNSHIELDED %}
// UNSHIELDED: addrspace(3) global [40 x i8]
#pragma omp declare target
__attribute__((noinline)) static int direct(int depth) {
  int direct_frame[10];
#pragma omp parallel for firstprivate(depth)
  for (int i = 0; i < 10; i++) direct_frame[i] = depth + i;
  return (depth > 0 ? direct(depth - 1) : 0) + direct_frame[depth];
}
static int pong(int depth);
__attribute__((noinline)) static int ping(int depth) {
  int mutual_frame[14];
#pragma omp parallel for firstprivate(depth)
  for (int i = 0; i < 14; i++) mutual_frame[i] = depth + i;
  return pong(depth) + mutual_frame[depth];
}
static int pong(int depth) { return depth > 0 ? ping(depth - 1) : 0; }
#pragma omp end declare target

int run(int depth) {
#pragma omp target teams map(depth)
  depth = direct(depth) + ping(depth);
  return depth;
}
