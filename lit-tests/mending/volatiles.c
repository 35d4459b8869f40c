// A volatile access keeps no copy of its address. A store of the address does.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | FileCheck %s
#pragma omp declare target
// CHECK: define {{.*}}@peek(ptr {{[^,]*(nocapture|captures\(none\))}}
int peek(int *cells, int at) { return *(volatile int *)&cells[at]; }

// CHECK: define {{.*}}@keep(ptr noundef %0,
int keep(int *cell, int **kept) { return *kept = cell, *(volatile int *)cell; }
#pragma omp end declare target
