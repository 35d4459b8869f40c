// Clang gives HIP the OpenCL version 0.0, and -fpass-plugin alone mends it. CUDA has 2.0 and stays as it is.
// REQUIRES: clang
// DEFINE: %{clang} = clang -nogpulib -nogpuinc --cuda-device-only -S -emit-llvm
// RUN: %{clang} --offload=spirv64 %s -o - | FileCheck %s -DVERSION=0
// RUN: %{clang} --offload=spirv64 %s -fpass-plugin=%plugin -Rpass=openmp-offload -o %t.hip.ll 2> %t.remarks
// RUN: FileCheck %s -DVERSION=2 < %t.hip.ll
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// CHECK: define {{.*}}spir_kernel void @_Z4fillPm(
// CHECK: !opencl.ocl.version = !{![[NODE:[0-9]+]]}
// CHECK: ![[NODE]] = !{i32 [[VERSION]], i32 0}
// REMARK: remark: set the OpenCL version to 2.0

// RUN: %if llvm-ge-20 %{ llc %t.hip.ll -o - | FileCheck %s --check-prefix=SPIRV %}
// RUN: %if llvm-ge-20 && spirv-val %{ llc -filetype=obj %t.hip.ll -o %t.spv && spirv-val %t.spv %}
// SPIRV: OpSource OpenCL_C 200000
// SPIRV: BuiltIn GlobalInvocationId

// RUN: %{clang} --offload=spirv32 -x cuda %s -o %t.cuda.ll
// RUN: FileCheck %s -DVERSION=2 < %t.cuda.ll
// RUN: opt -S %t.cuda.ll -o %t.same.ll
// RUN: %opt -passes=offload-kernel-metadata -S %t.cuda.ll | diff %t.same.ll -

__attribute__((device)) unsigned long get_global_id(unsigned);

__attribute__((global)) void fill(unsigned long *out) { out[get_global_id(0)] = 1; }
