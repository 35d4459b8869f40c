; On AMD a result whose address may lie outside the stack is returned on the stack and copied. One that holds a pointer
; skips the copy if it can. A thread's own variable gets none.
;
; REQUIRES: llvm-ge-19
; RUN: %opt -passes='openmp-offload<no-shield;no-specialize>' -S %s | FileCheck %s --implicit-check-not='call void @llvm.mem'
; RUN: %opt -passes='openmp-offload<no-mend-runtime>' -S %s | not grep 'llvm.mem'
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

define internal void @row(ptr addrspace(5) sret([20 x i64]) %result) {
  store i64 1, ptr addrspace(5) %result
  ret void
}
declare void @span(ptr addrspace(5) sret({ ptr, i64 }))
declare ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)

; CHECK-LABEL: define void @numbers(
; CHECK: call void @row({{.*}} [[OWN:%[^ ]*]])
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr align 8 %home, ptr addrspace(5) align 8 [[OWN]], i64 160,
define void @numbers(ptr %home) {
  %cast = addrspacecast ptr %home to ptr addrspace(5)
  call void @row(ptr addrspace(5) sret([20 x i64]) align 8 %cast)
  ret void
}

; CHECK-LABEL: define void @pointers(
; CHECK: [[IS_PRIVATE:%.*]] = call i1 @llvm.amdgcn.is.private(ptr %home)
; CHECK-NEXT: [[PLACE:%.*]] = select i1 [[IS_PRIVATE]], ptr addrspace(5) %cast, ptr addrspace(5) [[OWN:%.*]]
; CHECK-NEXT: call void @span({{.*}} [[PLACE]])
; CHECK: br i1
; CHECK: call void @llvm.memmove{{.*}}(ptr align 8 %home, ptr addrspace(5) align 8 [[OWN]], i64 16,
define void @pointers(ptr %home) {
  %cast = addrspacecast ptr %home to ptr addrspace(5)
  call void @span(ptr addrspace(5) sret({ ptr, i64 }) align 8 %cast)
  ret void
}

; CHECK-LABEL: define i64 @own(
; CHECK: alloca
; CHECK: call void @row
define i64 @own() {
  %home = call align 16 ptr @__kmpc_alloc_shared(i64 160)
  %cast = addrspacecast ptr %home to ptr addrspace(5)
  call void @row(ptr addrspace(5) sret([20 x i64]) align 8 %cast)
  %first = load i64, ptr %home
  call void @__kmpc_free_shared(ptr %home, i64 160)
  ret i64 %first
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 7, !"openmp", i32 51}
!1 = !{i32 7, !"openmp-device", i32 51}
