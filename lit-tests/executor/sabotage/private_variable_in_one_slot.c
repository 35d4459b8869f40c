// A variable of each thread is put in one shared slot. Every order sees the race; without that check, only an order
// that switches threads between the store and the load gets a wrong answer.
//
// DEFINE: %{sabotaged} = %run %s --config O0+stock --device-filter \
// DEFINE:   "sed -E -e '$a@slot = internal addrspace(3) global [12 x i8] undef, align 4' \
// DEFINE:     -e 's/call align 16 ptr @__kmpc_alloc_shared.i64 12./addrspacecast ptr addrspace(3) @slot to ptr/' \
// DEFINE:     -e '/call void @__kmpc_free_shared/d'"
// RUN: %run %s --config O0+stock
// RUN: not %{sabotaged} --order descending 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not %{sabotaged} --order ascending,1 --allow races 2>&1 | FileCheck %s --check-prefix=WRONG
// RACE: race: write to byte 4 of shared variable slot, which thread 63 wrote with no barrier between
// WRONG: FAIL O0+stock, order 1: exit status 1
#pragma omp declare target
static void set(int *where, int value) { *where = value; }
static int identity(int value) {
  int mine[3];
  set(&mine[1], value);
  return mine[1];
}
#pragma omp end declare target
int main(void) {
  int out[64];
#pragma omp target parallel for num_threads(64) map(from : out)
  for (int i = 0; i < 64; i++) out[i] = identity(i);
  for (int i = 0; i < 64; i++)
    if (out[i] != i) return 1;
  return 0;
}
