// A variable that a callee writes is hidden from openmp-opt while the call is there, and costs nothing once it is gone.
//
// RUN: %raw-amd | %opt -passes=openmp-offload -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=openmp-offload,openmp-offload -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes='openmp-offload<no-shield>' -S | not grep launder
// RUN: %if llvm-ge-19 %{ %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | FileCheck %s --check-prefix=O2 %}
#pragma omp declare target
static void step(int *to, const int *from) { to[0] = from[1] + 1, to[1] = from[0] * 2; }
static int first(const int *of) { return of[0]; }

// CHECK-LABEL: define {{.*}}@swaps(
// CHECK: [[TO:%.*]] = call ptr @llvm.launder.invariant.group.p0(
// CHECK-NEXT: [[FROM:%.*]] = call ptr @llvm.launder.invariant.group.p0(
// CHECK-NEXT: call void @step{{.*}}(ptr noundef [[TO]], ptr noundef [[FROM]])
// O2-LABEL: define {{.*}}@swaps(
// O2-NOT: {{alloca|launder}}
// O2: ret i32
int swaps(int x) {
  int a[2] = {x, x}, b[2];
  step(b, a), step(a, b);
  return a[0] + a[1];
}

// CHECK-LABEL: define {{.*}}@only_reads(
// CHECK-NOT: launder
// CHECK: ret i32
int only_reads(int x) {
  int a[1] = {x}, b[1] = {x + 1};
  return first(a) + first(b);
}

// For the callers in other files, a parameter that is written has a use that lasts until the link's openmp-opt.
// O2-LABEL: define {{.*}}@only_reads(
// O2-NOT: memory(
// O2-LABEL: define {{.*}}@small(
// O2-NEXT: call void asm ""
// O2-NEXT: freeze ptr %0
// O2-NOT: freeze
// O2: ret void
void small(int *to, const int *from) { *to = *from; }

// O2-LABEL: define {{.*}}@apart(
// O2-NEXT: call void asm ""
// O2-NEXT: [[HIDDEN:%.*]] = call ptr @llvm.launder.invariant.group.p0(ptr %0)
// O2-NEXT: call void @llvm.assume(i1 true) [ "dereferenceable"(ptr [[HIDDEN]], i64 0) ]
// O2: store i32 %{{.*}}, ptr %0
__attribute__((noinline)) void apart(int *to, const int *from) { *to = *from; }
#pragma omp end declare target
