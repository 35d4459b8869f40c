// A region's only store to a shared variable is hidden from openmp-opt. One that sequential code has set needs no hiding.
//
// RUN: %raw-amd | %opt -passes=openmp-offload -S | FileCheck %s --check-prefix=HIDDEN
// RUN: %raw-amd -DSTART==0 | %opt -passes=openmp-offload -S | not grep launder
// RUN: %raw-amd | %opt -passes='openmp-offload<no-shield>' -S | not grep launder
// HIDDEN: [[ADDRESS:%.*]] = call ptr @llvm.launder.invariant.group.p0(
// HIDDEN-NEXT: store i32 %{{.*}}, ptr [[ADDRESS]]
#ifndef START
#define START
#endif
void kernel(int *a) {
#pragma omp target
  {
    int winner START;
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      if (a[i]) winner = i;
    a[0] = winner;
  }
}
