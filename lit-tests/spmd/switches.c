// `no-spmd`, `only=` and `skip=` leave kernels generic, and so does placement alone.
//
// RUN: %raw-amd > %t.ll
// RUN: %opt -passes=openmp-offload -S %t.ll | FileCheck %s -DFIRST=3 -DSECOND=3
// RUN: %opt -passes='openmp-offload<no-spmd>' -S %t.ll | FileCheck %s -DFIRST=1 -DSECOND=1
// RUN: env OFFLOAD_PLUGIN_OPTIONS=no-spmd %opt -passes=offload-spmd -S %t.ll | FileCheck %s -DFIRST=1 -DSECOND=1
// RUN: %opt -passes=offload-globalization -S %t.ll | FileCheck %s -DFIRST=1 -DSECOND=1
// RUN: %opt -passes='offload-spmd<only=*first*>' -S %t.ll | FileCheck %s -DFIRST=3 -DSECOND=1
// RUN: %opt -passes='offload-spmd<skip=*first*>' -S %t.ll | FileCheck %s -DFIRST=1 -DSECOND=3
#pragma omp declare target
static void step(int *a) {
  a[0] = 0;
#pragma omp parallel
  a[1] = 0;
}
#pragma omp end declare target

// CHECK: _first_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 [[FIRST]],
void first(int *a) {
#pragma omp target
  step(a);
}

// CHECK: _second_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 {{.}}, i8 {{.}}, i8 [[SECOND]],
void second(int *a) {
#pragma omp target
  step(a);
}
