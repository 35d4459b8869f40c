// In a nested region every outer thread is the master, and thread number 0.
// REQUIRES: clang
// RUN: %clang-device-amd %s -o - | %opt -passes='print<offload-threads>' -disable-output 2>&1 | FileCheck %s
#include <omp.h>
#pragma omp declare target
// CHECK-DAG: function @in_sequential_code{{[[:space:]]+[^ ]+}}: single thread (main thread, warp size 64){{$}}
static void in_sequential_code(void) {}
// CHECK-DAG: function @in_master{{[[:space:]]+[^ ]+}}: all threads in a parallel region{{$}}
static void in_master(void) {}
// CHECK-DAG: function @on_number_zero{{[[:space:]]+[^ ]+}}: all threads in a parallel region{{$}}
static void on_number_zero(void) {}
#pragma omp end declare target

void run(void) {
#pragma omp target teams
  {
    in_sequential_code();
#pragma omp parallel
#pragma omp parallel
    {
#pragma omp master
      in_master();
      if (omp_get_thread_num() == 0) on_number_zero();
    }
  }
}
