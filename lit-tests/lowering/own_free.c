// An allocation that stays is lowered to `malloc` and `free`. If the program has a `free` of its own, the kernel keeps
// the runtime, and therefore its generic mode.
//
// REQUIRES: llvm19
// DEFINE: %{left} = %opt -passes='openmp-offload<shared-limit=0>' -S
// RUN: %raw-nvptx -w -DNAME=free | %{left} | FileCheck %s --check-prefix=OWN --implicit-check-not=@malloc
// RUN: %raw-nvptx -DNAME=mark | %{left} | FileCheck %s --check-prefix=OTHER
// OWN: call {{.*}}@__kmpc_alloc_shared(
// OWN: call void @__kmpc_free_shared(
// OTHER: call ptr @malloc(
// OTHER: call void @free(
int omp_get_thread_num(void);
#pragma omp declare target
static void NAME(void *p) { *(int *)p = omp_get_thread_num(); }
#pragma omp end declare target

void calls_it(int *a) {
#pragma omp target parallel
  NAME(a);
}

void allocates(int *a) {
#pragma omp target teams
  {
    int row[64];
#pragma omp parallel for
    for (int i = 0; i < 64; i++) {
#pragma omp parallel
      row[i] = i;
    }
#pragma omp parallel for
    for (int i = 0; i < 64; i++) a[i] = row[63 - i];
  }
}
