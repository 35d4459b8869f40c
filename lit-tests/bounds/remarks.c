// RUN: %raw-amd -gline-tables-only > %t.ll
// RUN: %opt -passes=offload-kernel-metadata %remarks %t.ll 2>&1 \
// RUN:   | FileCheck %s -DDEFAULT=256 --implicit-check-not='is cut' --implicit-check-not=Unknown
// RUN: %raw-nvptx -gline-tables-only | %opt -passes=offload-kernel-metadata %remarks 2>&1 \
// RUN:   | FileCheck %s -DDEFAULT=128 --implicit-check-not='is cut' --implicit-check-not=Unknown
//
// A CPU that the table lacks gets the largest wave.
// RUN: sed s/gfx90a\"/gfx9999\"/ %t.ll | %opt -passes=offload-kernel-metadata -pass-remarks-output=%t.yaml -S \
// RUN:   | %carriers | FileCheck %s --check-prefix=BOUND
// RUN: FileCheck %s --check-prefix=YAML < %t.yaml
// BOUND: cut mode=1 bound=256
// BOUND: allowed mode=1 bound=576
// YAML: Name: UnknownCpu
// YAML: gfx9999{{.*}}assuming a wave size of 64 and 32768 bytes of shared memory
// YAML: Name: NumThreadsCut

static void wide(int *a) {
  // CHECK: remarks.c:[[@LINE+2]]:{{.*}} num_threads(512) is cut to the default limit of [[DEFAULT]] threads.
  // CHECK-SAME: Add thread_limit(512) to the target or teams construct.
#pragma omp parallel num_threads(512) firstprivate(a)
  a[0] = 1;
}

void cut(int *a) {
#pragma omp target teams
  wide(a);
}

void allowed(int *a) {
#pragma omp target teams thread_limit(512)
  wide(a);
}
