// openmp-opt follows a variable into the functions that write it, and mixes up their calls.
//
// REQUIRES: executor
// RUN: %run %s %S/Inputs/borrow.c --without early-runtime --also O2+lto+no-lower-runtime \
// RUN:   --expect swapped:lowered --expect running_minimum:lowered --expect minimum_by_chunks:spmd | FileCheck %s
// CHECK: {{^ok$}}
#include "../constructs/Inputs/check.h"
#include <limits.h>

#pragma omp declare target
int store_then_load(int *to, const int *from);
int store_then_load_apart(int *to, const int *from);
unsigned scale(unsigned *value, unsigned by);

struct holder { int *held; };
static int both(int *to, const int *from) { return *to = 1, *from; }
__attribute__((noinline)) static int pair(int *two) { return two[0] = 1, two[1]; }
__attribute__((noinline)) static int through(int *to, struct holder *from) { return *to = 1, *from->held; }
static void lower(int *least, const int *value) {
  int x = *value;
  if (*least < x) x = *least;
  *least = x;
}
#pragma omp end declare target

static void swapped(void) {
  int seen[3];
#pragma omp target map(from : seen)
  {
    int a = 5, b = 7, three[3], c = 5, d = 7;
    seen[0] = 10 * both(&a, &b), a = 4, seen[0] += both(&b, &a);
    three[1] = 5, three[2] = 7;
    seen[1] = 10 * pair(three), seen[1] += pair(three + 1);
    struct holder holder = {&c};
    seen[2] = 10 * through(&d, &holder), seen[2] += through(&c, &holder);
  }
  EXPECT(seen[0], 74);
  EXPECT(seen[1], 57);
  EXPECT(seen[2], 51);
}

static void running_minimum(int n) {
  int values[] = {4, 2, 9}, result;
#pragma omp target map(to : values) map(from : result)
  {
    int least = INT_MAX;
    for (int i = 0; i < n; i++) lower(&least, &values[i]);
    result = least;
  }
  EXPECT(result, 2);
}

// The region runs once for each chunk, and folds its result into the team's.
static void minimum_by_chunks(int chunk) {
  int least = 1000;
#pragma omp target teams num_teams(1) thread_limit(48) reduction(min : least)
#pragma omp distribute parallel for simd reduction(min : least) dist_schedule(static, chunk)
  for (int i = 0; i < 47; i++)
    if (i + 3 < least) least = i + 3;
  EXPECT(least, 3);
}

static void in_other_file(void) {
  int seen[2];
#pragma omp target parallel num_threads(1) map(from : seen)
  {
    int a = 5, b = 7, c = 5, d = 7;
    seen[0] = 10 * store_then_load(&a, &b), a = 4, seen[0] += store_then_load(&b, &a);
    seen[1] = 10 * store_then_load_apart(&c, &d), c = 4, seen[1] += store_then_load_apart(&d, &c);
  }
  EXPECT(seen[0], 74);
  EXPECT(seen[1], 74);
}

// The only call of `scale` gets an address that is constant, after which it seems to write nothing.
static void only_call(unsigned one) {
  unsigned result;
#pragma omp target parallel num_threads(1) map(from : result)
  {
    static unsigned value;
    value = one, scale(&value, 2), result = value;
  }
  EXPECT(result, 21);
}

int main(int argc, char **argv) {
  swapped(), running_minimum(argc + 2), minimum_by_chunks(8 * argc), in_other_file(), only_call(argc);
  return VERDICT();
}
