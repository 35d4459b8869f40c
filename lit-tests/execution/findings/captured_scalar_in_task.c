// Clang stores `shift` as a long and the task loads it as an unsigned. With the task inlined, LLVM would delete the store.
//
// REQUIRES: executor
// RUN: %run %s --config O2,O2+lto,O2+lto+no-openmp-opt --expect lowered | FileCheck %s
// CHECK: {{^ok$}}
#include <stdio.h>
enum { N = 40 };
int main(int argc, char **argv) {
  unsigned in[N], out[N], shift = 3 * argc;
  for (int i = 0; i < N; i++) in[i] = i;
#pragma omp target teams distribute parallel for map(to : in) map(from : out)
  for (int i = 0; i < N; i++) {
    unsigned value = 0, own = shift;
#pragma omp task default(shared) firstprivate(own)
    {
      unsigned weights[4] = {1, 10, 100, 1000};
      value = own + weights[shift % 4] * in[i];
    }
#pragma omp taskwait
    out[i] = value;
  }
  for (int i = 0; i < N; i++)
    if (out[i] != 3 + 1000 * i) return printf("out[%d]=%u\n", i, out[i]), 1;
  return puts("ok"), 0;
}
