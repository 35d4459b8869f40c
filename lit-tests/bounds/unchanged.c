// Run-time values, unknown code and questions about the block size never tighten a bound.
//
// RUN: %raw-amd | %opt -passes=offload-kernel-metadata -S | %carriers | FileCheck %s -DDEFAULT=256
// RUN: %raw-nvptx | %opt -passes=offload-kernel-metadata -S | %carriers | FileCheck %s -DDEFAULT=128
#pragma omp declare target
int omp_get_thread_limit(void);
void elsewhere(void);
__attribute__((weak)) void replaceable(void) {}
#pragma omp end declare target

// CHECK: no_clause mode=1 bound=[[DEFAULT]]
void no_clause(int *a) {
#pragma omp target teams
  {
#pragma omp parallel num_threads(8)
    a[0] = 1;
#pragma omp parallel
    a[1] = 1;
  }
}

// CHECK: run_time_team mode=1 bound=[[DEFAULT]]
void run_time_team(int *a) {
#pragma omp target teams
  {
    a[0] = 1;
#pragma omp parallel num_threads(a[2])
    a[1] = 1;
  }
}

// CHECK: run_time_limit mode=1 bound=none
void run_time_limit(int *a, int n) {
#pragma omp target teams thread_limit(n)
  a[0] = 1;
}

// CHECK: unknown_callee mode=1 bound=[[DEFAULT]]
void unknown_callee(void) {
#pragma omp target
  elsewhere();
}

// CHECK: weak_callee mode=1 bound=[[DEFAULT]]
void weak_callee(void) {
#pragma omp target
  replaceable();
}

// CHECK: indirect_callee mode=1 bound=[[DEFAULT]]
void indirect_callee(void (**callee)(void)) {
#pragma omp target
  (*callee)();
}

// CHECK: asks_limit mode=1 bound=[[DEFAULT]]
void asks_limit(int *a) {
#pragma omp target
  a[0] = omp_get_thread_limit();
}
