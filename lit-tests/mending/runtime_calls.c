// A converted kernel that keeps the runtime gets those calls mended that would fail in it, and no others.
//
// DEFINE: %{mended} = %opt -passes='openmp-offload<no-lower-runtime;no-schedules>'
// RUN: %raw-amd -gline-tables-only | %{mended} %remarks 2>&1 | grep 'runtime_calls.c:[1-9].*Mended' | sort -u -t: -k3,3n | FileCheck %s --implicit-check-not=Mended
// RUN: %raw-nvptx | %{mended} -S > %t.ll
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: opt -S < %t.ll > %t.once
// RUN: %{mended} -S < %t.ll | diff %t.once -
// RUN: %raw-amd | %{mended} | llc -o /dev/null
// RUN: llc -mcpu=sm_80 %t.ll -o /dev/null
// RUN: %raw-amd | %opt -passes='openmp-offload<no-lower-runtime;no-schedules;no-mend-runtime>' -S | not grep offload-mended
// IR-COUNT-6: _kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
#include <omp.h>
#pragma omp declare target
void elsewhere(int *);
#pragma omp end declare target

// IR-LABEL: define {{.*}}_partial_barrier_l{{[0-9]+}}(
// IR: store atomic volatile i32 0, {{.*}}@__offload_scratch_team_barrier
// IR-NEXT: @llvm.launder.invariant.group{{.*}}@__offload_scratch_team_barrier
// IR: call void @__kmpc_parallel_
// IR: barrier.count:
// IR: atomicrmw volatile add {{.*}}@__offload_scratch_team_barrier
void partial_barrier(int *a) {
#pragma omp target
  {
#pragma omp parallel
    a[0] = 0;
#pragma omp parallel num_threads(40)
    {
      // CHECK: :[[@LINE+1]]:1: Mended a barrier
#pragma omp barrier
      // CHECK: :[[@LINE+1]]:{{[0-9]+}}: Mended a test for an active region
      a[1] = omp_in_parallel();
    }
  }
}

// IR-LABEL: define {{.*}}_partial_dispatch_l{{[0-9]+}}(
// IR: dispatch.chunk:
void partial_dispatch(int *a) {
#pragma omp target
  {
#pragma omp parallel
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: Mended a dynamic schedule
#pragma omp parallel for num_threads(40) schedule(dynamic)
    for (int i = 0; i < 100; i++) a[i] = i;
  }
}

// IR-LABEL: define {{.*}}_condition_l{{[0-9]+}}(
// IR: [[SIZE:%.*]] = select i1 %{{.*}}, i32 1, i32 -1
// IR: call void @__kmpc_parallel_{{..}}(ptr {{.*}}, i32 1, i32 [[SIZE]],
void condition(int *a, int n) {
#pragma omp target
  {
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:1: Mended an `if` clause
#pragma omp parallel if (n)
    a[1] = 0;
  }
}

// IR-LABEL: define {{.*}}_after_other_file_l{{[0-9]+}}(
// IR: call void @__kmpc_parallel_{{.*}}.once,
void after_other_file(int *a, int n) {
#pragma omp target
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:1: Mended a region
#pragma omp parallel
    elsewhere(a);
  }
}

// IR-LABEL: define {{.*}}_partial_reduction_l{{[0-9]+}}(
// IR: call i32 @llvm.nvvm.shfl.sync.down.i32(i32 %
void partial_reduction(int *a) {
#pragma omp target
  {
#pragma omp parallel
    a[0] = 0;
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: Mended a barrier
#pragma omp parallel num_threads(8) reduction(+ : a[0])
    a[0]++;
  }
}

// IR-LABEL: define {{.*}}_whole_team_l{{[0-9]+}}(
// IR-NOT: {{team_barrier|\.once|dispatch\.chunk}}
// IR: call void @__kmpc_dispatch_init_4(
// IR-NOT: {{team_barrier|dispatch\.chunk}}
// IR: define {{.*}}_wrapper(
void whole_team(int *a) {
#pragma omp target
  {
    a[0] = 0;
#pragma omp parallel
    {
#pragma omp for schedule(dynamic)
      // A whole block may be one thread.
      // CHECK: :[[@LINE+1]]:{{[0-9]+}}: Mended a test for an active region
      for (int i = 0; i < 100; i++) a[i] = omp_in_parallel();
    }
  }
}
