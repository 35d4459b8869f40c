; Kernels that are marked as for another target become spir_kernel, unless SPIR-V has no such entry point.
; RUN: %opt -passes='offload-kernel-metadata<skip=skipped>' -pass-remarks=openmp-offload \
; RUN:   -pass-remarks-missed=openmp-offload -S %s -o %t.ll 2> %t.remarks
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not='spir_kernel' < %t.remarks
; RUN: %opt -passes='offload-kernel-metadata<skip=skipped>,offload-kernel-metadata<skip=skipped>' -S %s | diff %t.ll -

target triple = "spirv64"

; CHECK: define spir_kernel void @annotated(
; REMARK: gave kernel 'annotated' the spir_kernel calling convention
define void @annotated() {
  call spir_func void @helper()
  ret void
}

; CHECK: define spir_kernel void @amd(
; REMARK: gave kernel 'amd' the spir_kernel calling convention
define amdgpu_kernel void @amd() {
  ret void
}

; CHECK: define spir_kernel void @already(
define spir_kernel void @already() {
  ret void
}

; CHECK: define spir_func void @helper(
; CHECK: call spir_func void @called(
define spir_func void @helper() {
  call spir_func void @called()
  ret void
}

; CHECK: define spir_func void @called(
; REMARK: kernel 'called' cannot be a SPIR-V entry point: device code calls it
define spir_func void @called() "kernel" {
  ret void
}

; CHECK: define spir_func i32 @returns(
; REMARK: kernel 'returns' cannot be a SPIR-V entry point: it returns a value
define spir_func i32 @returns() "kernel" {
  ret i32 0
}

; CHECK: define spir_func void @skipped(
define spir_func void @skipped() "kernel" {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
