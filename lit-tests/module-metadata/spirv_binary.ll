; The mended module is valid SPIR-V with an entry point and a built-in. The back end is part of LLVM from 20 on.
; REQUIRES: llvm-ge-20
; RUN: %opt -passes=openmp-offload %s -o %t.bc
; RUN: llc %t.bc -o - | FileCheck %s
; RUN: %if spirv-val %{ llc -filetype=obj %t.bc -o %t.spv && spirv-val %t.spv %}
; CHECK: OpEntryPoint Kernel %{{[0-9]+}} "fill"
; CHECK: OpSource OpenCL_C 200000
; CHECK: BuiltIn GlobalInvocationId

; RUN: llc %s -o - | FileCheck %s --check-prefix=STOCK --implicit-check-not=OpEntryPoint
; STOCK: OpSource {{Unknown|OpenCL_CPP}}

target triple = "spirv64"

define spir_func void @fill(ptr addrspace(1) %out) "kernel" {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %id, ptr addrspace(1) %slot
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
