// A run-time size with a small provable bound gets a slot of that bound. Any other stays a call, never an alloca.
// REQUIRES: clang
// DEFINE: %{compile} = %clang-device-amd -fpass-plugin=%plugin -Rpass=openmp-offload -Rpass-missed=openmp-offload %s
// RUN: %{compile} -O2 -o %t.ll 2>&1 | FileCheck %s
// RUN: opt -S -passes='lto<O2>' %t.ll | FileCheck %s --check-prefix=IR --implicit-check-not='alloca {{.*}}, i{{32|64}} %'
// IR: call {{.*}}@__kmpc_alloc_shared(
#define USE(array)                                                                                                     \
  _Pragma("omp parallel for") for (int i = 0; i < sizeof array / sizeof(int); i++) array[i] = i;                       \
  *out += array[*out];

void run(int *out, int n) {
#pragma omp target teams map(out[:1])
  {
    // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}with 64 bytes of shared memory
    int masked[(n & 15) + 1];
    USE(masked)
    // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}with 48 bytes of shared memory
    int remainder[(unsigned)n % 12 + 1];
    USE(remainder)
    int copy = n;
    // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}with 128 bytes of shared memory
    int clamped[copy < 32 ? copy : 32];
    USE(clamped)
    if (copy <= 20) {
      // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}with 80 bytes of shared memory
      int tested[copy];
      USE(tested)
    } else {
      // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}its size is not a constant
      int other_arm[copy];
      USE(other_arm)
    }
    int changed = n;
    if (changed <= 20) {
      changed *= n;
      // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}its size is not a constant
      int after_change[changed];
      USE(after_change)
    }
    // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}}its size is not a constant
    int large[n & 0xfffff];
    USE(large)
  }
}
