// If openmp-opt runs out of iterations, it leaves a generic kernel in SPMD mode with no guards, and tells the runtime
// that no region nests. The compile step takes that mode back, and after the link the kernel starts again.
//
// REQUIRES: executor
// DEFINE: %{run} = %run %s %S/Inputs/add_element.c
// RUN: %{run} --config O2+lto+few-iterations,O2+lto+no-openmp-opt --expect runtime | FileCheck %s
// RUN: %{run} --config O2+plugin-at-link+no-spmd+few-iterations,O2+no-spmd+few-iterations --expect count:runtime | FileCheck %s
// RUN: %{run} --config O2+lto+no-stock-state-machine --expect count:spmd,no-heap | FileCheck %s
// RUN: %{run} --config O2+lto --expect count:spmd,no-heap --keep %t | FileCheck %s
// RUN: not grep restart %t/O2+lto/device.ll
// CHECK: {{^ok$}}
#include "../constructs/Inputs/check.h"
enum { N = 100 };

#pragma omp declare target
void add_element(unsigned *sum, const unsigned *elements, unsigned at);
#pragma omp end declare target

static void count(int threads) {
  unsigned runs = 0, sum = 0, elements[N], steps[3] = {1, 2, 3};
#pragma omp target map(runs, sum, elements, steps) thread_limit(threads)
  for (int round = 0; round < 3; round++) {
    if (runs < 100) runs++;
    if (runs < 200) add_element(&sum, steps, round);
#pragma omp parallel for num_threads(128)
    for (int i = 0; i < N; i++) elements[i] = round ? elements[i] + runs : i;
  }
  EXPECT(runs, 3);
  EXPECT(sum, 6);
  for (int i = 0; i < N; i++) EXPECT(elements[i], i + 5);
}

static void nested(int one) {
  unsigned inner = 0, sum = 0, steps[3] = {1, 2, 3};
#pragma omp target parallel num_threads(64) map(inner, sum, steps)
  {
    unsigned own = 0;
    for (int i = 0; i < 3; i++)
      if (own < 100) add_element(&own, steps, i);
    if (own == 6 * one) {
#pragma omp parallel
#pragma omp atomic
      inner += omp_get_num_threads();
    }
  }
  EXPECT(inner, 64);
}

int main(int argc, char **argv) {
  count(192), count(20), nested(argc);
  return VERDICT();
}
