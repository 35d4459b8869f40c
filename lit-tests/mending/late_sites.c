// On NVIDIA a small allocation that is left to the link is aligned by hand. One that the link moves to the stack at once
// loses that padding again, and ends in registers.
//
// REQUIRES: llvm-ge-19
// RUN: %raw-nvptx | %opt -passes='lto-pre-link<O2>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %raw-nvptx -DCALLEE | %opt -passes='lto-pre-link<O2>' | llvm-link %t.ll - | opt -passes='lto<O2>' -S \
// RUN:   | FileCheck %s --check-prefix=LINKED
// RUN: %raw-amd | %opt -passes='lto-pre-link<O2>' -S | not grep known_size
#pragma omp declare target
#ifdef CALLEE
void fill(int *cells) { cells[3] = 1; }
#else
void fill(int *cells);

// CHECK-LABEL: define {{.*}}@small(
// CHECK: [[SITE:%.*]] = {{.*}}@__kmpc_alloc_shared(i64 31)
// CHECK: call i64 @__offload_known_size(ptr [[SITE]])
// CHECK: @__kmpc_free_shared(ptr {{.*}}[[SITE]], i64 31)
// LINKED-LABEL: define {{.*}}@small(
// LINKED-NOT: {{alloca|call}}
// LINKED: ret i32 1
int small(void) {
  int cells[4];
  fill(cells);
  return cells[3];
}

// CHECK-LABEL: define {{.*}}@large(
// CHECK-NOT: known_size
// CHECK: ret i32
int large(void) {
  int cells[40];
  fill(cells);
  return cells[3];
}
#endif
#pragma omp end declare target
