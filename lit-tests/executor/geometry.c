// Each launch gets the teams and threads that the CUDA plugin would give it.
//
// RUN: %run %s --config O0+stock --order ascending --counters | FileCheck %s
int main(int argc, char **argv) {
  int out[1000], limit = 39 + argc;
  // CHECK: mode=generic teams=1 threads=128 bound=128
#pragma omp target map(out)
  out[0] = 0;
  // A generic kernel gets a warp more for its main thread, unless its bound forbids that.
  // CHECK-NEXT: mode=generic teams=3 threads=72 bound=0
#pragma omp target teams distribute thread_limit(limit) map(out)
  for (int i = 0; i < 3; i++) out[i] = i;
  // CHECK-NEXT: mode=generic teams=2 threads=64 bound=64
#pragma omp target teams distribute num_teams(2) thread_limit(64) map(out)
  for (int i = 0; i < 3; i++) out[i] = i;
  // A short loop is spread over small teams, unless a clause sets their size.
  // CHECK-NEXT: mode=spmd teams=32 threads=32 bound=128
#pragma omp target teams distribute parallel for map(out)
  for (int i = 0; i < 1000; i++) out[i] = i;
  // CHECK-NEXT: mode=spmd teams=25 threads=40 bound=0
#pragma omp target teams distribute parallel for thread_limit(limit) map(out)
  for (int i = 0; i < 1000; i++) out[i] = i;
  return 0;
}
