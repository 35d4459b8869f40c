// The team's array is put on the main thread's stack. The result would still be right on a CPU.
//
// RUN: %run %s --config O0+stock
// RUN: not %run %s --config O0+stock --cflag=-gline-tables-only --device-filter \
// RUN:   "sed -E 's/call align 16 ptr @__kmpc_alloc_shared.i64 256./alloca [256 x i8], align 16/; \
// RUN:            /call void @__kmpc_free_shared/d'" 2>&1 | FileCheck %s
int main(void) {
  int got = 0;
#pragma omp target teams num_teams(1) thread_limit(96) map(got)
  {
    int tile[64];
#pragma omp parallel for
    for (int i = 0; i < 64; i++) tile[i] = i;
    // CHECK:      FAIL O0+stock, order ascending: foreign-stack: write to the stack of thread 64
    // CHECK-NEXT: team 0 of 1, thread 0 of 96
    // CHECK-NEXT: in {{.*}}shared_variable_on_stack.c:[[@LINE-3]]
    // CHECK:      replay: {{.*}} --config=O0+stock --order=ascending {{.*}}--device-filter=sed
    got = tile[63];
  }
  return got != 63;
}
