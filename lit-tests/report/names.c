// Remarks and globals carry source names when there is debug information.
// REQUIRES: clang
// RUN: %clang-device-amd -O2 -g -fdiscard-value-names -Xclang -disable-llvm-passes "%s" -o "%t.amd.ll"
// RUN: %clang-device-nvptx -O2 -g --cuda-noopt-device-debug -fdiscard-value-names -Xclang -disable-llvm-passes "%s" -o "%t.nvptx.ll"
// RUN: %opt -passes=offload-globalization -pass-remarks=openmp-offload -S "%t.amd.ll" 2>"%t" | FileCheck "%s" --check-prefix=IR
// RUN: FileCheck "%s" <"%t"
// RUN: %opt -passes=offload-globalization -pass-remarks=openmp-offload -disable-output "%t.nvptx.ll" 2>&1 | FileCheck "%s"

// CHECK-DAG: (256 bytes).{{.*}} Variable: 'uncaptured'.
// CHECK-DAG: 128 bytes of shared memory.{{.*}} Variable: 'captured'.
// CHECK-DAG: 12 bytes of shared memory.{{.*}} Variable: 'first_of_macro'.
// CHECK-DAG: 20 bytes of shared memory.{{.*}} Variable: 'second_of_macro'.
// CHECK-DAG: 2 bytes of shared memory.{{.*}} Variable: 'parameter'.
// IR: @captured = internal addrspace(3) global [128 x i8]

#define TWO_ARRAYS int first_of_macro[3], second_of_macro[5]

static void fill(int *into) { into[0] = 1; }

void kernel(int *out, short parameter) {
#pragma omp target teams map(out[0 : 1])
  {
    int uncaptured[64], captured[32];
    TWO_ARRAYS;
    fill(uncaptured);
#pragma omp parallel
    captured[0] = first_of_macro[0] = second_of_macro[0] = parameter;
    out[0] = captured[0] + uncaptured[0];
  }
}
