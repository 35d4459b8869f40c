// A constant clause: a generic kernel gets room for its main warp, by the target's wave size, and 1024 is the most.
//
// DEFINE: %{check} = %opt -passes=offload-kernel-metadata -S | %carriers | FileCheck %s --match-full-lines
// DEFINE: %{gfx1100} = clang -fopenmp --offload-arch=gfx1100 -nogpulib --offload-device-only -S -emit-llvm %s -o -
// RUN: %raw-amd > %t.ll && cat %t.ll | %{check} -D#WAVE=64
// RUN: %raw-nvptx | %{check} -D#WAVE=32
// RUN: %{gfx1100} | %{check} -D#WAVE=32
// RUN: %{gfx1100} -Xclang -target-feature -Xclang +wavefrontsize64 | %{check} -D#WAVE=64
// RUN: %opt -passes=offload-kernel-metadata %remarks %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK
//
// A kernel that a later run converts gives the room back.
// RUN: %opt -passes=offload-kernel-metadata,openmp-offload -S %t.ll | %carriers | FileCheck %s --check-prefix=LATER
// LATER: small mode=3 bound=4{{$}}

static void region(int *a) {
#pragma omp parallel firstprivate(a)
  a[0] = 1;
}

// CHECK: small mode=1 bound=[[#WAVE+4]]
// REMARK: kernel 'small:{{[0-9]+}}' from 4 to 68 threads: its main warp needs room beside the workers.
void small(int *a) {
#pragma omp target teams thread_limit(4)
  region(a);
}

// CHECK: run_time_teams mode=1 bound=[[#WAVE+4]]
void run_time_teams(int *a, int n) {
#pragma omp target teams num_teams(n) thread_limit(4)
  region(a);
}

// CHECK: serial mode=1 bound=[[#WAVE]]
void serial(int *a) {
#pragma omp target teams thread_limit(500)
  a[0] = 1;
}

// CHECK: combined mode=2 bound=10
void combined(int *a) {
#pragma omp target parallel num_threads(10)
  a[0] = 1;
}

// CHECK: nearly_full mode=1 bound=1024
void nearly_full(int *a) {
#pragma omp target teams thread_limit(1000)
  region(a);
}

// CHECK: too_large mode=2 bound=1024
// REMARK: kernel 'too_large:{{[0-9]+}}' from 1500 to 1024 threads: no GPU launches more.
void too_large(int *a) {
#pragma omp target teams distribute parallel for thread_limit(1500)
  for (int i = 0; i < 9; i++) a[i] = i;
}
