// Shuffles, barriers and address tests, in a block whose last warp has 8 lanes.
//
// RUN: %run %s --cflag=-fopenmp-extensions --config O0+stock,O2+stock | FileCheck %s --match-full-lines
// CHECK:      0: lane 0 down 3 up 0 butterfly 5 from 2 segment 1 counted 31 spaces 1001
// CHECK-NEXT: 7: lane 7 down 10 up 4 butterfly 2 from 2 segment 7 counted 24 spaces 1001
// CHECK-NEXT: 30: lane 30 down 30 up 27 butterfly 27 from 2 segment 31 counted 1 spaces 1001
// CHECK-NEXT: 36: lane 4 down 39 up 33 butterfly 33 from 34 segment 37 counted -1 spaces 1001
// A lane that does not exist gives garbage.
// CHECK-NEXT: 38: lane 6 down -1515870811 up 35 butterfly 35 from 34 segment 39 counted -1 spaces 1001
#include "Inputs/nvptx.h"
#include <stdio.h>
int main(void) {
  int out[40][8];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(40) map(from : out)
  {
    int id = thread_id(), *mine = out[id];
    mine[0] = lane_id();
    mine[1] = shuffle_down(~0u, id, 3, 31);
    mine[2] = shuffle_up(~0u, id, 3, 0);
    mine[3] = shuffle_butterfly(~0u, id, 5, 31);
    mine[4] = shuffle_from(~0u, id, 2, 31);
    mine[5] = shuffle_down(~0u, id, 1, (32 - 8) << 8 | 31);
    mine[6] = -1;
    if (id < 32) {
      tile[id] = id;
      counted_barrier(1, 32);
      mine[6] = tile[31 - id];
    }
    counted_barrier(2, 64); // the short warp counts as a whole one
    mine[7] = 1000 * is_local(&id) + 100 * is_local(tile) + 10 * is_shared(mine) + is_shared(tile);
  }
  for (int *id = (int[]){0, 7, 30, 36, 38, -1}; *id >= 0; id++) {
    int *row = out[*id];
    printf("%d: lane %d down %d up %d butterfly %d from %d segment %d counted %d spaces %d\n", *id, row[0], row[1],
           row[2], row[3], row[4], row[5], row[6], row[7]);
  }
  return 0;
}
