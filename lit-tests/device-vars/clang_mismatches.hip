// Clang registers some variables that its device code does not offer. `verify` remarks on them and passes.
// REQUIRES: clang
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -std=c++17 -nogpulib -nogpuinc --offload-arch=gfx90a \
// DEFINE:   --no-offload-new-driver -S -emit-llvm %s
// DEFINE: %{verify} = %opt -passes='offload-device-vars<verify;host=host.ll>' -pass-remarks-missed=openmp-offload \
// DEFINE:   -disable-output device.ll
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{clang} --cuda-host-only -o host.ll
// RUN: %{clang} --cuda-device-only -o device.ll
// RUN: %{verify} 2>&1 | FileCheck %s --check-prefix=INTERNAL
// INTERNAL-DAG: remark: {{.*}} the host registers 'only_host', but this module does not define it
// INTERNAL-DAG: remark: {{.*}} '_Z8instanceIiE' is internal, but must be weak_odr and externally_initialized
// INTERNAL-DAG: remark: {{.*}} '_ZL4kept' is internal, but must be external and externally_initialized

// RUN: %opt -passes='offload-device-vars<host=host.ll>' -S device.ll | FileCheck %s --check-prefix=MENDED
// MENDED-DAG: @_Z8instanceIiE = weak_odr addrspace(1) externally_initialized global i32 1, comdat
// MENDED-DAG: @_ZL4kept = addrspace(1) externally_initialized global i32 2

// RUN: %{clang} --cuda-host-only -fgpu-rdc -Xclang -cuid=one -o host.ll
// RUN: %{clang} --cuda-device-only -fgpu-rdc -Xclang -cuid=two -o device.ll
// RUN: %{verify} 2>&1 | FileCheck %s --check-prefix=ID
// ID: remark: {{.*}} '_ZL4file.static.{{.*}}' has another file id than '_ZL4file.static.{{.*}}one -cuid

#include "Inputs/gpu.h"

template <class T> __device__ T instance = 1;
template __device__ int instance<int>;
static __attribute__((used)) __device__ int kept = 2;
static __device__ int file = 3;
inline __managed__ int only_host = 4;

void use_both() { use(&file, &only_host); }
