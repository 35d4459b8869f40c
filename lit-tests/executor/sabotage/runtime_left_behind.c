// Half-done edits: a free that outlives its allocation, and a runtime call in a kernel that no longer sets it up.
//
// RUN: %run %s --config O0+stock
// RUN: not %run %s --config O0+stock --device-filter \
// RUN:   "sed -E -e '$a@slot = internal addrspace(3) global [4 x i8] undef, align 4' \
// RUN:     -e 's/call align 16 ptr @__kmpc_alloc_shared.i64 4./addrspacecast ptr addrspace(3) @slot to ptr/'" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FREE
// RUN: not %run %s --config O0+stock --device-filter "sed -E 's/call i32 @__kmpc_target_init.*/add i32 -1, 0/'" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STATE
// FREE: bad-free: __kmpc_free_shared of byte 0 of shared variable slot
// STATE: unwritten: the runtime reads {{.*}}, but the kernel has not initialized it
int main(void) {
  int got = 0;
#pragma omp target teams num_teams(1) thread_limit(64) map(got)
  {
    int value = 3;
#pragma omp parallel
#pragma omp master
    got = value;
  }
  return got != 3;
}
