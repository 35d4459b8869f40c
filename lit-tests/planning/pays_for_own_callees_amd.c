// AMDGPU puts the variable that most kernels reach into one block, along with any other that only those kernels
// reach. `third` never calls `pair`, and does not fit if it pays for its array.
//
// REQUIRES: link-amd
// RUN: %clang-link-amd -O2 -fpass-plugin=%plugin %s -o %t
#pragma omp declare target
#define HELPER(name, count)                                                                                            \
  __attribute__((noinline)) static int name(int at) {                                                                  \
    int array[count];                                                                                                  \
    _Pragma("omp parallel for") for (int i = 0; i < count; i++) array[i] = i;                                          \
    return array[at];                                                                                                  \
  }
HELPER(common, 4)
HELPER(pair, 10000)
HELPER(own, 10000)
#pragma omp end declare target

#define KERNEL(name, other)                                                                                            \
  int name(int at) {                                                                                                   \
    _Pragma("omp target teams map(at)") at = common(at) + other(at);                                                   \
    return at;                                                                                                         \
  }
KERNEL(first, pair)
KERNEL(second, pair)
KERNEL(third, own)

int main(int argc, char **argv) { return first(argc) + second(argc) + third(argc); }
