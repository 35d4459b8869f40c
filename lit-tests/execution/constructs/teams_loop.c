// Under a `target` of its own, `teams loop` runs each iteration once. Stock LLVM 19 repeats some and skips the rest.
//
// REQUIRES: executor
// RUN: %run %s --without early-runtime --expect spmd,lowered | FileCheck %s
// CHECK: {{^ok$}}
#include "Inputs/check.h"
enum { ROWS = 5, N = 70 };

int main(void) {
  int runs[N] = {0}, sum = 0, grid[ROWS][N] = {0};
#if __clang_major__ < 23
#pragma omp target map(runs, sum)
#pragma omp teams loop num_teams(3) thread_limit(64) reduction(+ : sum)
#else // With a reduction, clang 23 emits the body of the split form without any loop.
#pragma omp target teams loop map(runs, sum) num_teams(3) thread_limit(64) reduction(+ : sum)
#endif
  for (int i = 0; i < N; i++) runs[i]++, sum += i;
#pragma omp target map(grid)
#pragma omp teams loop num_teams(2) thread_limit(96)
  for (int r = 0; r < ROWS; r++) {
    int base = ++grid[r][0] + r;
#pragma omp parallel loop
    for (int i = 1; i < N; i++) grid[r][i] += base + i;
  }
  EXPECT(sum, N * (N - 1) / 2);
  for (int i = 0; i < N; i++) EXPECT(runs[i], 1);
  for (int i = 0; i < ROWS * N; i++) EXPECT(grid[i / N][i % N], i % N ? 1 + i / N + i % N : 1);
  return VERDICT();
}
