// Bounds that follow from the regions: a generic kernel gets whole waves plus its main warp, an SPMD one the clause.
// They survive openmp-opt, and a second run changes nothing.
//
// DEFINE: %{check} = FileCheck %s --match-full-lines --check-prefix
// RUN: %raw-amd > %t.amd.ll && %raw-nvptx > %t.nvptx.ll
// RUN: %opt -passes=offload-kernel-metadata -S < %t.amd.ll > %t.amd.once.ll
// RUN: %opt -passes=offload-kernel-metadata -S < %t.nvptx.ll > %t.nvptx.once.ll
// RUN: %carriers < %t.amd.once.ll | %{check}=WAVE64
// RUN: %carriers < %t.nvptx.once.ll | %{check}=WAVE32
// RUN: opt -passes=openmp-opt -S %t.amd.once.ll | %carriers | %{check}=WAVE64
// RUN: opt -passes=openmp-opt -S %t.nvptx.once.ll | %carriers | %{check}=WAVE32
// RUN: %opt -passes=offload-kernel-metadata,offload-kernel-metadata -S < %t.amd.ll | diff - %t.amd.once.ll
// RUN: %opt -passes=offload-kernel-metadata,offload-kernel-metadata -S < %t.nvptx.ll | diff - %t.nvptx.once.ll
// RUN: %opt -passes=openmp-offload -S %t.amd.ll | %carriers | %{check}=SPMD
// RUN: %opt -passes=openmp-offload -S %t.nvptx.ll | %carriers | %{check}=SPMD
// RUN: %opt -passes='openmp-offload<no-launch-bounds>' -S %t.amd.ll | %carriers | FileCheck %s --check-prefix=OFF
// RUN: %opt -passes=offload-kernel-metadata %remarks %t.amd.ll 2>&1 | FileCheck %s --check-prefix=REMARK
// OFF-COUNT-5: bound=256

// WAVE64: serial mode={{.}} bound=64
// WAVE32: serial mode={{.}} bound=32
// SPMD: serial mode=3 bound=1
// REMARK: Set the launch bound of kernel 'serial:{{[0-9]+}}' from 256 to 64 threads: it has no parallel region.
void serial(int *a) {
#pragma omp target
  a[0] = 1;
}

// WAVE64: never_parallel mode={{.}} bound=64
// WAVE32: never_parallel mode={{.}} bound=32
// SPMD: never_parallel mode=3 bound=1
void never_parallel(int *a) {
#pragma omp target teams
  {
    a[0] = 1;
#pragma omp parallel if (0) firstprivate(a)
    a[1] = 1;
  }
}

// WAVE64: widest mode={{.}} bound=128
// WAVE32: widest mode={{.}} bound=96
// SPMD: widest mode=3 bound=70
// REMARK: kernel 'widest:{{[0-9]+}}' from 256 to 128 threads: none of its parallel regions asks for more.
void widest(int *a) {
#pragma omp target teams
  {
#pragma omp parallel num_threads(70)
    a[0] = 1;
#pragma omp parallel num_threads(8)
    a[1] = 1;
  }
}

static void inner(int *a) {
#pragma omp parallel num_threads(40) firstprivate(a)
  a[0] = 1;
}
static void outer(int *a) { inner(a); }

// WAVE64: in_callee mode={{.}} bound=64
// WAVE32: in_callee mode={{.}} bound=64
// SPMD: in_callee mode=3 bound=40
void in_callee(int *a) {
#pragma omp target teams
  outer(a);
}

// A nested region has one thread, whatever it asks for.
// The runtime allocates `a`, and its counters need 64 threads.
// WAVE64: nested mode={{.}} bound=64
// WAVE32: nested mode={{.}} bound=64
// SPMD: nested mode=3 bound=8
void nested(int *a) {
#pragma omp target teams
  {
    a[0] = 1;
#pragma omp parallel num_threads(8)
#pragma omp parallel num_threads(100)
    a[1] = 1;
  }
}
