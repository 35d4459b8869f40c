; When the compile step ends, a small site on NVIDIA is kept a call of the allocator. A large one, and any on AMD, is not.
;
; REQUIRES: llvm-ge-19
; RUN: %opt -passes=offload-before-link -mtriple=nvptx64-nvidia-cuda -S %s | FileCheck %s
; RUN: %opt -passes=offload-before-link -mtriple=amdgcn-amd-amdhsa -S %s | not grep 'noinline\|llvm.assume'
declare ptr @__kmpc_alloc_shared(i64)
declare void @pass_on(ptr)

; CHECK-LABEL: define void @sites()
; CHECK-NEXT: @llvm.launder.invariant.group.p0(ptr @__kmpc_alloc_shared)
; CHECK: call void @llvm.assume(
; CHECK-NEXT: @__kmpc_alloc_shared(i64 128) [[KEPT:#[0-9]+]]
; CHECK-NEXT: @__kmpc_alloc_shared(i64 129){{$}}
; CHECK: attributes [[KEPT]] = { noinline }
define void @sites() {
  %small = call ptr @__kmpc_alloc_shared(i64 128)
  %large = call ptr @__kmpc_alloc_shared(i64 129)
  call void @pass_on(ptr %small)
  call void @pass_on(ptr %large)
  ret void
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
