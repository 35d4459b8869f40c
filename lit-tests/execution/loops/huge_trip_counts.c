// No index wraps near the end of its type, and collapsed loops are right past 2 to the 32. The test runs only the last
// two teams of a huge launch, so that each thread has few iterations.
//
// REQUIRES: executor
// UNSUPPORTED: gpu
// RUN: %rewrites GridStride Spread Collapsed --forms nvptx | FileCheck %s --match-full-lines
// RUN: %run %s --config O0,O2 --order 1 --teams 2 --device-filter 'sed -Ef %S/Inputs/huge_launch.sed' --expect lowered
#include <assert.h>
#include <limits.h>
typedef unsigned long ulong;
static const ulong THREADS = 64, TEAMS = 33000000, STRIDE = TEAMS * 64;
#define PRAGMA(text) _Pragma(#text)
#define LOOP(...) PRAGMA(omp target teams distribute __VA_ARGS__ thread_limit(64) map(sum))
#define ADD(value) PRAGMA(omp atomic) sum += (value)

// What the two teams add for a loop of `rows` times `columns` iterations.
static ulong strided(ulong rows, ulong columns) {
  ulong sum = 0;
  for (ulong first = STRIDE - 2 * THREADS; first < STRIDE; first++)
    for (ulong i = first; i < rows * columns; i += STRIDE) sum += i / columns + 7 * (i % columns);
  return sum;
}

// CHECK: to_int_max: GridStride
static void to_int_max(int n) {
  ulong sum = 0;
  LOOP(parallel for)
  for (int i = 0; i < n; i++) { ADD(i); }
  assert(sum == strided(n, 1));
}

// CHECK: to_unsigned_max: GridStride
static void to_unsigned_max(unsigned n) {
  ulong sum = 0;
  LOOP(parallel for)
  for (unsigned i = 0; i < n; i++) { ADD(i); }
  assert(sum == strided(n, 1));
}

// CHECK: in_chunks: GridStride
static void in_chunks(unsigned n) {
  ulong sum = 0;
  LOOP(parallel for schedule(static, 5))
  for (unsigned i = 0; i < n; i++) { ADD(i); }
  assert(sum == strided(n, 1));
}

// CHECK: last_of_long: GridStride
static void last_of_long(long n) {
  ulong sum = 0, last = 0;
  LOOP(parallel for lastprivate(last) map(last))
  for (long i = 0; i < n; i++) {
    ADD(i);
    last = i;
  }
  assert(sum == strided(n, 1) && last == n - 1);
}

// CHECK: collapsed: GridStride Collapsed
static void collapsed(long rows, long columns) {
  ulong sum = 0;
  LOOP(parallel for collapse(2))
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++) { ADD(i + 7 * j); }
  assert(sum == strided(rows, columns));
}

// With so many teams, one thread of each takes part.
// CHECK: spread: Spread Collapsed
static void spread(int rows, int columns) {
  ulong sum = 0, all = (ulong)rows * columns;
  LOOP(collapse(2))
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) { ADD(i + 7ul * j); }
  for (ulong team = TEAMS - 2; team < TEAMS; team++)
    for (ulong i = team; i < all; i += TEAMS) sum -= i / columns + 7 * (i % columns);
  assert(sum == 0);
}

int main(void) {
  to_int_max(INT_MAX);
  to_unsigned_max(UINT_MAX), to_unsigned_max(2 * STRIDE - 70);
  in_chunks(UINT_MAX), in_chunks(2 * STRIDE - 70);
  last_of_long(9 * STRIDE - 70);
  collapsed(100003, 200003), collapsed(5, (1l << 32) + 5), collapsed((1l << 32) + 5, 5);
  spread(TEAMS * 3, 101);
}
