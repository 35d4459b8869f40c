// A kernel that the link may convert checks that openmp-opt has finished doing so. One that we convert needs no check,
// and a later run of ours takes it out.
//
// REQUIRES: llvm-ge-19
// RUN: %clang-device-amd -O2 -fpass-plugin=%plugin %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not='define {{.*}}converted{{.*}}.check' < %t.ll
// RUN: %opt -passes=offload-before-link -S %t.ll | FileCheck %s
// RUN: %opt -passes=openmp-offload -S %t.ll | not grep -E '\.(check|restart|generic|count)\b'
// RUN: env OFFLOAD_PLUGIN_OPTIONS=no-keep-generic %clang-device-amd -O2 -fpass-plugin=%plugin %s -o - | not grep restart
//
// On the compile step the mode is taken back.
// DEFINE: %{compile} = env OFFLOAD_PLUGIN_OPTIONS=no-spmd %opt -passes='default<O2>' -S
// RUN: %raw-amd -DALONE | %{compile} -openmp-opt-max-iterations=1 -pass-remarks=openmp-offload 2>&1 | FileCheck %s --check-prefix=BACK
// RUN: %raw-amd -DALONE | %{compile} | FileCheck %s --check-prefix=DONE
// BACK: Mended the mode of kernel 'converted:{{[0-9]+}}': openmp-opt ran out of iterations while it converted it.
// BACK: _kernel_environment = {{.*}} { i8 1, i8 1, i8 1,
// DONE: _kernel_environment = {{.*}} { i8 0, i8 0, i8 3,
#pragma omp declare target
void clear(int *flag);
#pragma omp end declare target

void converted(int *a) {
#pragma omp target map(a[:64])
  {
    if (a[0]) a[1] = 0;
#pragma omp parallel for
    for (int i = 2; i < 64; i++) a[i] = i;
  }
}

#ifndef ALONE
// CHECK: .generic = internal {{.*}} { i8 1, i8 1, i8 1,
// CHECK-LABEL: define {{.*}}_left_l{{[0-9]+}}(
// CHECK: [[GOES_ON:%.*]] = call i1 @{{.*}}.check(
// CHECK-NEXT: br i1 [[GOES_ON]], label
// CHECK: define internal i1 @{{.*}}.restart(
// CHECK: call i32 @__kmpc_target_init({{.*}}.generic
// CHECK: define internal i1 @{{.*}}.check(
// CHECK: atomicrmw {{.*}}add
void left(int *a) {
#pragma omp target map(a[:64])
  {
    clear(a);
#pragma omp parallel for
    for (int i = 2; i < 64; i++) a[i] = i;
  }
}
#endif
