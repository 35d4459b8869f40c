// Local copies of constants are read where they are. Stock LLVM 21 to 23 read NVIDIA's stack at a constant's address.
//
// REQUIRES: executor
// RUN: %run %s --expect spmd,lowered | FileCheck %s
// CHECK: {{^ok$}}
#include "Inputs/check.h"
enum { N = 48 };

struct Weights {
  int scale, at[5];
};
#pragma omp declare target
const Weights defaults[2] = {{1, {5, 6, 7, 8, 9}}, {2, {50, 60, 70, 80, 90}}};
static int pick(const int *table, int i) { return table[i % 5]; }
#pragma omp end declare target

int main() {
  int read[N], passed[N], copied[N], changed[N], sequential = 3;
#pragma omp target parallel for num_threads(N) map(from : read, passed, copied, changed)
  for (int i = 0; i < N; i++) {
    const int first[5] = {3, 1, 4, 15, 9}, second[5] = {2, 7, 1, 8, 28};
    Weights weights;
    weights = defaults[1];
    int own[3] = {10, 20, 30};
    own[i % 3] += i;
    read[i] = first[i % 5], passed[i] = pick(second, i), copied[i] = weights.at[i % 5], changed[i] = own[i % 2];
  }
#pragma omp target map(sequential)
  {
    const int primes[5] = {2, 3, 5, 7, 11};
    sequential = pick(primes, sequential) + primes[sequential + 1];
  }
  const int first[5] = {3, 1, 4, 15, 9}, second[5] = {2, 7, 1, 8, 28};
  for (int i = 0; i < N; i++) {
    EXPECT(read[i], first[i % 5]);
    EXPECT(passed[i], second[i % 5]);
    EXPECT(copied[i], 50 + 10 * (i % 5));
    EXPECT(changed[i], 10 + 10 * (i % 2) + (i % 2 == i % 3 ? i : 0));
  }
  EXPECT(sequential, 18);
  return VERDICT();
}
