// The bound that the back end trusts is lowered, and the one that the host obeys is not.
//
// RUN: %run %s --config O0+stock
// RUN: not %run %s --config O0+stock --device-filter "sed -E 's/(maxntidx., i32) 96/\1 64/'" 2>&1 | FileCheck %s
// CHECK: launch-bound: launch of 96 threads, above the kernel's bound of 64
int main(void) {
  int out[96];
#pragma omp target teams distribute parallel for num_teams(1) thread_limit(96) map(from : out)
  for (int i = 0; i < 96; i++) out[i] = i;
  return out[95] != 95;
}
