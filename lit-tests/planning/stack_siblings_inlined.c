// Each callee fits the frame limit alone. The kernel must still fit once both are inlined into it.
// REQUIRES: link-amd
// RUN: %clang-link-amd -O2 -fpass-plugin=%plugin %s -o %t
// RUN: %clang-link-amd -O0 -fpass-plugin=%plugin -c %s -o %t.o
// RUN: %clang-link-amd -O2 %t.o -o %t
#pragma omp declare target
__attribute__((noinline)) static void fill(int *array) {
  for (int i = 0; i < 20000; i++) array[i] = i * i;
}
__attribute__((always_inline)) static int first(int at) {
  int array[20000];
  fill(array);
  return array[at];
}
__attribute__((always_inline)) static int second(int at) {
  int array[20000];
  fill(array);
  return array[at + 1];
}
#pragma omp end declare target

int main(int at, char **argv) {
#pragma omp target teams distribute parallel for map(at)
  for (int i = 0; i < 1; i++) at = first(at) + second(at);
  return at;
}
