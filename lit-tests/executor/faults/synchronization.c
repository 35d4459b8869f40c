// Teams that cannot go on, or that break the rules of barriers and shuffles, one for each argument.
//
// DEFINE: %{fails} = not %run %s --config O0+stock --cflag=-fopenmp-extensions
// RUN: %{fails} --arg=b 2>&1 | FileCheck %s --check-prefix=BARRIERS
// RUN: %{fails} --arg=s 2>&1 | FileCheck %s --check-prefix=SHUFFLE
// RUN: %{fails} --arg=a 2>&1 | FileCheck %s --check-prefix=ALIGNED
// RUN: %{fails} --arg=c 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: %{fails} --arg=m 2>&1 | FileCheck %s --check-prefix=MASK
// RUN: %{fails} --arg=l --timeout 0.2 2>&1 | FileCheck %s --check-prefix=LOOP
#include "../Inputs/nvptx.h"
int main(int argc, char **argv) {
  char fault = argv[1][0];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64)
  {
    int id = thread_id();
    // BARRIERS: deadlock: every thread that has not exited is waiting
    // BARRIERS: threads 0 to 31 wait at barrier 1
    // BARRIERS: threads 32 to 63 wait at barrier 2
    if (fault == 'b') barrier(1 + id / 32);
    // SHUFFLE: deadlock
    // SHUFFLE: threads 0 to 9 wait for lanes 0xffffffff
    // SHUFFLE: threads 10 to 63 wait at barrier 0
    if (fault == 's' && id < 10) shuffle_down(~0u, id, 1, 31);
    // ALIGNED: divergent-barrier: threads meet at different instructions for aligned barrier 0
    if (fault == 'a' && id >= 32) aligned_barrier();
    // COUNT: bad-barrier: barrier 1 for 40 threads
    if (fault == 'c') counted_barrier(1, 40);
    // MASK: bad-lane-mask: lane 1 is not in the mask 0x1
    if (fault == 'm') warp_barrier(1);
    // LOOP: timeout: the program has used up its processor time
    while (fault == 'l') barrier(1);
    aligned_barrier();
  }
  return 0;
}
