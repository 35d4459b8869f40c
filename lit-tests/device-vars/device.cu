// CUDA's device code agrees with its host code in both modes, given as text or as optimized bitcode.
// REQUIRES: clang
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -std=c++17 -nogpulib -nogpuinc --offload-arch=sm_80 \
// DEFINE:   --no-offload-new-driver -Xclang -cuid=one -emit-llvm %s
// DEFINE: %{host} = %{clang} --cuda-host-only -Xclang -fcuda-include-gpubinary -Xclang %s
// DEFINE: %{device} = %{clang} --cuda-device-only --cuda-feature=+ptx80 -S
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{host} -O2 -c -o host.bc
// RUN: %{host} -fgpu-rdc -S -o host-rdc.ll
// RUN: %{device} -o device.ll
// RUN: %{device} -fgpu-rdc -o device-rdc.ll

// RUN: opt -S device.ll -o same.ll
// RUN: %opt -passes='offload-device-vars<verify;host=host.bc>,offload-device-vars<host=host.bc>' -S device.ll \
// RUN:   | diff same.ll -
// RUN: opt -S device-rdc.ll -o same.ll
// RUN: %opt -passes='offload-device-vars<verify;host=host-rdc.ll>,offload-device-vars<host=host-rdc.ll>' \
// RUN:   -S device-rdc.ll | diff same.ll -

// RUN: sed -E 's/= (dso_local )?(addrspace...) externally_initialized/= internal \2/' device.ll \
// RUN:   | %opt -passes='offload-device-vars<host=host.bc>' | llc -mcpu=sm_80 -mattr=+ptx80 | FileCheck %s
// CHECK-DAG: .visible .global .align 4 .u32 plain = 1;
// CHECK-DAG: .visible .const .align 4 .u32 table = 2;
// CHECK-DAG: .visible .global .align 4 .u32 _ZL4file = 6;

#include "Inputs/variables.h"
