// The second team reads a cell that only the first one wrote. On a GPU it would often find that team's value.
//
// DEFINE: %{run} = %run %s --cflag=-fopenmp-extensions
// RUN: not %{run} --config O0+stock,O2+stock,O2+stock+lto 2>&1 | FileCheck %s
// RUN: %{run} --config O0+stock --allow unwritten
// CHECK-COUNT-3: unwritten: use of byte 20 of shared variable tile{{.*}}, which nothing has written{{[[:space:]].*}} team 1 of 2
#include "../Inputs/nvptx.h"
int main(void) {
  int out[2];
#pragma omp target teams ompx_bare num_teams(2) thread_limit(32) map(from : out)
  {
    int id = thread_id(), team = omp_get_team_num();
    if (id != 5 || team == 0) tile[id] = id;
    aligned_barrier();
    if (id == 0) out[team] = 3 * tile[5];
  }
  return 0;
}
