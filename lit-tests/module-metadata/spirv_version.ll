; A missing or invalid OpenCL version becomes 2.0. A real one, and modules of other kinds, stay.
; RUN: rm -rf %t && split-file %s %t && cd %t
; DEFINE: %{mend} = %opt -passes=offload-kernel-metadata -pass-remarks=openmp-offload -S

; RUN: %{mend} -mtriple=spirv32 none.ll 2>&1 | FileCheck %s --check-prefixes=NONE,SET
; RUN: %{mend} -mtriple=spirv64 zero.ll 2>&1 | FileCheck %s --check-prefixes=INVALID,SET,SHARED
; RUN: %{mend} -mtriple=spirv64v1.2-unknown-unknown malformed.ll 2>&1 | FileCheck %s --check-prefixes=INVALID,SET
; NONE:    set the OpenCL version to 2.0; the module had none
; INVALID: set the OpenCL version to 2.0; the module had no valid version
; SET:     !opencl.ocl.version = !{!0}
; SET:     !0 = !{i32 2, i32 0}
; SHARED:  !1 = !{i32 0, i32 0}

; RUN: llvm-link zero.ll real.ll | %{mend} -mtriple=spirv64 2>&1 | FileCheck %s --check-prefix=LINKED
; LINKED: dropped invalid OpenCL versions and kept the valid ones
; LINKED: !opencl.ocl.version = !{!0}
; LINKED: !0 = !{i32 1, i32 2}

; RUN: %opt -mtriple=spirv64 -passes=openmp-offload -S zero.ll -o once.ll
; RUN: %opt -mtriple=spirv64 -passes=openmp-offload,openmp-offload -S zero.ll | diff once.ll -

; DEFINE: %{input} =
; DEFINE: %{stays} = opt %{input} -S -o same.ll && %opt -passes=offload-kernel-metadata %{input} -S | diff same.ll -
; REDEFINE: %{input} = -mtriple=spirv64 real.ll
; RUN: %{stays}
; REDEFINE: %{input} = -mtriple=spirv64-intel openmp.ll
; RUN: %{stays}
; REDEFINE: %{input} = -mtriple=spirv64 sycl.ll
; RUN: %{stays}
; REDEFINE: %{input} = -mtriple=spirv64-amd-amdhsa zero.ll
; RUN: %{stays}
; REDEFINE: %{input} = -mtriple=spirv-unknown-vulkan1.3-compute none.ll
; RUN: %{stays}
; REDEFINE: %{input} = -mtriple=amdgcn-amd-amdhsa zero.ll
; RUN: %{stays}

; RUN: opt -mtriple=spirv64 -S zero.ll -o same.ll
; RUN: %opt -mtriple=spirv64 -passes='openmp-offload<no-spirv-metadata>' -S zero.ll | diff same.ll -

;--- none.ll
@x = addrspace(1) global i32 0

;--- zero.ll
!opencl.ocl.version = !{!0}
!shares.the.node = !{!0}
!0 = !{i32 0, i32 0}

;--- malformed.ll
!opencl.ocl.version = !{!0, !1, !2}
!0 = !{}
!1 = !{!"2.0", null}
!2 = !{i32 2}

;--- real.ll
!opencl.ocl.version = !{!0}
!0 = !{i32 1, i32 2}

;--- openmp.ll
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"openmp-device", i32 51}

;--- sycl.ll
define spir_kernel void @kernel() "sycl-module-id"="a.cpp" {
  ret void
}
