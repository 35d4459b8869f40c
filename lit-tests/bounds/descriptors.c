// RUN: %raw-amd > %t.ll
// RUN: %opt -passes='offload-kernel-metadata<descriptors>' -S < %t.ll > %t.once.ll
// RUN: FileCheck %s --implicit-check-not='_wg_size =' < %t.once.ll
// RUN: FileCheck %s --check-prefix=RANGE < %t.once.ll
// RUN: %opt -passes='offload-kernel-metadata<descriptors>,offload-kernel-metadata<descriptors>' -S < %t.ll \
// RUN:   | diff - %t.once.ll
// RUN: %opt -passes='offload-kernel-metadata<descriptors>,offload-kernel-metadata' -S < %t.ll | diff - %t.once.ll
// RUN: opt -passes='internalize,globaldce' -S %t.once.ll | FileCheck %s --check-prefix=KEPT
// RUN: %raw-nvptx | %opt -passes='offload-kernel-metadata<descriptors>' -S | FileCheck %s --check-prefix=NVPTX
// RUN: %opt -passes=openmp-offload -S %t.ll | not grep -E '_wg_size|_kern_desc'
// KEPT-COUNT-13: {{^@.*_(wg_size|kern_desc|exec_mode) =}}
// NVPTX: _generic_l{{[0-9]+}}_wg_size = weak addrspace(1) constant i16 42

// CHECK: _spmd_l{{[0-9]+}}_wg_size = weak addrspace(1) constant i16 10{{$}}
// CHECK-NEXT: _kern_desc = weak constant %struct.__tgt_attribute_struct { i16 2, i16 9, i16 10, i8 0, i8 1, i8 0 }
// CHECK-NEXT: _exec_mode = weak constant i8 0
void spmd(int *a) {
#pragma omp target parallel num_threads(10)
  a[0] = 1;
}

// CHECK-NEXT: _generic_l{{[0-9]+}}_wg_size = weak addrspace(1) constant i16 74
// CHECK-NEXT: _kern_desc = weak constant %struct.__tgt_attribute_struct { i16 2, i16 9, i16 74, i8 1, i8 1, i8 0 }
// CHECK-NEXT: _exec_mode = weak constant i8 1
void generic(int *a) {
#pragma omp target teams thread_limit(10)
  a[0] = 1;
}

// CHECK-NEXT: _clamped_l{{[0-9]+}}_wg_size = weak addrspace(1) constant i16 1024
// CHECK-NEXT: _kern_desc = {{.*}} { i16 2, i16 9, i16 1024, i8 1, i8 1, i8 0 }
// CHECK-NEXT: _exec_mode = weak constant i8 1
void clamped(int *a) {
#pragma omp target teams thread_limit(1500)
  a[0] = 1;
}

// CHECK-NEXT: _no_clause_l{{[0-9]+}}_kern_desc = {{.*}} { i16 2, i16 9, i16 0, i8 1, i8 1, i8 0 }
// CHECK-NEXT: _exec_mode = weak constant i8 1
void no_clause(int *a) {
#pragma omp target
  a[0] = 1;
}

// CHECK-NEXT: _nested_l{{[0-9]+}}_kern_desc = {{.*}} { i16 2, i16 9, i16 0, i8 0, i8 1, i8 2 }
// CHECK-NEXT: _exec_mode = weak constant i8 0
void nested(int *a) {
#pragma omp target parallel
#pragma omp parallel
#pragma omp parallel
  a[0] = 1;
}

// RANGE: define {{.*}}_spmd_l{{[0-9]+}}({{.*}} [[SPMD:#[0-9]+]]
// RANGE: define {{.*}}_generic_l{{[0-9]+}}({{.*}} [[GENERIC:#[0-9]+]]
// RANGE: define {{.*}}_clamped_l{{[0-9]+}}({{.*}} [[CLAMPED:#[0-9]+]]
// RANGE: define {{.*}}_no_clause_l{{[0-9]+}}({{.*}} [[DEFAULT:#[0-9]+]]
// RANGE-DAG: attributes [[SPMD]] = {{.*}}"amdgpu-flat-work-group-size"="10,10"
// RANGE-DAG: attributes [[GENERIC]] = {{.*}}"amdgpu-flat-work-group-size"="74,74"
// RANGE-DAG: attributes [[CLAMPED]] = {{.*}}"amdgpu-flat-work-group-size"="1024,1024"
// RANGE-DAG: attributes [[DEFAULT]] = {{.*}}"amdgpu-flat-work-group-size"="1,256"
