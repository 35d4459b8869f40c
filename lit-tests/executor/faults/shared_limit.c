// The limit is per kernel and counts the runtime's variables: 45 KiB fit beside them, and 47 KiB do not.
//
// RUN: %run %s --config O2+stock --cflag=-DKIB=45
// RUN: not %run %s --config O2+stock --cflag=-DKIB=47 2>&1 | FileCheck %s
// CHECK: shared-limit: 50{{[0-9][0-9][0-9]}} bytes of static shared memory, above the limit of 49152
#define KERNEL                                                       \
  _Pragma("omp target teams num_teams(1) thread_limit(32) map(got)") { \
    char tile[KIB * 1024];                                           \
    _Pragma("omp parallel for") for (int i = 0; i < 32; i++) tile[i] = i; \
    got += tile[got];                                                \
  }
int main(void) {
  int got = 5;
  KERNEL
  KERNEL
  return got != 20;
}
