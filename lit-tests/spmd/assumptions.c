// A callee in another file blocks the conversion, unless an assumption says how it may be run.
//
// RUN: %raw-amd | %opt -passes=offload-spmd -S | FileCheck %s
// RUN: %raw-nvptx | %opt -passes=offload-spmd -S | FileCheck %s
#pragma omp declare target
void unknown(int *);
#pragma omp begin assumes no_openmp
void plain(int *);
#pragma omp end assumes
#pragma omp begin assumes ext_spmd_amenable
void amenable(int *);
#pragma omp end assumes
#pragma omp end declare target

// CHECK: _calls_unknown_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 1, i8 {{.}}, i8 1,
// CHECK: _calls_plain_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,
// CHECK: _calls_amenable_l{{[0-9]+}}_kernel_environment = {{.*}} { i8 0, i8 {{.}}, i8 3,

// CHECK-LABEL: define {{.*}}_calls_unknown_l{{[0-9]+}}(
// CHECK-NOT: guard
void calls_unknown(int *a) {
#pragma omp target
  {
    unknown(a);
#pragma omp parallel
    a[0] = 0;
  }
}

// CHECK-LABEL: define {{.*}}_calls_plain_l{{[0-9]+}}(
// CHECK: {{^guard[0-9]*}}:
// CHECK-NOT: br
// CHECK: call void @plain(
void calls_plain(int *a) {
#pragma omp target
  {
    plain(a);
#pragma omp parallel
    a[0] = 0;
  }
}

// CHECK-LABEL: define {{.*}}_calls_amenable_l{{[0-9]+}}(
// CHECK-NOT: guard
// CHECK: call void @amenable(
void calls_amenable(int *a) {
#pragma omp target
  {
    amenable(a);
#pragma omp parallel
    a[0] = 0;
  }
}
