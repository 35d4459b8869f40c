// Each mend names its construct in a remark, and leaves the twin beside it alone.
//
// REQUIRES: llvm-ge-19
// DEFINE: %{kept} = %opt -passes='openmp-offload<no-lower-runtime;no-grid-stride>'
// RUN: %raw-amd -DFAULTY | %{kept} %remarks 2>&1 | FileCheck %s
// RUN: %raw-nvptx -DFAULTY | %{kept} %remarks 2>&1 | FileCheck %s
// RUN: %raw-amd -DFAULTY | %{kept} -S | FileCheck %s --check-prefix=CODE --implicit-check-not=@tile
// RUN: %raw-amd | %{kept} %remarks 2>&1 | FileCheck %s --check-prefix=TWIN --implicit-check-not=Mended
// RUN: %raw-amd -DFAULTY | %opt -passes='openmp-offload<no-lower-runtime;no-grid-stride;no-mend-runtime>' %remarks 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TWIN --implicit-check-not=Mended
// TWIN: Transformed generic-mode kernel 'allocated:
typedef enum omp_allocator_handle_t {
  omp_null_allocator, omp_default_mem_alloc, omp_large_cap_mem_alloc, omp_const_mem_alloc, omp_high_bw_mem_alloc,
  omp_low_lat_mem_alloc, omp_cgroup_mem_alloc, omp_pteam_mem_alloc, omp_thread_mem_alloc, last_allocator = ~0ul
} omp_allocator_handle_t;
#define EIGHT(each, p) each(p##0) each(p##1) each(p##2) each(p##3) each(p##4) each(p##5) each(p##6) each(p##7)
#define ALL(each) EIGHT(each, a) EIGHT(each, b) EIGHT(each, c) EIGHT(each, d) EIGHT(each, e) EIGHT(each, f) EIGHT(each, g) EIGHT(each, h)
#define DECLARE(name) int name = n;
#define ADD(name) +name
#ifdef FAULTY
#define EITHER(faulty, twin) faulty
#else
#define EITHER(faulty, twin) twin
#endif

// CHECK-DAG: Mended the private variable 'tile', which its allocator had made a global.
#define WHERE EITHER(omp_cgroup_mem_alloc, omp_pteam_mem_alloc)
void allocated(int *out) {
  int tile[8];
#pragma omp target teams private(tile) uses_allocators(WHERE) allocate(WHERE : tile)
  tile[out[0]] = 1, out[1] = tile[2];
}

// CHECK-DAG: Mended a `lastprivate` clause
// CHECK-DAG: Mended a static schedule
// CODE-DAG: load i32, ptr addrspace(3) @__offload_scratch_last_thread_4
// CODE-DAG: @llvm.launder.invariant.group.p0({{.*}}@__offload_scratch_last_thread_4
void last(int *out, int x) {
#pragma omp target teams distribute parallel for EITHER(lastprivate, private)(x)
  for (int i = 0; i < 99; i++) out[i] = x = i;
}

// With `out`, these are 65 captures or 64.
// CHECK-DAG: Mended a region, which the runtime gets wrong if it captures more than 64 variables.
// CODE-DAG: call void @__kmpc_parallel_{{.*}}.packed, ptr null, ptr %{{[^,]*}}, i64 1
void crowded(int n) {
  ALL(DECLARE)
  int *out;
#pragma omp target parallel
  EITHER(*out, a0) = 0 ALL(ADD);
}
