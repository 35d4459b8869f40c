// openmp-opt puts no barrier before a guarded write. Where we do not convert a kernel, we add those that it would lack.
//
// RUN: %raw-amd > %t.amd.ll
// RUN: %raw-nvptx > %t.nvptx.ll
// DEFINE: %{check} = FileCheck %s --implicit-check-not='call void @__offload_barrier_if_spmd'
// RUN: %opt -passes='openmp-offload<no-spmd>' -S %t.amd.ll | %{check}
// RUN: %opt -passes='openmp-offload<no-spmd>' -S %t.nvptx.ll | %{check}
// RUN: %opt -passes='openmp-offload<no-spmd>' %remarks %t.amd.ll 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %opt -passes='openmp-offload<no-spmd;no-keep-generic>' -S %t.amd.ll | not grep barrier_if_spmd
//
// None of this stands in the way of the conversion.
// RUN: %opt -passes='openmp-offload<no-spmd>,openmp-opt' -S %t.amd.ll | FileCheck %s --check-prefix=MODE
// RUN: %opt -passes='openmp-offload<no-spmd>,openmp-opt' -S %t.nvptx.ll | FileCheck %s --check-prefix=MODE
// MODE-COUNT-6: _kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 3,
//
// The test of the mode is left for the link to inline, so that its openmp-opt has fewer branches to follow.
// RUN: %if llvm-ge-19 %{ env OFFLOAD_PLUGIN_OPTIONS=no-spmd %opt -passes='lto-pre-link<O2>' -S %t.amd.ll | FileCheck %s --check-prefix=LATE %}
// LATE: define internal {{.*}}void @__offload_barrier_if_spmd() {{.*}}#[[ATTRIBUTES:[0-9]+]]
// LATE-NOT: attributes #[[ATTRIBUTES]] = {{.*}}noinline

// CHECK-LABEL: define {{.*}}_read_then_write_l{{[0-9]+}}(
// CHECK: call void @__offload_barrier_if_spmd()
// CHECK-NEXT: store i32 11
// REMARK: Made the write {{.*}} wait for the other threads
void read_then_write(int *a) {
#pragma omp target
  if (a[0]) {
    a[0] = 11;
#pragma omp parallel
    a[1] = 0;
  }
}

// CHECK-LABEL: define {{.*}}_fill_then_write_l{{[0-9]+}}(
// CHECK: call void @llvm.memset
// CHECK: call void @__offload_barrier_if_spmd()
// CHECK-NEXT: store i32 12
void fill_then_write(int *a) {
#pragma omp target
  {
    __builtin_memset(a, 0, 400);
    a[0] = 12;
#pragma omp parallel
    a[1] = 0;
  }
}

// CHECK-LABEL: define {{.*}}_loop_l{{[0-9]+}}(
// CHECK: call void @__offload_barrier_if_spmd()
// CHECK-NEXT: br label %for.cond
void loop(int *a) {
#pragma omp target
  {
    for (int i = 0, n = a[0]; i < n; i++) a[i] = i;
#pragma omp parallel
    a[1] = 0;
  }
}

// openmp-opt would guard the update, and so leave the other threads' copies as they were.
// CHECK-LABEL: define {{.*}}_own_atomic_l{{[0-9]+}}(
// CHECK-NOT: atomicrmw
// CHECK: call void @__kmpc_parallel_
void own_atomic(int *a, int n) {
#pragma omp target
  {
    int own = 0;
#pragma omp atomic
    own += n;
    if (own) {
#pragma omp parallel
      a[1] = 0;
    }
  }
}

// A move is wrong if it runs twice.
// CHECK-LABEL: define {{.*}}_move_l{{[0-9]+}}(
// CHECK-NOT: call void @llvm.memmove
// CHECK: call void @__offload_alone(
void move(int *a) {
#pragma omp target
  {
    __builtin_memmove(a + 1, a, 400);
#pragma omp parallel
    a[1] = 0;
  }
}

// CHECK-LABEL: define {{.*}}_harmless_l{{[0-9]+}}(
void harmless(int *a) {
#pragma omp target
  {
    a[0] = 0;
    a[2] = 1;
#pragma omp parallel
    a[1] = 0;
  }
}
