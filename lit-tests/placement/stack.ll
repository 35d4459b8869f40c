; An address that stays with its thread goes on the stack, in the target's alloca address space.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --check-prefixes=CHECK,NVPTX
; RUN: %in-spmd %s | sed -e '/^define internal void @in_parallel/,/^; An SPMD/d' \
; RUN:   | %opt -mtriple=amdgcn-amd-amdhsa -S -passes=offload-globalization | FileCheck %s --check-prefixes=CHECK,AMD

; CHECK-LABEL: define internal void @everyone()
; NVPTX-NEXT: %own = alloca [8 x i8], align 8{{$}}
; AMD-NEXT: %own = alloca [8 x i8], align 8, addrspace(5)
; AMD-NEXT: addrspacecast ptr addrspace(5) %own to ptr
; CHECK-NEXT: %published = call ptr @__kmpc_alloc_shared(
; CHECK-NEXT: store i64 1
; CHECK-NEXT: store ptr %published
; CHECK-NEXT: call void @__kmpc_free_shared(ptr %published
; CHECK-NEXT: ret void
define internal void @everyone() {
  %own = call ptr @__kmpc_alloc_shared(i64 8)
  %published = call ptr @__kmpc_alloc_shared(i64 8)
  store i64 1, ptr %own, align 8
  store ptr %published, ptr @mailbox
  call void @__kmpc_free_shared(ptr %published, i64 8)
  call void @__kmpc_free_shared(ptr %own, i64 8)
  ret void
}
