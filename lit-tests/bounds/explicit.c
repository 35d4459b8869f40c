// Bounds that the user wrote stay as they are, though each of these kernels is serial. So do bare kernels.
//
// RUN: %raw-amd | opt -S > %t.amd.ll
// RUN: %opt -passes=offload-kernel-metadata -S < %t.amd.ll | diff - %t.amd.ll
// RUN: %raw-nvptx | opt -S > %t.nvptx.ll
// RUN: %opt -passes=offload-kernel-metadata -S < %t.nvptx.ll | diff - %t.nvptx.ll
// RUN: FileCheck %s < %t.amd.ll
// CHECK-COUNT-5: define {{.*}} amdgpu_kernel
void kernels(int *a) {
#pragma omp target ompx_attribute(__attribute__((launch_bounds(90))))
  a[0] = 1;
#pragma omp target teams ompx_attribute(__attribute__((launch_bounds(90))))
  a[0] = 1;
#pragma omp target teams ompx_attribute(__attribute__((launch_bounds(90, 2))))
  a[0] = 1;
#pragma omp target teams num_teams(4) ompx_attribute(__attribute__((amdgpu_flat_work_group_size(10, 90))))
  a[0] = 1;
#pragma omp target teams ompx_bare num_teams(2) thread_limit(8)
  a[0] = 1;
}
