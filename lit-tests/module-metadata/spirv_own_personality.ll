; A kernel that is its own personality function is one of its own users, and still no callee.
; RUN: %opt -passes=offload-kernel-metadata -S %s | FileCheck %s
; CHECK: define spir_kernel void @kernel()
target triple = "spirv64"

define amdgpu_kernel void @kernel() personality ptr @kernel {
  ret void
}
