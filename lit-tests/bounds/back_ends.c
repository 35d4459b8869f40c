// The back ends read the carrier that we write for their version.
//
// RUN: %raw-amd | %opt -passes=openmp-offload | llc -O0 | FileCheck %s --check-prefix=AMD
// RUN: %raw-nvptx | %opt -passes=openmp-offload | llc -O0 -mcpu=sm_80 | FileCheck %s --check-prefix=NVPTX
// AMD: .max_flat_workgroup_size: 24
// NVPTX: .maxntid 24
void kernel(int *a) {
#pragma omp target teams
  {
    a[0] = 1;
#pragma omp parallel num_threads(24)
    a[1] = 1;
  }
}
