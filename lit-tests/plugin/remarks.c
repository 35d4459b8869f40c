// Remarks are LLVM's own, with the variable's place in the source.
// REQUIRES: clang
// DEFINE: %{clang} = %clang-device-amd -fpass-plugin=%plugin %s -o %t.ll
// RUN: %{clang} -Rpass=openmp-offload 2>&1 | FileCheck %s --check-prefix=PASSED --implicit-check-not='runtime allocation:'
// RUN: %{clang} -Rpass-missed=openmp-offload 2>&1 | FileCheck %s --check-prefix=MISSED --implicit-check-not=Replaced
// RUN: %{clang} 2>&1 | count 0
#pragma omp declare target
void unknown(int *);
static void set(int *to) { *to = 1; }
static int work(void) {
  // PASSED-DAG: remarks.c:[[#@LINE+1]]:7: remark: Moved globalized variable to the stack{{.*}}[-Rpass=openmp-offload]
  int own;
  // MISSED: remarks.c:[[#@LINE+1]]:7: remark: {{.*}}call of 'unknown' at {{.*}}remarks.c:[[#@LINE+3]]:3{{.*}}[-Rpass-missed=openmp-offload]
  int lent;
  set(&own);
  unknown(&lent);
  return own + lent;
}
#pragma omp end declare target

void run(int *out) {
#pragma omp target teams map(out[:1])
  {
    // PASSED-DAG: remarks.c:[[#@LINE+1]]:9: remark: Replaced globalized variable with 64 bytes of shared memory
    int row[16];
#pragma omp parallel for
    for (int i = 0; i < 16; i++) row[i] = work();
    *out = row[*out];
  }
}
