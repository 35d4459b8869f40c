// In a shared library clang's external shadows are not dso_local, and neither are ours.
// REQUIRES: clang
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -std=c++17 -nogpulib -nogpuinc --cuda-host-only -S -emit-llvm %s \
// DEFINE:   --offload-arch=gfx90a --no-offload-new-driver -fPIC
// DEFINE: %{check} = FileCheck %S/Inputs/shadows.check -DDSO=''
// RUN: %{clang} -fno-gpu-rdc -o %t.whole.ll
// RUN: %{clang} -fgpu-rdc -o %t.rdc.ll

// RUN: %{check} --check-prefixes=BOTH,WHOLE,HIP,HIP-WHOLE < %t.whole.ll
// RUN: %opt -passes='offload-device-vars<no-rdc>,offload-device-vars<verify;no-rdc>' -S %t.rdc.ll \
// RUN:   | %{check} --check-prefixes=BOTH,WHOLE,HIP,HIP-WHOLE
// RUN: %{check} --check-prefixes=BOTH,RDC,HIP,HIP-RDC < %t.rdc.ll
// RUN: %opt -passes='offload-device-vars<rdc>,offload-device-vars<verify;rdc>' -S %t.whole.ll \
// RUN:   | %{check} --check-prefixes=BOTH,RDC,HIP,HIP-RDC

// Clang's output passes, and its own mode leaves it as it is.
// RUN: opt -S %t.whole.ll -o %t.same.ll
// RUN: %opt -passes='offload-device-vars<verify>,offload-device-vars<no-rdc>' -S %t.whole.ll | diff %t.same.ll -
// RUN: opt -S %t.rdc.ll -o %t.same.ll
// RUN: %opt -passes='offload-device-vars<verify>,offload-device-vars<rdc>' -S %t.rdc.ll | diff %t.same.ll -

// There and back changes nothing.
// RUN: %opt -passes='offload-device-vars<no-rdc>,offload-device-vars<rdc>' -S %t.rdc.ll | diff %t.same.ll -

// RUN: not %opt -passes='offload-device-vars<verify;no-rdc>' -disable-output %t.rdc.ll 2>&1 | FileCheck %s
// CHECK: error: {{.*}}shadow 'plain' is external{{.*}}, but must be internal without relocatable device code

#include "Inputs/variables.h"
