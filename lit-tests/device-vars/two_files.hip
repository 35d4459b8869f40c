// What the linkage is for: without relocatable device code two files may use one name, and with it they share one.
// REQUIRES: clang
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -std=c++17 -nogpulib -nogpuinc --offload-arch=gfx90a \
// DEFINE:   --no-offload-new-driver --cuda-host-only -S -emit-llvm %s
// RUN: %{clang} -fgpu-rdc -Xclang -cuid=one -o %t.one.ll
// RUN: %{clang} -fgpu-rdc -Xclang -cuid=two -o %t.two.ll
// RUN: not llvm-link %t.one.ll %t.two.ll -o %t.bc 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: 'counter': symbol multiply defined

// RUN: %opt -passes='offload-device-vars<no-rdc>' %t.one.ll -o %t.one.bc
// RUN: %opt -passes='offload-device-vars<no-rdc>' %t.two.ll -o %t.two.bc
// RUN: llvm-link %t.one.bc %t.two.bc -S | FileCheck %s --check-prefix=APART
// APART:     $shared = comdat nodeduplicate
// APART-DAG: @counter = internal global
// APART-DAG: @counter.{{[0-9]+}} = internal global
// APART-DAG: @shared = internal global
// APART-DAG: @shared.{{[0-9]+}} = internal global

// RUN: %{clang} -fgpu-rdc -Xclang -cuid=two -DUSER -o %t.user.ll
// RUN: %{clang} -fno-gpu-rdc -Xclang -cuid=one -o - | %opt -passes='offload-device-vars<rdc>' -o %t.one.bc
// RUN: llvm-link %t.one.bc %t.user.ll -S | FileCheck %s --check-prefix=JOINED --implicit-check-not='{{^@(counter|shared)}}'
// JOINED-DAG: @counter = {{(dso_local )?}}global i32 undef
// JOINED-DAG: @shared = linkonce_odr

#include "Inputs/gpu.h"

#ifdef USER
extern
#endif
    __device__ int counter;
inline __device__ int shared;

static __attribute__((used)) void use_both() { use(&counter, &shared); }
