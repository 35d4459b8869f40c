// On NVIDIA a structure from outside the stack is passed from a hidden copy, which costs nothing once the call is inlined.
// One that the caller has built is passed as it is.
//
// REQUIRES: llvm-ge-21
// RUN: %raw-nvptx | %opt -passes=openmp-offload -S | FileCheck %s
// RUN: %clang-device-nvptx -O2 -fpass-plugin=%plugin %s -o - | FileCheck %s --check-prefix=O2
// RUN: %raw-amd | %opt -passes=openmp-offload -S | not grep launder
#pragma omp declare target
struct Parts { int first; short second; long third; };
int total(struct Parts parts) { return parts.first + parts.second + parts.third; }

// CHECK-LABEL: define {{.*}}@from_memory(
// CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 [[COPY:%[^,]*]],
// CHECK-NEXT: [[HIDDEN:%.*]] = call ptr @llvm.launder.invariant.group.p0(ptr [[COPY]])
// CHECK-NEXT: @total({{.*}} [[HIDDEN]])
// O2-LABEL: define {{.*}}@from_memory(
// O2-NOT: {{alloca|addrspace\(5\)}}
// O2: ret i32
int from_memory(struct Parts *all) { return total(all[1]); }

// CHECK-LABEL: define {{.*}}@built(
// CHECK-NOT: launder
// CHECK: ret i32
int built(int x) { return total((struct Parts){x, x, x}); }
#pragma omp end declare target
