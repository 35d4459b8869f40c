// Clang's device code agrees with its host code, and is mended after a tool has internalized it.
// REQUIRES: clang
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -std=c++17 -nogpulib -nogpuinc --offload-arch=gfx90a \
// DEFINE:   --no-offload-new-driver -Xclang -cuid=one -S -emit-llvm %s
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{clang} --cuda-host-only -o host.ll
// RUN: %{clang} --cuda-device-only -o device.ll
// RUN: %{clang} --cuda-host-only -fgpu-rdc -o host-rdc.ll
// RUN: %{clang} --cuda-device-only -fgpu-rdc -o device-rdc.ll

// RUN: opt -S device.ll -o same.ll
// RUN: %opt -passes='offload-device-vars<verify;host=host.ll>,offload-device-vars<host=host.ll>' -S device.ll \
// RUN:   | diff same.ll -
// RUN: opt -S device-rdc.ll -o same.ll
// RUN: %opt -passes='offload-device-vars<verify;host=host-rdc.ll>,offload-device-vars<rdc;host=host-rdc.ll>' \
// RUN:   -S device-rdc.ll | diff same.ll -

// RUN: sed -E -e '/^@llvm.compiler.used/d' \
// RUN:   -e 's/= (linkonce_odr )?(protected )?(addrspace...) externally_initialized/= internal \3/' device.ll > broken.ll
// RUN: not %opt -passes='offload-device-vars<verify;host=host.ll>' -disable-output broken.ll
// RUN: %opt -passes='offload-device-vars<host=host.ll>,offload-device-vars<verify;host=host.ll>,default<O2>' broken.ll \
// RUN:   | llc -mcpu=gfx90a | FileCheck %s --check-prefix=SYMBOLS
// SYMBOLS-DAG: .globl plain
// SYMBOLS-DAG: .globl table
// SYMBOLS-DAG: .globl _ZL4file
// SYMBOLS-DAG: .globl _ZN12_GLOBAL__N_17unnamedE
// SYMBOLS-DAG: .globl _ZL12managed_file{{$}}
// SYMBOLS-DAG: .globl _ZL12managed_file.managed
// SYMBOLS-DAG: .weak inlined

// Given the host code of the other mode, statics get the names that clang gives them in that mode.
// RUN: FileCheck %s --check-prefix=RDC < device-rdc.ll
// RUN: %opt -passes='offload-device-vars<host=host-rdc.ll>,offload-device-vars<verify;host=host-rdc.ll>' -S device.ll \
// RUN:   | FileCheck %s --check-prefix=RDC
// RDC-DAG: @_ZL4file.static.[[ID:[0-9a-f]+]] = addrspace(1) externally_initialized global i32 6
// RDC-DAG: @_ZL12managed_file.static.[[ID]] = addrspace(1) externally_initialized global ptr addrspace(1) null
// RDC-DAG: @_ZL12managed_file.static.[[ID]].managed = addrspace(1) externally_initialized global i32 14

// RUN: FileCheck %s --check-prefix=WHOLE < device.ll
// RUN: %opt -passes='offload-device-vars<host=host.ll>,offload-device-vars<verify;host=host.ll>' -S device-rdc.ll \
// RUN:   | FileCheck %s --check-prefix=WHOLE
// WHOLE-DAG: @_ZL4file = addrspace(1) externally_initialized global i32 6
// WHOLE-DAG: @_ZL12managed_file = addrspace(1) externally_initialized global ptr addrspace(1) null
// WHOLE-DAG: @_ZL12managed_file.managed = addrspace(1) externally_initialized global i32 14
// WHOLE: load i32, ptr addrspacecast (ptr addrspace(1) @_ZL4file to ptr)

#include "Inputs/variables.h"
