// The new driver registers through offload entries, whose layout depends on the version.
// Clang 18's entries know no companions; entry_layouts.ll has that form.
// REQUIRES: clang, llvm-ge-19
// DEFINE: %{clang} = clang --target=x86_64-linux-gnu -std=c++17 -nogpulib -nogpuinc --cuda-host-only -fPIE \
// DEFINE:   -fgpu-rdc --offload-new-driver -S -emit-llvm
// DEFINE: %{check} = FileCheck %S/Inputs/shadows.check -DDSO='dso_local '

// RUN: %{clang} --offload-arch=gfx90a %s -o %t.hip.ll
// RUN: %opt -passes='offload-device-vars<verify;rdc>,offload-device-vars<no-rdc>' -S %t.hip.ll -o %t.whole.ll
// RUN: %{check} --check-prefixes=BOTH,WHOLE,HIP,HIP-WHOLE < %t.whole.ll
// RUN: FileCheck %s < %t.whole.ll
// RUN: %opt -passes='offload-device-vars<rdc>' -S %t.whole.ll | %{check} --check-prefixes=BOTH,RDC,HIP,HIP-RDC

// RUN: %{clang} --offload-arch=sm_80 -x cuda %s -o %t.cuda.ll
// RUN: %opt -passes='offload-device-vars<verify;rdc>,offload-device-vars<no-rdc>' -S %t.cuda.ll \
// RUN:   | %{check} --check-prefixes=BOTH,WHOLE

// A kernel's handle has an entry too, but is no shadow.
// CHECK: @_Z6kernelPi = {{(dso_local )?}}constant ptr

#include "Inputs/variables.h"
