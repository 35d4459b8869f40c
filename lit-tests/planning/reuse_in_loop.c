// Arrays in a loop share bytes only if each iteration writes all that it reads.
// REQUIRES: clang
// DEFINE: %{compile} = %clang-device-amd -fpass-plugin=%plugin -Rpass=openmp-offload %s -o %t.ll
// RUN: %{compile} -DWRITTEN='i < 64' 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: %{compile} -DWRITTEN='i < 63' 2>&1 | FileCheck %s --check-prefix=APART
// RUN: %{compile} -DWRITTEN='round == 0' 2>&1 | FileCheck %s --check-prefix=APART
// RUN: %{compile} -DWRITTEN='out[i] > 0' 2>&1 | FileCheck %s --check-prefix=APART
// SHARED-COUNT-2: 256 bytes of shared memory. It shares them
// APART: 256 bytes of shared memory. [-Rpass
void run(int *out, int rounds) {
#pragma omp target teams map(out[:64])
  for (int round = 0; round < rounds; round++) {
    int a[64], b[64];
#pragma omp parallel for firstprivate(round)
    for (int i = 0; i < 64; i++)
      if (WRITTEN) a[i] = out[i];
#pragma omp parallel for
    for (int i = 0; i < 64; i++) out[i] = a[63 - i];
#pragma omp parallel for
    for (int i = 0; i < 64; i++) b[i] = out[i] + 1;
#pragma omp parallel for
    for (int i = 0; i < 64; i++) out[i] = b[63 - i];
  }
}
