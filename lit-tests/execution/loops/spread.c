// The threads of a block share the iterations of a `distribute` loop that has no region, with any number of teams.
//
// REQUIRES: executor
// RUN: %rewritten Spread
// RUN: %run %s --config O0,O2+lto,O2+no-lower-runtime --order descending,1 --teams 3 --expect lowered,no-heap
// RUN: %run %s --config O2 --order 1 --teams 1 --expect lowered,no-heap
#include <assert.h>
enum { N = 400 };
#pragma omp declare target
static int triple(int x) { return 3 * x; }
#pragma omp end declare target

static void loop_with_call(int n) {
  int a[N] = {0};
#pragma omp target teams loop thread_limit(64)
  for (int i = 0; i < n; i++) a[i] += triple(i);
  for (int i = 0; i < N; i++) assert(a[i] == (i < n ? 3 * i : 0));
}

static void under_own_target(int n) {
  int a[N] = {0};
#pragma omp target map(a)
#pragma omp teams loop thread_limit(64) collapse(2)
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < 2; j++) a[2 * i + j] += 2 * i + j + 1;
  for (int i = 0; i < N; i++) assert(a[i] == (i < n / 2 * 2 ? i + 1 : 0));
}

static void with_locals(int n) {
  int a[N] = {0}, own;
#pragma omp target teams distribute thread_limit(64) private(own)
  for (unsigned long i = n; i > 0; i--) {
    own = 0;
    for (int k = 0; k < 3; k++) own += i - 1;
    a[i - 1] += own;
  }
  for (int i = 0; i < N; i++) assert(a[i] == (i < n ? 3 * i : 0));
}

static void reduces(int n) {
  double sum = 1;
  int most = -1;
#pragma omp target teams distribute thread_limit(64) reduction(+ : sum) reduction(max : most)
  for (int i = 0; i < n; i++) sum += i, most = i > most ? i : most;
  assert(sum == 1 + n * (n - 1) / 2 && most == n - 1);
}

static void last_value(int n) {
  int last = -3;
#pragma omp target teams distribute thread_limit(64) lastprivate(last) map(last)
  for (int i = 0; i < n; i++) last = triple(i);
  assert(last == 3 * (n - 1));
}

static void counts(int n) {
  int bins[2] = {0};
#pragma omp target teams distribute thread_limit(64) collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++) {
#pragma omp atomic
      bins[j % 2] += i;
    }
  assert(bins[0] == n * (n - 1) && bins[1] == n * (n - 1) / 2);
}

int main(void) {
  int sizes[] = {0, 1, 2, 100, 192, 193, N};
  for (int size = 0; size < 7; size++) {
    int n = sizes[size];
    loop_with_call(n), under_own_target(n), with_locals(n), reduces(n), last_value(n), counts(n);
  }
}
