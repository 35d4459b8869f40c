// Right programs that read unwritten or racing bytes without depending on them, or that synchronize without a barrier.
//
// RUN: %run %s --cflag=-fopenmp-extensions --cflag=-Xclang --cflag=-disable-O0-optnone --config O0+stock,O2+stock,O2+stock+lto
#include "Inputs/nvptx.h"
#pragma omp declare target
struct padded { char tag; long value; long unused; };
static struct padded record;
#pragma omp allocate(record) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target
int main(int argc, char **argv) {
  int never = argc > 5, out[64], flag = 0, data = 0, ready = 0, received = 0;
  struct padded copy;

  // A copy of padding and of an unwritten field.
#pragma omp target teams ompx_bare num_teams(1) thread_limit(32) map(from : copy)
  {
    if (thread_id() == 1) record.tag = 1, record.value = 2;
    aligned_barrier();
    if (thread_id() == 0) copy = record;
  }
  if (copy.tag + copy.value != 3) return 1;

  // Loads that the optimizer makes unconditional: of an unwritten cell, and of one that only its writer uses.
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(from : out)
  {
    int id = thread_id();
    if (never) tile[0] = 1;
    tile[id == 9 ? 1 : 2] = 7;
    int first = never ? tile[0] : 1;
    int second = id == 9 ? tile[1] : 7;
    out[id] = first + second;
  }
  if (out[9] != 8 || out[10] != 8) return 2;

  // A vector of which each thread uses only the lane that no other writes.
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(from : out)
  {
    typedef int Pair __attribute__((vector_size(8), aligned(4)));
    int id = thread_id();
    if (id == 0) tile[0] = 5;
    aligned_barrier();
    if (id == 0) tile[1] = 6;
    out[id] = id == 0 ? (*(Pair *)tile)[1] : (*(Pair *)tile)[0];
  }
  if (out[0] != 6 || out[1] != 5) return 5;

  // All threads store the same value; and a warp barrier orders its lanes.
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(flag) map(from : out)
  {
    int id = thread_id();
    flag = 1;
    tile[id] = id + flag;
    warp_barrier(~0u);
    out[id] = tile[id ^ 1];
  }
  if (out[40] != 42) return 3;

  // A message passed with release and acquire, to a thread that spins.
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(data, ready, received)
  {
    if (thread_id() == 63) data = 42, __atomic_store_n(&ready, 1, __ATOMIC_RELEASE);
    if (thread_id() == 0) {
      while (!__atomic_load_n(&ready, __ATOMIC_ACQUIRE)) {}
      received = data;
    }
  }
  return received == 42 ? 0 : 4;
}
