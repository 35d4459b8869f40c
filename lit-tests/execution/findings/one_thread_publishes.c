// One thread stores a value that every thread has computed for itself, and all read that thread's. openmp-opt would give
// each reader its own.
//
// REQUIRES: executor
// RUN: %run %s --without early-runtime --also O2+lto+no-grid-stride --expect spmd,lowered | FileCheck %s
// CHECK: {{^ok$}}
#include "../constructs/Inputs/check.h"
enum { N = 64 };

static void in_local(void) {
  int seen[N];
#pragma omp target teams num_teams(1) thread_limit(128) map(from : seen)
  {
    int winner;
#pragma omp parallel num_threads(N)
    {
      int me = omp_get_thread_num(), score = me * me + 1;
      seen[me] = score;
#pragma omp barrier
      if (seen[me] == 50) winner = score;
#pragma omp barrier
      seen[me] = winner;
    }
  }
  for (int i = 0; i < N; i++) EXPECT(seen[i], 50);
}

#pragma omp declare target
static int team_winner;
#pragma omp allocate(team_winner) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

static void in_team_memory(void) {
  int seen[N];
#pragma omp target parallel num_threads(N) map(from : seen)
  {
    int me = omp_get_thread_num();
    seen[me] = me;
#pragma omp barrier
    if (seen[(me + 1) % N] == 8) team_winner = me;
#pragma omp barrier
    seen[me] = team_winner;
  }
  for (int i = 0; i < N; i++) EXPECT(seen[i], 7);
}

static void broadcast(void) {
  int seen[N];
#pragma omp target parallel num_threads(N) map(from : seen)
  {
    int me = omp_get_thread_num(), own = me + 7;
#pragma omp single copyprivate(own)
    {}
    seen[me] = own;
  }
  for (int i = 0; i < N; i++) EXPECT(seen[i], seen[0]);
}

static void last_value(int one) {
  int last = -1;
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(8) dist_schedule(static, 8) \
    schedule(static, one) lastprivate(last) map(last)
  for (int i = 0; i < 29; i++) last = 3 * i;
  EXPECT(last, 84);
}

int main(int argc, char **argv) {
  in_local(), in_team_memory(), broadcast(), last_value(argc);
  return VERDICT();
}
